"""A paragraph of methods, as a paper would have it."""

from collections.abc import Iterator
from importlib import metadata

from leastwise.data.text import one_line
from leastwise.document.numbers import number
from leastwise.fitting.linear import LinearFit
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer.forecasts import backtest
from leastwise.model.choice import TYPED
from leastwise.model.scales import LOG_ODDS, PLAIN
from leastwise.render.figures.hypotheses import hypotheses
from leastwise.render.figures.teller import Teller
from leastwise.render.rows_used import numbers_text, rows_used
from leastwise.render.voice import model_name, term_name, voice_of
from leastwise.report.dossier import Dossier
from leastwise.report.figures import outcomes_of
from leastwise_prompts import listing, say


def methods_paragraph(dossier: Dossier) -> str:
    analysis, fit = dossier.analysis, dossier.analysis.fit
    variables, model = fit.data.x_variables, model_name(fit.model)
    seasons = [cycle.term for cycle in fit.cycles] if isinstance(fit, SeasonalFit) else []
    where, aside = rows_used(fit.data)
    facts = {
        "n": fit.n,
        "level": analysis.confidence,
        "a_model": say(f"report.methods.article.{'vowel' if model[0] in 'aeiou' else 'consonant'}", model=model),
        "terms": [
            term_name(term, variables) for term in fit.specification.terms if term.factors and term not in seasons
        ],
        "seasons": [term_name(term, variables) for term in seasons],
        "references": [
            say("report.methods.reference", name=variables[place].label, level=variables[place].level_name(levels[0]))
            for place, levels in fit.labels.items()
        ],
        "weights": one_line(fit.model.weights or ""),
        "where": where,
        "rows": numbers_text(aside),
        "skipped": fit.data.skipped_count,
        "removal": removal_sentence(dossier.removed_rows),
        "checks": listing(
            [say(f"report.methods.checked.{c.code}") for c in analysis.checks if c.status != "not_checked"]
        ),
        "persistence": fit.persistence if isinstance(fit, SeasonalFit) else 0,
        "version": metadata.version("leastwise"),
    }
    *told, software = (voice_of(fit).say(f"report.methods.{key}", **facts) for key in _sentences(dossier))
    return " ".join([*told, *dict.fromkeys(_as_asked(dossier)), software])


def _as_asked(dossier: Dossier) -> Iterator[str]:
    """Each test that was asked for, with its own sides and α."""
    for answer in (answer for outcome in outcomes_of(dossier) for answer in outcome.answers):
        figure, tail, level = answer.figure, answer.focus.request.tail, answer.focus.level
        if figure.form == "test":
            null, other = hypotheses(answer, Teller(answer.source, dossier.lettering))
            name = say(f"figures.{figure.name}.name")
            name = say(f"report.methods.sides.{tail}", name=name) if "tail" in figure.takes else name
            yield say("report.methods.test", null=null, other=other, name=name, alpha=number(1 - level, 8))
        elif tail != "two" or float(level) != dossier.analysis.confidence:
            yield say("report.methods.other_levels")


def removal_sentence(count: int) -> str:
    return say(f"report.removed.{'one' if count == 1 else 'many'}", count=count)


def _sentences(dossier: Dossier) -> Iterator[str]:
    analysis, fit = dossier.analysis, dossier.analysis.fit
    specification, is_linear = fit.specification, isinstance(fit, LinearFit)
    has_terms = is_linear and not fit.terms[0].unknown and (fit.model.name == TYPED or fit.data.several or fit.labels)
    if isinstance(fit, YesNoFit):
        yield from ["yes_no", "firth"] if fit.is_separated else ["yes_no"]
    elif isinstance(fit, SeasonalFit):
        yield from ["seasonal", "runs"] if fit.persistence else ["seasonal"]
    else:
        yield "terms" if has_terms else "linear" if is_linear else "curve"
    if specification.scale not in (PLAIN, LOG_ODDS):
        yield f"scale.{specification.scale.name}"
    if fit.labels and not fit.terms[0].unknown and specification.has_constant:
        yield "references"
    if fit.model.weights:
        yield "weights"
    if dossier.removed_rows:
        yield "removed"
    where, aside = rows_used(fit.data)
    if where:
        yield "where"
    if aside:
        yield "row_aside" if len(aside) == 1 else "rows_aside"
    if fit.data.skipped_count:
        yield "skipped_one" if fit.data.skipped_count == 1 else "skipped"
    if fit.has_scatter:
        yield "wald" if isinstance(fit, YesNoFit) else "t_intervals" if specification.terms else "profile_intervals"
        if any(estimate.given == "y" for estimate in dossier.estimates):
            yield "inverse_line" if is_linear and specification.degree == 1 else "inverse"
    if any(check.status != "not_checked" for check in analysis.checks):
        yield "checks"
    if isinstance(fit, SeasonalFit) and backtest(fit, analysis.confidence):
        yield "backtest"
    yield "software"
