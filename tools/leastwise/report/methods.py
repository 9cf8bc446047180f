"""A paragraph of methods, as a paper would have it."""

from collections.abc import Iterator
from importlib import metadata

from leastwise.data.text import one_line
from leastwise.fitting.linear import LinearFit
from leastwise.fitting.seasonal import SeasonalFit
from leastwise.fitting.yes_no import YesNoFit
from leastwise.infer.forecasts import backtest
from leastwise.model.choice import TYPED
from leastwise.model.scales import LOG_ODDS, PLAIN
from leastwise.render.voice import model_name, term_name, voice_of
from leastwise.report.dossier import Dossier
from leastwise_prompts import listing, say


def methods_paragraph(dossier: Dossier) -> str:
    analysis, fit = dossier.analysis, dossier.analysis.fit
    variables, model = fit.data.x_variables, model_name(fit.model)
    seasons = [cycle.term for cycle in fit.cycles] if isinstance(fit, SeasonalFit) else []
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
        "where": one_line(fit.data.where or "", 200),
        "skipped": fit.data.skipped_count,
        "removal": removal_sentence(dossier.removed_rows),
        "checks": listing(
            [say(f"report.methods.checked.{c.code}") for c in analysis.checks if c.status != "not_checked"]
        ),
        "persistence": fit.persistence if isinstance(fit, SeasonalFit) else 0,
        "version": metadata.version("leastwise"),
    }
    return " ".join(voice_of(fit).say(f"report.methods.{key}", **facts) for key in _sentences(dossier))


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
    if fit.data.where:
        yield "where"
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
