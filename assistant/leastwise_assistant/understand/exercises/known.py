"""An exercise with no data: a printout, an equation, or figures in its sentences."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from leastwise.data.units import find_unit
from leastwise.figures.amending import amended
from leastwise.figures.printouts import Printout
from leastwise.figures.request import Given, Known
from leastwise_assistant.commands import Context, Reading
from leastwise_assistant.commands.exercises import WorkFrom
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.study import Study
from leastwise_assistant.understand.exercises.amendments import amendment_in
from leastwise_assistant.understand.exercises.givens import (
    Stated,
    count_in,
    direction_in,
    of_both_lines,
    of_equation,
    stated_in,
)
from leastwise_assistant.understand.exercises.naming import in_x_and_y, names_in, with_its_unit
from leastwise_assistant.understand.exercises.questions import GAP, Questions, questions_in, without
from leastwise_assistant.understand.exercises.stand_in import stand_in
from leastwise_assistant.understand.frames.figures.mentions import COEFFICIENTS
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.text.labels import labelled_parts
from leastwise_assistant.understand.text.lines import CONSTANT, Written, equations_in, places_of
from leastwise_assistant.understand.text.patterns import compiled, pattern
from leastwise_prompts import lookup

_SPACED_DIGITS = re.compile(r"(?<== )-?\d{1,3}(?:[ \u00a0\u2009\u202f]\d{3})+(?!\d| ?=)")  # "Σx² = 26 100"
_ESTIMATED = re.compile(r"(?i)\b(?:predicted|estimated|fitted) $")
_BRACKETED_LINE = re.compile(r"[^\n]{0,40}?\n(?: *\(\d{0,20}\.?\d{1,20}\)){2,}")
_NO_SUBSTITUTE = {"n", "direction", "two_sided_p"}
_ENOUGH_TO_STAND_ALONE = 3  # figures; fewer add to those already known


def _stem_of(text: str) -> str:
    """All that comes before any labelled part, so that its offsets are the text's own."""
    stem = labelled_parts(text)[0]
    return text[: text.index(stem) + len(stem)].replace(GAP, ";")


def _figures(known: Known) -> set[str]:
    return {given.figure for given in known.figures}


def _with_names(known: Known, story: str, equation: Written | None) -> Known:
    usual = (pair for words, pair in lookup("lexicon.usual_names").items() if compiled(words).search(story.lower()))
    names = names_in(story) or dict(zip("xy", next(usual, ()), strict=False))
    terms = [name for name in equation.terms if name.replace(" ", "").isalpha()] if equation else []
    x_name = terms[0] if len(terms) == 1 and terms != ["x"] else known.x_name or names.get("x", "")
    y_name = (equation.y_name if equation else "") or known.y_name or names.get("y", "")
    x_name, y_name = with_its_unit(x_name, story), with_its_unit(y_name, story)
    return replace(known, x_name=x_name, y_name=y_name if y_name.lower() != x_name.lower() else "")


def _with_unit(name: str, role: str, stated: Sequence[Stated]) -> str:
    """That of its mean, as in "foot length has mean 24.6 cm"."""
    units = [item.unit for item in stated if (item.given.figure, item.given.of) == ("mean", role)]
    return f"{name} ({units[0]})" if name and "(" not in name and units and find_unit(units[0]) else name


def _with_stated(known: Known, text: str, earlier: Known) -> tuple[Known, str]:
    """With the figures that the words state; and the text without them."""
    study = stand_in(earlier if earlier and not known else known)
    sentence = tag(_stem_of(text), study)
    stated = stated_in(sentence, study)
    figures = _figures(known) | {item.given.figure for item in stated}
    if figures and not figures & {"n", "df", "df_total"}:
        stated += count_in(sentence, stated)
    direction = direction_in(sentence) if figures and not figures & {"slope", "r", "coefficient", "s_xy"} else []
    names = _with_unit(known.x_name, "x", stated), _with_unit(known.y_name, "y", stated)
    more = Known((*(item.given for item in stated), *direction), *names)
    return known.updated(more), without(
        text, [sentence.wording.characters(item.span.start, item.span.stop) for item in stated]
    )


def _with_both_lines(known: Known, text: str) -> tuple[Known, str]:
    written = {
        equation.line: equation for equation in equations_in(_stem_of(text)) if equation.line and not equation.y_name
    }
    slopes = {slope for _, slope in filter(None, written)}
    if len(written) != 2 or len(slopes) < 2 or 0 in slopes or not pattern("both_lines").search(text.lower()):
        return known, text
    rest = without(text, [(equation.start, equation.end) for equation in written.values()])
    return known.updated(Known(tuple(of_both_lines(list(filter(None, written)))))), rest


