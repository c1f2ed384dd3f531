"""A stored model as a file that works without this tool."""
