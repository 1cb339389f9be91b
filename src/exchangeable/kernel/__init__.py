"""The trusted base: what must be shown, and the checking of certificates."""
