"""Typed, stateless tools: the one source of the JSON schemas."""
