"""What the model's own columns cannot show: groups that it leaves out, and numbers that may be labels."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from leastwise.fitting.fitted import Fitted
from leastwise.fitting.linear import LinearFit
from leastwise.fitting.methods import fit_specification
from leastwise.fitting.yes_no import YesNoFit
from leastwise.formula.tree import Input
from leastwise.infer.effects import joint_test
from leastwise.infer.findings import Finding
from leastwise.model.terms import Grouping, Term
from leastwise.problems import LeastwiseError

_MOST_LEVELS = 12
_MOST_COLUMNS = 20
_GREAT_SHARE = Fraction(1, 3)  # of the squared error
_MOST_CODES = 8


def unused_groups(fit: Fitted) -> Iterator[Finding]:
    if not isinstance(fit, LinearFit | YesNoFit) or not fit.has_scatter or fit.specification.weights is not None:
        return
    few = [series for series in fit.data.spare_groups if series.known.distinct(_MOST_LEVELS + 1) <= _MOST_LEVELS]
    offers = []
    for series in few[:_MOST_COLUMNS]:
        with suppress(LeastwiseError):
            grouping = Term((Grouping(Input(len(fit.data.xs))),))
            within = fit_specification(
                fit.data.with_predictor(series), fit.model, fit.specification.with_terms(grouping)
            )
            name = series.variable.label
            if reversals := list(_reversals(fit, within, name)):
                yield from reversals
                continue
            test = joint_test(within, [i for i, term in enumerate(within.terms) if term == grouping])
            share = test.gain / (test.gain + within.squared_error or 1)
            if within.df > 2 and share >= _GREAT_SHARE and (test.p or 0) < 0.001:
                offers.append((share, name))
    if offers:
        share, name = max(offers)
        yield Finding("groups_differ", "note", facts={"groups": name, "share": share})


def _reversals(fit: Fitted, within: Fitted, name: str) -> Iterator[Finding]:
    for place, term in enumerate(fit.terms):
        is_alone = len(term.powers) == len(term.factors) == len(term.inputs) == 1
        if not is_alone or sum(term.inputs[0] in other.inputs for other in fit.terms) > 1:
            continue
        pooled, common = fit.solution[place], within.solution[place]
        if pooled * common < 0 and within.df and (joint_test(within, [place]).p or 0) < 0.05:
            facts = {"groups": name, "name": fit.data.x_variables[term.inputs[0]].label, "slope": common}
            yield Finding("groups_disagree", "warning", ("rises" if common > 0 else "falls",), facts)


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
