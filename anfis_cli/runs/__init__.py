"""A trained model with its record: its identity, and its folder."""
