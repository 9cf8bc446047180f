"""What the model's own columns cannot show: groups that it leaves out, and numbers that may be labels."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from leastwise.data.table import Series
from leastwise.fitting.additions import Additions, indicators
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.linear import LinearFit
from leastwise.fitting.methods import fit_specification
from leastwise.fitting.rows import sample_of
from leastwise.fitting.yes_no import YesNoFit
from leastwise.formula.tree import Input
from leastwise.infer.effects import joint_test
from leastwise.infer.findings import Finding
from leastwise.model.terms import Grouping, Term
from leastwise.problems import LeastwiseError
from leastwise.progress import advance

_MOST_LEVELS = 12
_MOST_COLUMNS = 20
_GREAT_SHARE = Fraction(1, 3)  # of the squared error
_MOST_CODES = 8
_MOST_ROWS = 50_000
_CERTAIN = 0.001


def unused_groups(fit: Fitted) -> Iterator[Finding]:
    if not fit.has_scatter:
        return
    few = [series for series in fit.data.spare_groups if series.known.distinct(_MOST_LEVELS + 1) <= _MOST_LEVELS]
    if fit.specification.curve is not None and not fit.data.several:
        yield from _own_curves(fit, few[:_MOST_COLUMNS])
    if not isinstance(fit, LinearFit | YesNoFit) or fit.specification.weights is not None:
        return
    data = fit.data.taken(sample_of(fit.n, _MOST_ROWS)) if few and fit.n > _MOST_ROWS else fit.data
    grouping, offers = Term((Grouping(Input(len(data.xs))),)), []
    for place, series in enumerate(few[:_MOST_COLUMNS]):
        advance("checking", place / len(few))
        with suppress(LeastwiseError):
            within = fit_specification(data.with_predictor(series), fit.model, fit.specification.with_terms(grouping))
            name, places = series.variable.label, [i for i, term in enumerate(within.terms) if term == grouping]
            if not places or (isinstance(within, YesNoFit) and within.is_separated):
                continue
            test = joint_test(within, places)
            if changes := list(_changed_effects(fit, within, name, (test.p or 0) < _CERTAIN)):
                yield from changes
                continue
            share = test.gain / (test.gain + within.squared_error or 1)
            if within.df > 2 and share >= _GREAT_SHARE and (test.p or 0) < _CERTAIN:
                offers.append((share, name))
    if offers:
        share, name = max(offers)
        yield Finding("groups_differ", "note", facts={"groups": name, "share": share})


def _own_curves(fit: Fitted, columns: list[Series]) -> Iterator[Finding]:
    """One Gauss-Newton step shows what a curve for each group would gain, without a search for each."""
    additions, offers = Additions(fit), []
    for series in columns:
        if (wider := fit.data.with_predictor(series)).n == fit.n:
            groups, slopes = indicators(wider.xs[-1].integers[additions.rows]), fit.gradients(additions.rows)
            gain = additions.gain((groups[:, None] * slopes).reshape(-1, len(additions.rows)))
            if gain.is_clear(_CERTAIN, float(_GREAT_SHARE)):
                offers.append((gain.share, series.variable.label))
    if offers:
        yield Finding("groups_differ", "note", ("curves",), {"groups": max(offers)[1]})


def _changed_effects(fit: Fitted, within: Fitted, name: str, groups_matter: bool) -> Iterator[Finding]:
    """Of each predictor that has one coefficient: does it turn round within the groups, or vanish?"""
    for place, term in enumerate(fit.terms):
        is_alone = len(term.factors) == len(term.inputs) == 1
        if not is_alone or sum(term.inputs[0] in other.inputs for other in fit.terms) > 1 or not within.df:
            continue
        pooled, common = fit.solution[place], within.solution[place]
        facts = {"groups": name, "name": fit.data.x_variables[term.inputs[0]].label, "slope": common}
        is_clear = (joint_test(within, [place]).p or 0) < 0.05
        if is_clear and pooled * common < 0:
            sentence = "turned" if term.groupings else "rises" if common > 0 else "falls"
            yield Finding("groups_disagree", "warning", (sentence,), facts)
        elif not is_clear and groups_matter and pooled * common < pooled**2 / 4:
            # A wide range could hide the same effect, so the groups must also rule that out.
            is_ruled_out = within.tail((pooled - common) ** 2 / (within.variance * within.inverse[place][place])) < 0.01
            if is_ruled_out and (joint_test(fit, [place]).p or 0) < 0.05:
                yield Finding("groups_explain", "caution", facts=facts)


def possible_codes(fit: Fitted) -> Iterator[Finding]:
    """A few small whole numbers with no unit, each in several rows."""
    for place, (variable, x) in enumerate(zip(fit.data.x_variables, fit.data.xs, strict=True)):
        if (
            place in fit.specification.grouped
            or variable.kind != "number"
            or variable.unit_text
            or x.low < 0
            or x.high > 12
        ):
            continue
        count = x.distinct(_MOST_CODES + 1)
        if 3 <= count <= min(_MOST_CODES, fit.n // 5) and x.grain == 1:
            yield Finding("possible_codes", "note", facts={"name": variable.label, "count": count})
