"""Workflows whose names and paths would be markup, commands or escapes, if a report let them."""

import json

NAME = "x\n::error::a\r##[error]b ##vso[c] \x1b[2J <i>&]]> [d](e) {0} 100%0A \uffff🚀"
WORKFLOW = {
    "nodes": [
        {"id": NAME, "outputs": ["hits"]},
        {"id": NAME, "outputs": ["hits"]},
        {"id": "b", "inputs": ["x"], "params": {"x": 1, NAME: 2}},
    ]
}
HOSTILE_FILES = {
    "::warning::a, b%#.flow.json": json.dumps(WORKFLOW, indent=1, ensure_ascii=False).encode(),
    "line\n::error::\x1b.flow.json": WORKFLOW,
    "stray-\udcff.flow.json": {"nodes": [{"id": "a", "type": "##[error]", "params": {}}], "edges": 1},
}
