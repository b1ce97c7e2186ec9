"""Input past a stated limit.

A file may have 32 MB, 200 levels of nesting, a million values once YAML aliases are expanded, 50,000 YAML
documents, and 100,000 slips in the syntax of JSON. Past a limit, nothing else in the file is checked.
"""

from wirelint.rules.rule import Rule

RULE = Rule("limit-exceeded", "error", __doc__)
