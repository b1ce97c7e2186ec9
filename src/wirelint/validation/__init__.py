"""Documents against JSON Schemas, with each violation named exactly."""
