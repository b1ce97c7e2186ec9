"""Write the files that are derived from the source: `python scripts/generate.py [--check]`."""

import json
import sys
from pathlib import Path
from typing import Any

from formats import MODELS

from wirelint.rules import RULES

ROOT = Path(__file__).parent.parent
DRAFT = "https://json-schema.org/draft/2020-12/schema"


def rules_page() -> str:
    rows = "\n".join(f"| [`{rule.name}`](#{rule.name}) | {rule.severity} | {rule.summary} |" for rule in RULES.values())
    pages = "\n\n".join(rule.page(heading="##") for rule in RULES.values())
    return (
        "# Rules\n\n<!-- Generated from src/wirelint/rules by `make generate`. -->\n\n"
        "`wirelint rule NAME` prints any of these. The examples are in the flow dialect.\n\n"
        f"| Rule | Default | Reports |\n|---|---|---|\n{rows}\n\n{pages}\n"
    )


def catalog_schema() -> dict[str, Any]:
    """A catalog declares a node type as a flow node declares itself, so it borrows those definitions."""
    definitions = json.loads((ROOT / "schema/flow.schema.json").read_text(encoding="utf-8"))["$defs"]
    node = definitions["node"]["properties"]
    entry = {key: node[key] for key in ("description", "inputs", "outputs", "publishes", "actions")}
    return {
        "title": "wirelint catalog",
        "type": "object",
        "required": ["nodes"],
        "properties": {
            "nodes": {
                "description": "The interface of each node type.",
                "type": "object",
                "additionalProperties": {"type": "object", "properties": entry, "additionalProperties": False},
            }
        },
        "$defs": {key: definitions[key] for key in ("fields", "group", "action")},
    }


def derived_files() -> dict[Path, str]:
    schemas = {name: model.model_json_schema() for name, model in MODELS.items()} | {"catalog": catalog_schema()}
    files = {
        ROOT / f"schema/{name}.schema.json": json.dumps({"$schema": DRAFT, **schema}, indent=2) + "\n"
        for name, schema in schemas.items()
    }
    return files | {ROOT / "docs/rules.md": rules_page()}


def main() -> int:
    files = derived_files()
    stale = [path for path, text in files.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    if "--check" in sys.argv:
        for path in stale:
            print(f"{path.relative_to(ROOT)} is out of date: run `make generate`")
        return int(bool(stale))
    for path in stale:
        path.write_text(files[path], encoding="utf-8", newline="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
