"""Homework that was copied with its LaTeX, as plain text."""

import re

from leastwise_prompts import lookup


def without_latex(text: str) -> str:
    if not re.search("|".join(lookup("lexicon.latex.signs")), text):
        return text
    for source, written in lookup("lexicon.latex.rewrites"):
        text = re.sub(source, written, text)
    symbols = lookup("lexicon.latex.symbols")
    return re.sub(r"\\([a-zA-Z]+)", lambda command: symbols.get(command[1], command[1]), text).strip()
