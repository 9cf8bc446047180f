"""People's text as literal text in Markdown, LaTeX and spreadsheets."""

import re

from leastwise.document.table import TextTable

_TEX_TEXT = {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "…": r"\ldots{}", "–": "--",
    **{sign: "\\" + sign for sign in "#$%&_{}"},
}  # fmt: skip
_TEX_MATHS = {
    "Σ": r"\Sigma", "∂": r"\partial", "−": "-", "×": r"\times", "·": r"\cdot", "≈": r"\approx", "±": r"\pm",
    "ŷ": r"\hat{y}", "Ŷ": r"\hat{Y}", "ȳ": r"\bar{y}", "Ȳ": r"\bar{Y}", "x̄": r"\bar{x}", "X̄": r"\bar{X}",
    "ₓ": "{}_x", "ᵧ": "{}_y", "√": r"\surd", "α": r"\alpha", "σ": r"\sigma", "ρ": r"\rho", "≠": r"\neq",
    **{sign: f"{{}}^{digit}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{sign: f"{{}}_{digit}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}  # fmt: skip
_TEX_SIGNS = _TEX_TEXT | {sign: f"${command}$" for sign, command in _TEX_MATHS.items()}
_TEX_PATTERN = re.compile("|".join(map(re.escape, _TEX_SIGNS)))


def latex_text(text: str) -> str:
    escaped = _TEX_PATTERN.sub(lambda found: _TEX_SIGNS[found[0]], text)
    return re.sub(r'"([^"]*)"', r"``\1''", escaped)


def latex_table(table: TextTable) -> str:
    """An array, for use in maths mode."""
    lines = [" & ".join(rf"\text{{{latex_text(cell)}}}" for cell in row) for row in [table.header, *table.rows]]
    body = " \\\\\n".join([lines[0], r"\hline " + lines[1], *lines[2:]])
    return f"\\begin{{array}}{{{'r' * len(table.header)}}}\n{body}\n\\end{{array}}"


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|$&~#@]|(?<=\w):(?=//)|(?<=www)\.", lambda found: "\\" + found[0], text.strip())
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", escaped)


def markdown_table(table: TextTable) -> str:
    rule = ["---" if place in table.text_columns else "--:" for place in range(len(table.header))]
    header, *rows = ([markdown_text(cell) for cell in row] for row in [table.header, *table.rows])
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return "'" + text if text.lstrip()[:1] in tuple("=+-@＝＋－＠") else text
