"""Gradient methods that polish a rule base after, or in place of, the search."""
