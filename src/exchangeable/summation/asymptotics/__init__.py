"""Asymptotic series, on which limits and expansions stand."""
