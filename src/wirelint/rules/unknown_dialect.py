"""A file named on the command line that is no known kind of workflow.

wirelint never reports success for a named file that it did not understand. The message names the
nearest dialect and what the file lacks for it; `--dialect` overrides recognition. In a folder and
in an editor, such files are passed over.

It also names a workflow that a deployment template declares but does not write out. That is a hint
if another workflow in the file was checked.
"""

from wirelint.rules.rule import Rule

RULE = Rule("unknown-dialect", "error", __doc__)
