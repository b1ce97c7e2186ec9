"""Something that the engine ignores.

Examples are a mapping that a literal hides, a path in a field that takes plain text, and mappings
in a workflow that has no shared store.

Wrong:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - {id: report, params: {found: $.search.outputs.hits}}
```

Right:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - {id: report, io_map: {found: $.search.outputs.hits}}
```
"""

from wirelint.rules.rule import Rule

RULE = Rule("ineffective", "warning", __doc__)
