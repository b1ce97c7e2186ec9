"""The `wirelint` command: its subcommands and their output formats."""
