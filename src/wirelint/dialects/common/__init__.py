"""The parts of lowering that several dialects share."""
