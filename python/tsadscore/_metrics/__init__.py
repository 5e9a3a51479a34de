"""One module for each metric of scores or predictions, and `evaluate` for many at once."""
