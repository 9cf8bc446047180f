"""How Python's results look in a notebook: as words, typeset equations, tables and plots."""

from collections.abc import Sequence

from leastwise.document.parts import Part
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.render import tables
from leastwise.render.estimates import describe_estimates
from leastwise.render.plots import fit_plot
from leastwise.render.prose import describe_fit, describe_rows
from leastwise.render.voice import voice_of
from leastwise.toolbox.results import Result


def fit_parts(analysis: Analysis, result: Result) -> list[Part]:
    return [*describe_fit(analysis), *result.findings, fit_plot(analysis), *tables.full_statistics(analysis)]


def estimates_parts(analysis: Analysis, estimates: Sequence[Estimate], result: Result) -> list[Part]:
    voice = voice_of(analysis.fit)
    told = [*describe_estimates(analysis, estimates, voice), *describe_rows(analysis, voice)]
    return [*told, *result.findings, fit_plot(analysis, estimates)]
