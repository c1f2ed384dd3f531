"""Train, sweep and rank ANFIS regression models."""

__version__ = "0.1.0"
