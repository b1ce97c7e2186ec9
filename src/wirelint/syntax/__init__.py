"""Text to plain values, with the place that each came from. Broken text is ordinary input."""
