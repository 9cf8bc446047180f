"""Least squares for any equation, with no starting values. It works in floats, and knows nothing of datasets."""
