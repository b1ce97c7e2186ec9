"""One file for each rule, with its documentation. Rules read facts, and know no dialect."""

from wirelint.rules import (
    cycle,
    dead_end,
    duplicate_key,
    duplicate_node,
    ineffective,
    internal_error,
    invalid_path,
    invalid_route,
    limit_exceeded,
    maybe_missing,
    missing_input,
    orphaned_node,
    outdated_form,
    output_collision,
    schema_violation,
    syntax_error,
    type_mismatch,
    unknown_dialect,
    unknown_field,
    unknown_node,
    unknown_type,
    unresolved_reference,
    unused_suppression,
    unused_value,
)
from wirelint.rules.rule import Rule

RULES: dict[str, Rule] = {
    module.RULE.name: module.RULE
    for module in (
        syntax_error,
        duplicate_key,
        schema_violation,
        outdated_form,
        duplicate_node,
        unknown_node,
        orphaned_node,
        dead_end,
        cycle,
        invalid_route,
        output_collision,
        invalid_path,
        unresolved_reference,
        maybe_missing,
        type_mismatch,
        missing_input,
        unknown_field,
        unknown_type,
        ineffective,
        unused_value,
        unused_suppression,
        unknown_dialect,
        limit_exceeded,
        internal_error,
    )
}
