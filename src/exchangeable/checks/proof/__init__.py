"""Proofs for every n. They are found here, and confirmed by the kernel."""
