"""Text that is not JSON or YAML.

One slip gives one finding, and the rest of the file is still checked. Findings that could be an
effect of the unreadable part are held back until it is mended. Comments and trailing commas are
reported in `.json` files and accepted in `.jsonc` files.

Wrong:

```yaml
nodes:
  - id: greet
    params: {text: "hello}
    outputs: [reply]
```

Right:

```yaml
nodes:
  - id: greet
    params: {text: "hello"}
    outputs: [reply]
```
"""

from wirelint.rules.rule import Rule

RULE = Rule("syntax-error", "error", __doc__)
