"""Exact arithmetic, polynomial roots and tail areas."""
