"""A bug in wirelint, confined to one file.

Other files are still checked. Please report it with the message and, if you can, the file.
"""

from wirelint.rules.rule import Rule

RULE = Rule("internal-error", "error", __doc__)
