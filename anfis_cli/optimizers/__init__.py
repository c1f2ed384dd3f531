"""Population searches over a bounded function. They know nothing of fuzzy models."""
