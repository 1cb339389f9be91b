"""The walk over histories, and the sums and comparisons that need no closed form."""
