"""A known wrong layout that has a mechanical rewrite.

Models that write workflows often fall back on older layouts. Each is reported once, and the rest is
checked as if it had been rewritten.

Wrong:

```yaml
nodes:
  - {step_id: greet, outputs: [reply]}
```

Right:

```yaml
nodes:
  - {id: greet, outputs: [reply]}
```
"""

from wirelint.rules.rule import Rule

RULE = Rule("outdated-form", "error", __doc__, tag="deprecated")
