"""One expression tree for formulas, typed equations and row filters. A person's text is parsed, and never run."""
