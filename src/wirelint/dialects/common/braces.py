"""What the templates of several dialects have in common."""

# Its group is the text between braces, trimmed. It never backtracks, which on a run of blanks would take minutes.
IN_BRACES = r"\s*+((?:\s*+[^\s{}]++)*+)\s*+"
