"""Dialects describe: each recognises its files, names its schema, and lowers a document to the one model."""

from wirelint.dialects import akd, asl, dify, flow, pflow, pilot, wf
from wirelint.dialects.dialect import Dialect

# The more specific come first.
DIALECTS: dict[str, Dialect] = {
    each.name: each
    for each in (
        asl.DIALECT,
        dify.DIALECT,
        wf.DIALECT,
        pilot.DIALECT,
        pflow.DIALECT,
        akd.DIALECT,
        flow.DIALECT,
    )
}
