"""Verdicts: up to a size, and for every size."""
