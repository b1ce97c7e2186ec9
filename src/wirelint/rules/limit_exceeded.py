"""Input past a stated limit.

The limits are 32 MB for a file, 200 levels of nesting, and a million values once YAML aliases are
expanded. Nothing else in the file is checked.
"""

from wirelint.rules.rule import Rule

RULE = Rule("limit-exceeded", "error", __doc__)
