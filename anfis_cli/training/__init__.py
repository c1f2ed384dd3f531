"""From arrays and a recipe to a model. It knows no file, split or run."""

REVISION = 4
"""Of the numerical code. Raise it with any change to what a recipe trains: it makes runs stale."""
