"""A derivation's steps, and their text, Markdown and LaTeX forms."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from leastwise.document.markup import latex_table, latex_text, markdown_table, markdown_text
from leastwise.document.maths import Formula, broken, latex, stacked
from leastwise.document.table import TextTable
from leastwise_prompts import say

WIDTH = 72
_TAG_WIDTH = 5


@dataclass(frozen=True)
class Line:
    formula: Formula
    tag: str = ""  # its number, for later steps to point to
    fresh: bool = True  # false where it is carried over from an earlier step
    sides: tuple[object, ...] = field(default=(), compare=False)  # the expressions that it shows


@dataclass(frozen=True)
class Step:
    key: str
    title: str
    explanation: str
    why: str
    parts: Sequence[Line | TextTable | str]

    def rows(self, width: int = WIDTH) -> Iterator[tuple[str, bool]]:
        """The maths for a terminal, row by row, with whether each row is new in this step."""
        margin = _TAG_WIDTH if any(isinstance(part, Line) and part.tag for part in self.parts) else 0
        was_tall, was_fresh = None, False
        for part in self.parts:
            if isinstance(part, Line):
                blocks = [stacked(piece) for piece in broken(part.formula, width - margin)]
                rows = [" " * margin + row for block in blocks for row in block]
                middle = len(blocks[0]) // 2
                rows[middle] = part.tag + rows[middle][len(part.tag) :]
            else:
                rows = textwrap.wrap(part, width) if isinstance(part, str) else part.text(width).split("\n")
            fresh = not isinstance(part, Line) or part.fresh
            starts_anew = was_fresh and not fresh and isinstance(part, Line) and bool(part.tag)
            if was_tall is not None and (was_tall or len(rows) > 1 or starts_anew):
                yield "", False
            was_tall, was_fresh = len(rows) > 1, fresh
            yield from ((row, fresh) for row in rows)

    @property
    def text(self) -> str:
        return "\n".join(row for row, _ in self.rows())

    @property
    def latex(self) -> str:
        """For display maths."""
        return _aligned([row for part in self.parts for row in _latex_rows(part)])


def _latex_rows(part: Line | TextTable | str) -> list[str]:
    if isinstance(part, TextTable):
        return [f"& {latex_table(piece)}" for piece in part.split(WIDTH)]
    if isinstance(part, str):
        return [rf"& \text{{{latex_text(row)}}}" for row in textwrap.wrap(part, WIDTH)]
    first, *rest = (f"& {latex(piece)}" for piece in broken(part.formula, WIDTH))
    return [rf"\text{{{part.tag}}}\quad {first}" if part.tag else first, *rest]


def _aligned(rows: list[str], environment: str = "aligned") -> str:
    return f"\\begin{{{environment}}}\n" + " \\\\[2pt]\n".join(rows) + f"\n\\end{{{environment}}}"


def as_text(steps: Sequence[Step]) -> str:
    return "\n\n".join(
        f"{number}. {step.title}\n\n{textwrap.fill(step.explanation, WIDTH + 4)}\n\n"
        + textwrap.indent(step.text, "    ")
        for number, step in enumerate(steps, 1)
    )


def as_markdown(steps: Sequence[Step], level: int = 2) -> str:
    blocks = []
    for number, step in enumerate(steps, 1):
        blocks += [f"{'#' * level} {number}. {markdown_text(step.title)}", markdown_text(step.explanation)]
        # Tables and sentences can hold a person's names, so they stay outside the maths.
        if rows := [row for part in step.parts if isinstance(part, Line) for row in _latex_rows(part)]:
            blocks.append(f"```math\n{_aligned(rows)}\n```")
        blocks += [markdown_table(part) for part in step.parts if isinstance(part, TextTable)]
        blocks += [markdown_text(part) for part in step.parts if isinstance(part, str)]
    return "\n\n".join(blocks)


def as_latex(steps: Sequence[Step], title: str = "", paged: bool = False) -> str:
    sections = [
        f"\\section{{{latex_text(step.title)}}}\n{latex_text(step.explanation)}\n"
        + _aligned([row for part in step.parts for row in _latex_rows(part)], "align*")
        for step in steps
    ]
    body = ("\n\\newpage\n" if paged else "\n\n").join(sections)
    # pdfLaTeX stops at a letter that it has no shape for; XeLaTeX and LuaLaTeX go on.
    unknown = sorted({ord(sign) for sign in body if ord(sign) > 0xFF and sign != "€"})
    stand_ins = "".join(f"\\DeclareUnicodeCharacter{{{code:04X}}}{{?}}" for code in unknown)
    return "\n".join(
        [
            r"\documentclass[11pt]{article}",
            r"\usepackage[margin=2.2cm]{geometry}",
            r"\usepackage{amsmath,iftex,lmodern}",
            rf"\ifPDFTeX\usepackage[T1]{{fontenc}}{stand_ins}\fi",
            r"\allowdisplaybreaks\setlength{\parindent}{0pt}",
            rf"\title{{{latex_text(title or say('derivation.title'))}}}\author{{}}\date{{}}",
            r"\begin{document}\maketitle",
            body,
            r"\end{document}",
        ]
    )
