"""The keys that flow gives a meaning. Any other is the engine's own."""

EDGE_SOURCES = ("from", "from_node", "source")
EDGE_TARGETS = ("to", "to_node", "target")
SPELLINGS = (("nodes", "steps"), EDGE_SOURCES, EDGE_TARGETS)
EDGE_KEYS = frozenset((*EDGE_SOURCES, *EDGE_TARGETS, "action"))
ROOT_KEYS = frozenset(
    (
        "nodes",
        "steps",
        "edges",
        "start_node",
        "inputs",
        "outputs",
        "mappings",
        "store",
        "name",
        "description",
        "version",
        "$schema",
    )
)
NODE_KEYS = frozenset(
    (
        "id",
        "type",
        "name",
        "description",
        "inputs",
        "outputs",
        "publishes",
        "actions",
        "params",
        "io_map",
        "input_mappings",
        "output_mappings",
        "scatter",
        "gather",
    )
)
RESERVED_IDS = ("START", "END", "inputs", "shared")
