"""Input that is no request: data, names, known figures, and answers to the open question."""
