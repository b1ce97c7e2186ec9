"""An ignore comment, or an `[[ignore]]` entry for this one file, that silences nothing.

Left in place, it would hide the next mistake there. It is silent for a rule that is turned off, and
while the file has a syntax error.

Wrong:

```yaml
nodes:
  # wirelint: ignore[unknown-field]
  - {id: search, inputs: {query: string}, params: {query: sea ice}}
```

Right:

```yaml
nodes:
  - {id: search, inputs: {query: string}, params: {query: sea ice}}
```
"""

from wirelint.rules.rule import Rule

RULE = Rule("unused-suppression", "hint", __doc__, tag="unnecessary")
