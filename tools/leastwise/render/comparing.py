"""A comparison of models, in words and as a table."""

import math
from fractions import Fraction

from leastwise.document.numbers import number
from leastwise.document.parts import Equation, Part
from leastwise.document.table import TextTable
from leastwise.infer.analysis import Analysis, Comparison
from leastwise.infer.compare import Candidate
from leastwise.render.tables import NOTHING, p_cell, shown, term_name
from leastwise.render.voice import FitVoice, model_name, voice_of
from leastwise_prompts import listing, lookup, say

_STAR = " ★"


def describe_comparison(analysis: Analysis, comparison: Comparison) -> list[Part]:
    """The recommendation and its reason, the table, and what the table shows."""
    voice = voice_of(analysis.fit)
    equation = Equation(voice_of(comparison.recommended.fit).equation)
    if comparison.curved is None:
        return [
            _among_terms(comparison, voice),
            equation,
            _terms_table(comparison),
            voice.say("sentences.compare.terms_method"),
        ]
    notes = [voice.say("sentences.compare.method")]
    far = [_far_y(comparison, candidate) for candidate in comparison.candidates]
    if len(values := [value for value in far if value is not None]) > 1:
        notes.append(voice.say("sentences.compare.apart", far=comparison.far_x, low=min(values), high=max(values)))
    if comparison.refused:
        notes.append(say("sentences.compare.refused", models=listing([model_name(m) for m in comparison.refused])))
    return [_among_shapes(comparison, voice), equation, _shapes_table(comparison, voice), " ".join(notes)]


def _far_y(comparison: Comparison, candidate: Candidate) -> Fraction | None:
    return None if comparison.far_x is None else candidate.fit.at((comparison.far_x,))


def _among_shapes(comparison: Comparison, voice: FitVoice) -> str:
    best, line, curved = comparison.candidates[0], comparison.standard, comparison.curved
    assert curved
    if comparison.recommended is not line:
        key = "curve"
    elif curved.status == "not_checked":
        key = "exact" if curved.why_not == "exact" else "too_few"
    else:
        key = "no_better_curve" if curved.finding else "line" if best is line else "line_is_enough"
    errors = {"error": Fraction(min(best.error, 1e300)), "line_error": Fraction(min(line.error, 1e300))}
    return voice.say(f"sentences.compare.{key}", best=best.fit, **errors)


def _dropped(candidate: Candidate) -> str:
    return listing([term_name(term, candidate.fit.data.x_variables) for term in candidate.dropped])


def _among_terms(comparison: Comparison, voice: FitVoice) -> str:
    smaller = [candidate for candidate in comparison.candidates if candidate.test]
    chosen = comparison.recommended
    if chosen.test:
        return voice.say("sentences.compare.drop", terms=_dropped(chosen), p=chosen.test.p)
    if len(smaller) == 1 and smaller[0].test and (p := smaller[0].test.p) is not None:
        return voice.say("sentences.compare.keep_one", terms=_dropped(smaller[0]), p=p)
    return voice.say("sentences.compare.keep_all")


def _miss(candidate: Candidate) -> str:
    return NOTHING if math.isinf(candidate.error) else number(candidate.error)


def _starred(name: str, candidate: Candidate, comparison: Comparison) -> str:
    return name + _STAR if candidate is comparison.recommended else name


def _shapes_table(comparison: Comparison, voice: FitVoice) -> TextTable:
    rows = [
        [_starred(model_name(c.fit.model), c, comparison), _miss(c), shown(_far_y(comparison, c))]
        for c in comparison.candidates
    ]
    return TextTable([*lookup("sentences.tables.comparison"), voice.at((comparison.far_x or Fraction(0),))], rows)


def _terms_table(comparison: Comparison) -> TextTable:
    rows = []
    for candidate in comparison.candidates:
        test = candidate.test
        name = say("sentences.tables.without", terms=_dropped(candidate)) if test else say("sentences.tables.in_use")
        tested = [shown(test.f), str(test.df), p_cell(test.p)] if test else ["", "", ""]
        rows.append([_starred(name, candidate, comparison), _miss(candidate), shown(candidate.fit.r_squared), *tested])
    return TextTable(lookup("sentences.tables.smaller"), rows)
