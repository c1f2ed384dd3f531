"""Measures the figures in the docs. Run `make bench`."""
