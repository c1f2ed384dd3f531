"""The fuzzy model: its sets, its inference and the ways to fit it."""
