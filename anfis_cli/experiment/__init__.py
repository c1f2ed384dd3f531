"""From settings to stored runs: one fit, the run store and the sweep."""
