"""Estimates of what has not been seen."""
