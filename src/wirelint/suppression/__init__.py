"""Findings that users have chosen not to see, by a comment or in the settings. It knows no dialect."""
