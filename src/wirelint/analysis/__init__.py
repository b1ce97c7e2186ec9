"""Follows control and data through a workflow. It knows no dialect."""
