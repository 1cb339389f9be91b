"""The law of the largest Poisson–Dirichlet frequency, in rigorous enclosures."""
