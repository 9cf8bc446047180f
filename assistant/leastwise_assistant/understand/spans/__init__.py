"""Stage 2: the typed spans among the words: numbers, rows, columns, levels, formulas and the lexicon's terms."""
