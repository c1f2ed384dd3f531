"""The search for the inputs that make one or several models' predictions best."""
