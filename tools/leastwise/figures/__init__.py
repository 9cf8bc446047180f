"""The figures that people ask for by name."""
