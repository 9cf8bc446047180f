"""How R and Python spell things. A person's text enters a script only as a plain name, a string or a comment."""

import json
import keyword
import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

from leastwise.formula.printing import Notation

LanguageName = Literal["r", "python"]

_SIGNS = {"+": " + ", "-": " - ", "*": " * ", "/": " / "}
_FUNCTIONS = ("exp", "log", "log10", "log2", "sqrt", "abs", "sin", "cos", "tan")
_R_WORDS = ("function", "repeat", "next", "TRUE", "FALSE", "NULL", "Inf", "NaN", "NA", "T", "F", "pi")
_OWN_WORDS = (
    "data",
    "fit",
    "new",
    "rows",
    "weight",
    "fitted",
    "predicted",
    "curve",
    "unknowns",
    "start",
    "covariance",
    "design",
    "kept",
    "whiten",
    "errors",
    "ahead",
    "leverage",
    "chance",
    "adjusted",
    "optimize",
    "round",
)
_MODULES = ("np", "pd", "sm", "smf", "I", "C", "Q", "float")
_TAKEN = frozenset([*keyword.kwlist, *_R_WORDS, *_OWN_WORDS, *_MODULES])
_LINE = 100


class Language(NamedTuple):
    notation: Notation
    column: str  # how a frame's column is reached, outside a model's formula


LANGUAGES: dict[LanguageName, Language] = {
    "r": Language(Notation(_SIGNS | {"^": "^"}), "{name}"),
    "python": Language(
        Notation(_SIGNS | {"^": "**"}, {f: f"np.{f}({{}})" for f in _FUNCTIONS} | {"atan": "np.arctan({})"}, "np.pi"),
        '{frame}["{name}"]',
    ),
}


class Namer:
    """Gives out names that both languages accept, each only once."""

    def __init__(self) -> None:
        self._taken = set(_TAKEN)

    def __call__(self, text: str, otherwise: str) -> str:
        letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        name = "_".join(re.findall(r"[A-Za-z0-9]+", letters))[:40].rstrip("_") or otherwise
        name = name if name[0].isalpha() else otherwise + name
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def listed(items: Sequence[str], indent: int = 4) -> str:
    """Between commas, on as many lines as they need."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _LINE - indent:
            lines.append("")
        lines[-1] += f"{item}, "
    return f"\n{' ' * indent}".join(line.rstrip() for line in lines).removesuffix(",")
