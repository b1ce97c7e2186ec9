"""Workflows, shapes and findings as plain data. Every dialect lowers to this one model."""
