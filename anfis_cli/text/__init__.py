"""Numbers and users' names as they are printed."""
