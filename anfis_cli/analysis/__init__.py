"""What stored runs say: rankings, statistics and input effects."""
