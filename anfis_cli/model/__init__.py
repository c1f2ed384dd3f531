"""What a fitted model is, and how it predicts. Nothing here fits one."""
