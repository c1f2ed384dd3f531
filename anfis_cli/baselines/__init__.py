"""Other regression methods, tuned and fitted on the same rows as ANFIS."""

REVISION = 1
"""Raised by any change to what a baseline fits, so that stored results are made anew."""
