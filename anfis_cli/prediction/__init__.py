"""A model applied to new rows, from a file or from Python."""
