"""Stage 1: from typed text to plain words, each with its place in that text."""
