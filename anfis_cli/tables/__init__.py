"""From files and data frames to columns, and back."""
