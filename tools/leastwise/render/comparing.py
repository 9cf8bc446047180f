"""A comparison of models, in words and as a table."""

import math
from fractions import Fraction

from leastwise.document.numbers import number
from leastwise.document.parts import Part
from leastwise.document.table import TextTable
from leastwise.infer.analysis import Analysis, Comparison
from leastwise.infer.compare import Candidate
from leastwise.infer.comparison import check_of, is_close
from leastwise.model.choice import SEASONAL
from leastwise.render.cells import NOTHING, p_cell, shown
from leastwise.render.typesetting import typeset_equation
from leastwise.render.voice import FitVoice, model_name, term_name, voice_of
from leastwise_prompts import listing, lookup, say

_STAR = " ★"


def describe_comparison(analysis: Analysis, comparison: Comparison) -> list[Part]:
    """The recommendation and its reason, the table, and what the table shows."""
    voice = voice_of(analysis.fit)
    equation = typeset_equation(voice_of(comparison.recommended.fit))
    if comparison.curved is None:
        return [
            _among_terms(comparison, voice, analysis.confidence),
            equation,
            _terms_table(comparison),
            voice.say("sentences.compare.terms_method"),
        ]
    notes = [voice.say("sentences.compare.log_method" if comparison.in_logs else "sentences.compare.method")]
    far = [_far_y(comparison, candidate) for candidate in comparison.candidates]
    if len(values := [value for value in far if value is not None]) > 1:
        notes.append(voice.say("sentences.compare.apart", far=comparison.far_x, low=min(values), high=max(values)))
    if comparison.refused:
        notes.append(say("sentences.compare.refused", models=listing([model_name(m) for m in comparison.refused])))
    return [_among_shapes(analysis, comparison, voice), equation, _shapes_table(comparison, voice), " ".join(notes)]


def _far_y(comparison: Comparison, candidate: Candidate) -> Fraction | None:
    return None if comparison.far_x is None else candidate.fit.at((comparison.far_x,))


def _among_shapes(analysis: Analysis, comparison: Comparison, voice: FitVoice) -> str:
    chosen, line = comparison.recommended, comparison.standard
    facts = {"error": _error(chosen, comparison, voice), "line_error": _error(line, comparison, voice)}
    best = comparison.candidates[0] if chosen is line else chosen
    sentences = [
        voice.say(
            f"sentences.compare.{_reason(comparison)}", best=best.fit, line=line.fit, p=comparison.slight_bend, **facts
        )
    ]
    if comparison.passed_over:
        sentences.append(voice.say("sentences.compare.passed_over", other=comparison.passed_over.fit))
    if chosen is not line and chosen.fit.model == analysis.model:
        sentences.append(voice.say("sentences.compare.in_use"))
    if chosen is not line and check_of(analysis.under(chosen.fit.model).fit, "curved").finding:
        sentences.append(voice.say(f"sentences.compare.{'nearly_fits' if is_close(chosen.fit) else 'still_bends'}"))
    return " ".join(sentences)


def _reason(comparison: Comparison) -> str:
    chosen, line, curved = comparison.recommended, comparison.standard, comparison.curved
    assert curved
    if chosen.fit.model.name == SEASONAL:
        return "seasonal"
    if comparison.in_logs and chosen.fit.squared_error:
        return "wide_line" if chosen is line else "wide_alone" if math.isinf(line.error) else "wide"
    if chosen is not line:
        return "curve"
    if curved.status == "not_checked":
        return "exact" if curved.why_not == "exact" else "too_few"
    if comparison.candidates[0] is line:
        return "no_better_curve" if curved.finding else "line"
    if comparison.slight_bend is not None:
        return "slight_bend"
    return "not_worth_it" if curved.finding else "line_is_enough"


def _error(candidate: Candidate, comparison: Comparison, voice: FitVoice) -> str:
    if comparison.in_logs:
        return _relative(candidate.error)
    return voice.y.difference(Fraction(min(candidate.error, 1e300)))


def _relative(log_error: float) -> str:
    factor = math.exp(min(log_error, 600))
    return (
        number((factor - 1) * 100, 3) + "%" if factor < 2 else say("sentences.compare.times", factor=number(factor, 3))
    )


def _dropped(candidate: Candidate) -> str:
    return listing([term_name(term, candidate.fit.data.x_variables) for term in candidate.dropped])


def _among_terms(comparison: Comparison, voice: FitVoice, confidence: float) -> str:
    smaller = [candidate for candidate in comparison.candidates if candidate.test]
    chosen = comparison.recommended
    if chosen.test:
        return voice.say("sentences.compare.drop", terms=_dropped(chosen), p=chosen.test.p)
    if chosen is not comparison.standard:
        errors = {
            "error": _error(chosen, comparison, voice),
            "own_error": _error(comparison.standard, comparison, voice),
        }
        return voice.say("sentences.compare.remedy", best=chosen.fit, **errors)
    if len(smaller) == 1 and smaller[0].test and (p := smaller[0].test.p) is not None:
        verdict = "keep_one" if p <= 1 - confidence else "keep_narrowly"
        return voice.say(f"sentences.compare.{verdict}", terms=_dropped(smaller[0]), p=p)
    return voice.say("sentences.compare.keep_all")


def _miss(candidate: Candidate, comparison: Comparison) -> str:
    if math.isinf(candidate.error):
        return NOTHING
    return _relative(candidate.error) if comparison.in_logs else number(candidate.error)


def _starred(name: str, candidate: Candidate, comparison: Comparison) -> str:
    return name + _STAR if candidate is comparison.recommended else name


def _shapes_table(comparison: Comparison, voice: FitVoice) -> TextTable:
    rows = [
        [_starred(model_name(c.fit.model), c, comparison), _miss(c, comparison), shown(_far_y(comparison, c))]
        for c in comparison.candidates
    ]
    return TextTable([*lookup("sentences.tables.comparison"), voice.at((comparison.far_x or Fraction(0),))], rows)


def _terms_table(comparison: Comparison) -> TextTable:
    rows = []
    for candidate in comparison.candidates:
        test = candidate.test
        if test:
            name = say("sentences.tables.without", terms=_dropped(candidate))
        else:
            name = (
                say("sentences.tables.in_use") if candidate is comparison.standard else model_name(candidate.fit.model)
            )
        tested = [shown(test.f), str(test.df), p_cell(test.p)] if test else ["", "", ""]
        rows.append(
            [
                _starred(name, candidate, comparison),
                _miss(candidate, comparison),
                shown(candidate.fit.r_squared),
                *tested,
            ]
        )
    return TextTable(voice_of(comparison.standard.fit).entry("sentences.tables.smaller"), rows)
