"""A report's figures and tests: those of its own fit, and then those that had other rows or another model."""

from leastwise.figures.finding import Outcome, find_all
from leastwise.render.figures.teller import source_of
from leastwise.render.figures.telling import told
from leastwise.render.prose import describe_rows
from leastwise.render.rows_used import numbers_text
from leastwise.render.voice import model_name, voice_of
from leastwise.report.dossier import Aside, Dossier
from leastwise.report.outline import Item
from leastwise.report.predictions import describe_predictions
from leastwise.toolbox.remarks import worded
from leastwise_prompts import say


def outcomes_of(dossier: Dossier) -> list[Outcome]:
    """One that the present model cannot give is left out."""
    if not dossier.figures:
        return []
    outcomes = find_all(dossier.figures, source_of(dossier.analysis, dossier.columns))
    return [outcome for outcome in outcomes if outcome.answers]


def describe_figures(dossier: Dossier) -> list[Item]:
    items: list[Item] = []
    for outcome in outcomes_of(dossier):
        figure = outcome.answers[0].figure
        name = say(f"figures.{figure.name}.name")
        name = name[0].upper() + name[1:] if name[1:2].isalpha() else name  # as the t of "t test" is no word
        # A test or a table does not begin with its own name, as one number does.
        lead = [say("report.figure", name=name)] if figure.form in ("test", "table") else []
        items += [*lead, *told([outcome], dossier.lettering)]
    return items


def describe_aside(aside: Aside) -> list[Item]:
    analysis, voice = aside.dossier.analysis, voice_of(aside.dossier.analysis.fit)
    predictions, warnings = describe_predictions(aside.dossier, voice)
    if not (answers := [*describe_figures(aside.dossier), *predictions]):
        return []
    lead = [
        voice.say("report.aside", model=model_name(analysis.model), n=analysis.data.n),
        *describe_rows(analysis, voice),
    ]
    if rows := aside.rows_ignored:
        lead.append(say(f"report.ignored.{'one' if len(rows) == 1 else 'many'}", rows=numbers_text(rows)))
    doubts = worded([finding for finding in analysis.findings if finding.severity == "warning"], voice)
    return [" ".join(lead), *answers, *warnings, *doubts]
