"""What to fit, as a value."""
