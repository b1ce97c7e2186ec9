"""The language server. It speaks the protocol, and leaves all else to `wirelint`."""
