"""Checks of every history up to a size."""
