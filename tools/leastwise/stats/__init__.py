"""Fits, intervals and checks. Results hold numbers and coded findings, and no words."""
