"""The tables that describe a fit."""

from fractions import Fraction
from itertools import islice, product

from leastwise.arithmetic.exact import mean_of
from leastwise.document.numbers import percent
from leastwise.document.table import TextTable
from leastwise.fitting.fitted import Fitted
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.formula.tree import Input
from leastwise.infer.analysis import Analysis
from leastwise.infer.effects import term_tests
from leastwise.model.scales import PLAIN
from leastwise.model.terms import Term
from leastwise.render.cells import NOTHING, p_cell, shown
from leastwise.render.coefficient_names import term_names
from leastwise.render.voice import FitVoice, term_name, voice_of
from leastwise_prompts import say

_MOST_GROUP_ROWS = 200


def terms_table(fit: Fitted) -> TextTable:
    """Each term tested as a whole."""
    tests = term_tests(fit).items()
    rows = [
        [term_name(term, fit.data.x_variables), str(test.df), shown(test.f), p_cell(test.p)] for term, test in tests
    ]
    return TextTable(voice_of(fit).entry("sentences.tables.terms"), rows)


def group_means(analysis: Analysis) -> TextTable:
    """For a model of groups alone: each one's size, fitted mean and interval."""
    fit, voice = analysis.fit, voice_of(analysis.fit)
    rows = []
    for case in islice(product(*fit.labels.values()), _MOST_GROUP_ROWS):
        count = int(fit.members(dict(enumerate(case))).sum())
        mean, (interval, _) = fit.at(case), analysis.bands(case)
        ends = (
            say("sentences.range", low=voice.y.bare(interval[0]), high=voice.y.bare(interval[1]))
            if interval
            else NOTHING
        )
        names = [x.bare(value, exact=True) for x, value in zip(voice.xs, case, strict=True)]
        rows.append([*names, f"{count:,}", NOTHING if mean is None else voice.y.bare(mean), ends])
    key = "means" if fit.specification.scale == PLAIN else "medians"
    headings = [voice.say(f"sentences.tables.{key}.{part}", level=analysis.confidence) for part in ("n", "y", "range")]
    return TextTable([*(x.label for x in voice.xs), *headings], rows, tuple(range(len(voice.xs))))


def coefficient_table(analysis: Analysis) -> TextTable:
    voice, rows = voice_of(analysis.fit), []
    level = voice.say("sentences.level", level=analysis.confidence)
    header = [heading.format(level=level) for heading in voice.entry("sentences.tables.coefficients")]
    for name, term, c in zip(term_names(analysis.fit), analysis.fit.terms, analysis.coefficients, strict=True):
        label, size = _per_step(name, term, voice)
        estimate, error, low, high = (
            shown(value and value * size) for value in (c.estimate, c.std_error, c.low, c.high)
        )
        rows.append([label, estimate, error, shown(c.t), p_cell(c.p), low, high])
    return TextTable(header, rows)


def _per_step(name: str, term: Term, voice: FitVoice) -> tuple[str, Fraction]:
    """Dates are fitted in days and quarters in months. The table counts them in the step that the prose does."""
    size = Fraction(1)
    for factor in term.powers if not term.unknown else ():
        if isinstance(factor.base, Input) and voice.xs[factor.base.place].variable.kind != "number":
            step, step_name = voice.step(factor.base.place)
            if step != 1 or voice.xs[factor.base.place].variable.kind == "date":
                name, size = say("sentences.terms.per", name=name, step=step_name), size * step**factor.power
    return name, size


def _outcome_statistics(fit: YesNoFit) -> TextTable:
    values = {
        "n": f"{fit.n:,}",
        "events": percent(fit.share_yes),
        "deviance": shown(fit.squared_error, 6),
        "null_deviance": shown(fit.baseline, 6),
        "chi_square": shown(fit.chi_square),
        "p": p_cell(fit.p),
        "aic": shown(fit.squared_error + 2 * len(fit.solution), 6),
        "mcfadden": shown(fit.chi_square / fit.baseline),
        "right": percent(fit.share_right),
        "commoner": percent(fit.share_commoner),
    }
    voice = voice_of(fit)
    return TextTable(["", ""], [[voice.say(f"yes_no.statistics.{key}"), value] for key, value in values.items()])


def _sums_of_squares(fit: Fitted) -> list[list[str]]:
    """With adjusted r², where there is one."""
    values = {"ssr": fit.baseline - fit.squared_error, "sse": fit.squared_error, "sst": fit.baseline}
    if values["ssr"] < 0:
        del values["ssr"]  # a typed equation can do worse than the mean
    if fit.baseline and fit.df:
        values = {"adjusted_r_squared": 1 - fit.variance * (fit.df + fit.model_df) / fit.baseline, **values}
    return [[say(f"sentences.statistics.{key}"), shown(value, 6)] for key, value in values.items()]


def statistics_table(analysis: Analysis) -> TextTable:
    fit = analysis.fit
    if isinstance(fit, YesNoFit):
        return _outcome_statistics(fit)
    is_plain = fit.specification.scale == PLAIN and not fit.weights
    values = {
        "n": f"{fit.n:,}",
        "df": f"{fit.df:,}",
        "r": shown(fit.r, 6),
        "r_squared" if fit.is_centred else "uncentred_r_squared": shown(fit.r_squared, 6),
        "residual_sd" if is_plain else "scaled_residual_sd": shown(fit.residual_sd),
        "f": shown(fit.f),
        "p": p_cell(fit.p),
    }
    if fit.x_origin:
        values["x_origin"] = voice_of(fit).x.amount(fit.x_origin)
    rows = [[say(f"sentences.statistics.{key}"), value] for key, value in values.items()]
    rows += [] if isinstance(fit, SeasonalFit) else _sums_of_squares(fit)
    voice = voice_of(fit)
    means = [
        [say("sentences.statistics.mean", name=a.label), a.amount(mean_of(a.column))]
        for a in [*voice.xs[:5], voice.y]
        if a.column and not a.names_groups
    ]
    return TextTable(["", ""], rows + means)


def full_statistics(analysis: Analysis) -> list[TextTable]:
    """Terms get a table of their own only where one has several coefficients."""
    fit = analysis.fit
    terms = [terms_table(fit)] if len(set(fit.terms)) < len(fit.terms) else []
    return [coefficient_table(analysis), *terms, statistics_table(analysis)]


def report_card(analysis: Analysis) -> TextTable:
    rows = []
    for check in analysis.checks:
        verdict = say(f"sentences.card.{check.why_not or check.status}")
        if check.finding and check.finding.rows:
            verdict = say("sentences.card.concern_at", row=check.finding.rows[0])
        rows.append([say(f"sentences.card.signs.{check.status}"), say(f"sentences.card.checks.{check.code}"), verdict])
    return TextTable(["", "", ""], rows, text_columns=(0, 1, 2))


def strength(fit: Fitted) -> str:
    """r and r², side by side; for a yes or no, how often it is right."""
    if isinstance(fit, YesNoFit):
        return voice_of(fit).say("yes_no.strength_figures", right=fit.share_right, commoner=fit.share_commoner)
    if fit.r is None or fit.explained_share is None:
        return say("sentences.strength.undefined")
    key = "both" if fit.is_centred else "r_alone"
    return say(f"sentences.strength.{key}", r=percent(fit.r), r_squared=percent(fit.explained_share))
