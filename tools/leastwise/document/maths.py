"""A formula's layout, written out on one line, stacked for a terminal, as LaTeX or as MathML."""

import re
from dataclasses import dataclass
from html import escape
from unicodedata import normalize

from rich.cells import cell_len

from leastwise.document.numbers import superscript

_TEX = {
    "Σ": r"{\textstyle\sum} ", "∂": r"\partial ", "−": "-", "×": r"\times ", "·": r"\cdot ", "≈": r"\approx ",
    "±": r"\pm ", "ŷ": r"\hat{y}", "Ŷ": r"\hat{Y}", "ȳ": r"\bar{y}", "Ȳ": r"\bar{Y}", "x̄": r"\bar{x}", "X̄": r"\bar{X}",
    ",": "{,}", "ln ": r"\ln ", "%": r"\%", "*": "^{*}", "²": "^{2}", "ₓ": "_{x}", "ᵧ": "_{y}",
    "ū": r"\bar{u}", "′": "'", "π": r"\pi ",
    "α": r"\alpha ", "Δ": r"\Delta ", "χ": r"\chi ", "≥": r"\geq ", "≤": r"\leq ",
}  # fmt: skip
_WORD = re.compile(r"[A-Za-z]{2,}")
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"


@dataclass(frozen=True)
class Over:
    top: "Formula"
    bottom: "Formula"


@dataclass(frozen=True)
class Raised:
    power: "Formula"


@dataclass(frozen=True)
class Root:
    inside: "Formula"


@dataclass(frozen=True)
class Group:
    inside: "Formula"


Formula = list[str | Over | Raised | Root | Group]


def subscript(index: int) -> str:
    return "".join(_SUBSCRIPTS[int(digit)] for digit in str(index))


def flat(formula: Formula) -> str:
    return "".join(map(_flat_part, formula))


def _flat_part(part: str | Over | Raised | Root | Group) -> str:
    match part:
        case Over(top, bottom):
            above, below = _bracketed(top), _bracketed(bottom, always=" ")
            return f"{above}/{below}" if len(top) == len(bottom) == 1 else f"{above} / {below}"
        case Raised(power):
            return superscript(int(text)) if (text := flat(power)).isdigit() else f"^{_bracketed(power, always='x')}"
        case Root(inside):
            return f"√{flat(inside)}" if len(inside) == 1 and isinstance(inside[0], str) else f"√({flat(inside)})"
        case Group(inside):
            return f"({flat(inside)})"
    return part


def _bracketed(formula: Formula, always: str = "") -> str:
    loose = any(isinstance(part, Over) or part in (" + ", " − ") for part in formula)
    several = always and sum(not isinstance(part, Raised) and part not in ("Σ", "∂") for part in formula) > 1
    return f"({flat(formula)})" if loose or several else flat(formula)


def stacked(formula: Formula) -> list[str]:
    """One line, or three where there is a fraction to stack."""
    if not any(isinstance(part, Over) for part in formula):
        return [line] if (line := flat(formula).rstrip()) else []
    rows = ["", "", ""]
    for part in formula:
        pieces = [flat(part.top), "", flat(part.bottom)] if isinstance(part, Over) else ["", _flat_part(part), ""]
        width = max(map(cell_len, pieces))
        pieces[1] = pieces[1] or "─" * width
        for place, piece in enumerate(pieces):
            spare = width - cell_len(piece)
            rows[place] += " " * (spare // 2) + piece + " " * (spare - spare // 2)
    return [row.rstrip() for row in rows if row.strip()]


def broken(formula: Formula, width: int) -> list[Formula]:
    """Lines that fit the width when stacked, broken only before a sign."""
    runs: list[Formula] = [[]]
    for part in formula:
        if part in (" + ", " − ", " = ", " ≈ ", " > ") and runs[-1]:
            runs.append([])
        runs[-1].append(part)
    lines = [runs[0]]
    for run in runs[1:]:
        if max(map(cell_len, stacked(lines[-1] + run))) > width:
            lines.append(["    "])
        lines[-1] = lines[-1] + run
    return lines


def tex_symbols(text: str) -> str:
    for sign, command in _TEX.items():
        text = text.replace(sign, command)
    return re.sub(f"[{_SUBSCRIPTS}]+", lambda digits: f"_{{{normalize('NFKC', digits[0])}}}", text)


def latex(formula: Formula) -> str:
    return "".join(map(_latex_part, formula))


def _latex_part(part: str | Over | Raised | Root | Group) -> str:
    match part:
        case Over(top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case Raised(power):
            return f"^{{{latex(power)}}}"
        case Root(inside):
            return rf"\sqrt{{{latex(inside)}}}"
        case Group(inside):
            return rf"\left({latex(inside)}\right)"
    if part.isspace():
        return r"\qquad "
    if "e" in part and part[0].isdigit():
        digits, exponent = part.split("e")
        return rf"{{{digits}\times 10^{{{exponent}}}}}"
    if word := _WORD.match(part):
        return rf"\mathrm{{{word[0]}}}" + tex_symbols(part[word.end() :].replace(" ", "~"))
    return tex_symbols(part)


def mathml(formula: Formula) -> str:
    elements: list[str] = []
    for part in formula:
        match part:
            case Over(top, bottom):
                elements.append(f"<mfrac>{mathml(top)}{mathml(bottom)}</mfrac>")
            case Raised(power):
                elements[-1] = f"<msup>{elements[-1]}{mathml(power)}</msup>"
            case Root(inside):
                elements.append(f"<msqrt>{mathml(inside)}</msqrt>")
            case Group(inside):
                mo = "<mo>" if any(isinstance(each, Over) for each in inside) else '<mo stretchy="false">'
                elements.append(f"<mrow>{mo}(</mo>{mathml(inside)}{mo})</mo></mrow>")
            case "x̄" | "X̄" | "ȳ" | "Ȳ":
                elements.append(f'<mover accent="true"><mi>{normalize("NFD", part)[0]}</mi><mo>¯</mo></mover>')
            case "ŷ" | "Ŷ":
                elements.append(f'<mover accent="true"><mi>{normalize("NFD", part)[0]}</mi><mo>ˆ</mo></mover>')
            case "−" if not elements or elements[-1].startswith(("<mo>", "<mo ")):
                elements.append('<mo form="prefix">−</mo>')
            case " + " | " − " | " = " if not elements:  # where a broken line goes on
                elements.append(f'<mo form="infix">{part.strip()}</mo>')
            case _ if part.isspace():
                elements.append('<mspace width="2em"></mspace>')
            case _:
                tag = "mo" if part.strip() in "+−=≈<>≤≥×·±|" else "mi" if part[0].isalpha() and part != "Σ" else "mn"
                elements.append(
                    f"<{tag}>{escape(part.strip() if tag == 'mo' else part).replace(' ', '&#8201;')}</{tag}>"
                )
    return f"<mrow>{''.join(elements)}</mrow>"
