"""Suggestions from a model. The analysis lists the candidates, the model chooses, and the analysis checks."""
