"""A repeated key, which silently drops the first value.

A key that overrides one from a YAML merge (`<<`) is not a repeat.

Wrong:

```yaml
nodes:
  - id: greet
    outputs: [reply]
    outputs: [tokens]
```

Right:

```yaml
nodes:
  - id: greet
    outputs: [reply, tokens]
```
"""

from wirelint.rules.rule import Rule

RULE = Rule("duplicate-key", "error", __doc__)
