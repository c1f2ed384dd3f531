"""The commands: the only code that knows the terminal and the exit statuses."""
