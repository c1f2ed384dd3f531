"""Training's inner loops, compiled by Numba."""