def _errors_beneath(equation: Written, text: str) -> tuple[list[Given], int]:
    """The standard errors that economists put in brackets under the coefficients, and where they end."""
    found = _BRACKETED_LINE.match(text, equation.end)
    written = re.findall(r"\(([\d.]+)\)", found[0].rpartition("\n")[2]) if found else []
    if not found or len(written) != len(equation.terms) or not re.search(r"(?i)standard errors?|\bs\.?e\.?s?\b", text):
        return [], equation.end
    is_a_line = len(written) == 2
    terms = ["intercept" if name == CONSTANT else "slope" if is_a_line else name for name in equation.terms]
    figures = (("se", term) if term not in COEFFICIENTS else (f"{term}_se", "") for term in terms)
    pairs = zip(figures, written, strict=True)
    return [Given(figure, Fraction(value), places_of(value), of) for (figure, of), value in pairs], found.end()


def _outweighs_the_data(known: Known, questions: Questions, has_equation: bool) -> bool:
    """Beside data, one figure is a remark, and a line that is asked nothing of its own is somebody's guess."""
    if has_equation:
        return any(re.search(r"\d", part.text) for part in questions.parts)
    of_the_data = [given for given in known.figures if given.figure != "two_sided_p"]
    return len(_figures(known) - _NO_SUBSTITUTE) > 1 or (len(of_the_data) > 1 and bool(questions.parts))


def with_sums_in_a_line(text: str) -> str:
    """A row of sums under a row of their names, as "n = 7, Σx = 56"."""
    lines = text.split("\n")
    for at, (above, below) in enumerate(pairwise(lines)):
        names, values = (line.replace("|", " ").split() for line in (above, below))
        if len(names) == len(values) and pattern("heading_of_sums").fullmatch(" ".join(names).lower()):
            return "\n".join([*lines[:at], ", ".join(map("{} = {}".format, names, values)) + ".", *lines[at + 2 :]])
    return text


def with_figures(text: str, printout: Printout | None, study: Study, context: Context) -> Reading:
    known, rest = (printout.known, without(text, printout.spans)) if printout else (Known(), text)
    rest, errors = _SPACED_DIGITS.sub(lambda found: "".join(found[0].split()), rest), list[Given]()
    rest = in_x_and_y(rest)
    known, rest = _with_both_lines(known, rest)
    if equation := next(equations_in(_stem_of(rest)), None):
        errors, end = _errors_beneath(equation, rest)
        rest = without(rest, [(len(_ESTIMATED.sub("", rest[: equation.start])), end)])
    known = _with_names(known, rest.replace(GAP, "\n"), equation)
    if equation and not _figures(known) & {"slope", "coefficient"}:
        known = known.updated(Known((*of_equation(equation), *errors), y_scale=equation.scale))
    earlier = context.homework.known_in(study)
    known, rest = _with_stated(known, rest, earlier)
    if not known:
        return ()
    questions = replace(questions_in(rest), is_coded=True)
    if not (earlier or printout):
        is_plain = equation or questions.parts or "=" in text or len(known.figures) > 1
        if not (_outweighs_the_data(known, questions, bool(equation)) if study.size else is_plain):
            return ()
    if not (printout or equation or len(known.figures) >= _ENOUGH_TO_STAND_ALONE):
        known = earlier.updated(replace(known, x_name="", y_name="") if earlier else known)
    scene = (questions.scene,) if questions.story else ()
    return (WorkFrom(known), *scene, *questions.reading) if questions.parts else (FindFigures(known=known), *scene)


def with_amended_figures(text: str, study: Study, context: Context) -> Reading:
    """ "One pair was copied as (5, 10) instead of (5, 14). Find the correct r"."""
    if not (amendment := amendment_in(text)):
        return ()
    earlier, rest = context.homework.known_in(study), without(text, [(amendment.start, amendment.end)])
    stated, rest = _with_stated(Known(), rest, earlier)
    known = stated if len(stated.figures) >= _ENOUGH_TO_STAND_ALONE else earlier and earlier.updated(stated)
    if not known:
        return ()
    known, questions = amended(known, amendment.removed, amendment.added), questions_in(rest)
    return (WorkFrom(known), *questions.reading) if questions.parts else (FindFigures(known=known),)
