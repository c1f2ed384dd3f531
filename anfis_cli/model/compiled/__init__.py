"""The compiled forms of rules, for many rows. Imported only when they are needed."""
