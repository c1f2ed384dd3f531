"""From a built-in name or a user's file to checked rows and their split."""
