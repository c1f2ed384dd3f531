"""Fuzzy trees: one that can be read, or many boosted ones."""
