"""A JSONPath, template or expression that does not parse.

Each dialect is held to the grammar that its own engine reads.

Wrong:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - id: report
    io_map:
      first: $.search.outputs.hits[0
```

Right:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - id: report
    io_map:
      first: $.search.outputs.hits[0]
```
"""

from wirelint.rules.rule import Rule

RULE = Rule("invalid-path", "error", __doc__)
