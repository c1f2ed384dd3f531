"""Runs compared: scores, statistics and verdicts."""
