"""Figures, tests and their working, put into words."""
