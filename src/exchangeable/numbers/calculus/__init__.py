"""Integrals and sums over one parameter: closed forms, or else rigorous enclosures."""
