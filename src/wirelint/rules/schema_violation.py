"""A missing, unknown or ill-typed field of the workflow document itself.

The finding names the one field at fault. Where a dialect lets an engine add its own keys, an
unknown key is reported only if it is a near miss of an absent one, and then as a warning.

Wrong:

```yaml
store: private
nodes:
  - {id: greet, outputs: [reply]}
```

Right:

```yaml
store: namespaced
nodes:
  - {id: greet, outputs: [reply]}
```
"""

from wirelint.rules.rule import Rule

RULE = Rule("schema-violation", "error", __doc__)
