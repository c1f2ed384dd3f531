"""What a model has learnt: its rules in words, each input's effect, and linked inputs."""
