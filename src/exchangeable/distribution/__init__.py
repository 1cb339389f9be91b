"""Laws as objects."""
