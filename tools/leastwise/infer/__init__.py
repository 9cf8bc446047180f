"""Intervals, solving, tests, checks and comparison. Results hold numbers and coded findings, and no words."""
