"""Asking for figures, tests and the plots of residuals."""

from collections.abc import Sequence
from fractions import Fraction

from leastwise.figures.request import Known, Request
from leastwise.figures.sheet import FIGURES
from leastwise_assistant.commands import Command, Quietly, Show, Suppose, UseModel, ViewName
from leastwise_assistant.commands.figures import FindFigures, NameRoles, PlotResiduals, ShowWorking
from leastwise_assistant.understand.frames.figures.mentions import Mention, mentions_in
from leastwise_assistant.understand.frames.figures.requests import OF_THE_EQUATION, Asking
from leastwise_assistant.understand.frames.figures.slots import Slots
from leastwise_assistant.understand.frames.frame import Frame, Modifier, binder, cannot, frame, modifier
from leastwise_assistant.understand.frames.models import named_model, rival_models
from leastwise_assistant.understand.ranking.parses import Parse
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span

_OTHER_USES = ("define", "derive", "export", "formula", "plot", "rename", "limit", "guess", "quiz")
_CHANGES = ("add", "change", "remove", "adjust", "remove_beyond", "keep_only", "confidence", "best_model")
_TABLES = {"anova", "coefficients", "sums", "sums_of_squares"}


@frame()
def back_to_the_data(clause: Clause) -> Frame | None:
    found = clause.sentence.find("back_to_the_data") if clause.context.homework.known else []
    return Frame((FindFigures(known=Known()),), (clause.sentence.extent,)) if found else None


@frame(yields_to=("columns",))
def which_roles(clause: Clause) -> Frame | None:
    """ "Which is the explanatory variable?"."""
    found = clause.sentence.find("which_roles") if clause.sentence.has("asks_of_the_roles") else []
    return Frame((NameRoles(),), (found[0].span(),)) if found and clause.study.has_roles else None


@frame(yields_to=("comparison", "best_model", "define", "residuals", "remove", "without", "chat"))
def trust_in_general(clause: Clause) -> Frame | None:
    found = clause.sentence.find("asks_about_trust") if clause.study.size and not clause.sentence.numbers else []
    is_of_an_estimate = clause.context.last_asked and clause.sentence.has("the_estimate")
    return Frame((Show("trust"),), (found[0].span(),)) if found and not is_of_an_estimate else None


@frame()
def fit_in_general(clause: Clause) -> Frame | None:
    """ "How decent is our correlation?" asks for a verdict, of which r is only a part."""
    found = clause.sentence.find("asks_for_the_fit") if clause.study.size and clause.study.has_roles else []
    return Frame((Show("fit"),), (found[0].span(),)) if found else None


@frame()
def mean_under_test(clause: Clause) -> Frame | None:
    return cannot("unanswered.mean_test", clause.sentence.extent) if clause.sentence.has("test_of_a_mean") else None


@frame(yields_to=("define",))
def named_plot(clause: Clause) -> Frame | None:
    views: dict[object, ViewName] = {"residuals": "residuals", "scatter": "plot"}
    charts = [term for term in clause.sentence.of_kind("chart") if term.value in views][:1]
    return (
        Frame((Show(views[charts[0].value]),), tuple(charts))
        if charts and not clause.sentence.has("to_a_file")
        else None
    )


@frame(yields_to=("define", "export"))
def plot_of_residuals(clause: Clause) -> Frame | None:
    charts = [term for term in clause.sentence.of_kind("chart") if term.value in ("histogram", "normal")]
    residuals = [term for term in clause.sentence.of_kind("figure") if term.value == "residual"]
    if not charts or (clause.sentence.columns and not residuals):
        return None
    plots = (PlotResiduals("histogram" if chart.value == "histogram" else "normal") for chart in charts)
    return Frame(tuple(plots), (*charts, *residuals))


@binder("miss")
def bind_miss(clause: Clause, parse: Parse) -> Frame | None:
    """ "How much did the busy week beat the line by?" asks for a residual, whatever its words."""
    slots = Slots(clause)
    if not (clause.study.has_roles and clause.sentence.has("of_a_miss")):
        return None
    rows = slots.rows()
    x, y = ((), None) if rows else slots.point()
    terms = (term for term in clause.sentence.of_kind("figure") if term.value in ("residual", "fitted", "observed"))
    request = Request("residual", rows=rows, x=x, y=y)
    return Frame((*slots.told, FindFigures((request,))), (*slots.claimed, *terms)) if rows or x else None


@modifier
def with_another_point(clause: Clause) -> Modifier | None:
    """ "Another student studied 4 hours and got 90. What would r become?"."""
    sentence, slots = clause.sentence, Slots(clause)
    if not sentence.has("with_another_point") or len(clause.study.chosen) != 2 or sentence.has("orders_an_edit"):
        return None
    x, y = slots.point() if clause.study.size else ((), None)
    if y is None or slots.told or not (x and isinstance(x[0], Fraction)):
        return None
    telling = [
        own.extent
        for own in clause.sentences
        if not own.of_kind("figure") and any(map(own.extent.meets, slots.claimed))
    ]
    claimed = (*slots.claimed, *telling, *(found.span() for found in sentence.find("once_it_is_added")))
    return Modifier(Suppose((), row_added=(x[0], y)), claimed)


def _is_another_request(asking: Asking, requests: Sequence[Request]) -> bool:
    """Some that name a figure are not for that figure alone."""
    sentence, figures = asking.sentence, [request.figure for request in requests]
    is_in_letters = any(term.value == "x_on_y" for term in sentence.of_kind("figure"))
    if figures == ["x_on_y"] and sentence.has("one_on_another") and not is_in_letters:
        return True  # by their names, it asks for the roles to be exchanged
    if requests == [Request("equation")] and len(asking.asked) == 1 and sentence.has("fitting_verb"):
        return not asking.clause.context.subject  # outside an exercise, "fit a line" asks to be told all about it
    if "equation" in figures and not set(sentence.columns) <= set(asking.clause.study.chosen):
        return sentence.has("fitting_verb")  # of other columns, so it is not the equation in hand
    if figures == ["odds_ratio"] and any(term.value == "interval" for term in sentence.of_kind("figure")):
        return True  # the odds ratio's own answer has its interval
    if sentence.has("bids_a_removal") and sentence.has("the_weak_terms"):
        return True
    if sentence.has("asks_only_the_meaning") and sentence.of_kind("figure") and not sentence.columns:
        return True
    wants_them_all = sentence.has("the_whole_table") and _TABLES.isdisjoint(figures)
    return wants_them_all or sentence.has("about_letters")


def figure_by_meaning(clause: Clause, figure: str) -> Frame | None:
    """As if the clause had named it, in place of any other."""
    if figure not in FIGURES or "change" in FIGURES[figure].takes or clause.sentence.of_kind("figure"):
        return None
    opening = Span("words", clause.sentence.extent.start, clause.sentence.extent.start + 1)
    asking = Asking(clause, [Mention(figure, opening, is_described=True)])
    requests = asking.requests()
    return Frame((*asking.slots.told, FindFigures(tuple(requests))), asking.claimed) if requests else None


@frame(yields_to=(*_OTHER_USES, *_CHANGES, "comparison", "without"), is_general=True)
def figures(clause: Clause) -> Frame | None:
    if not clause.study.has_roles:
        return None
    asking = Asking(clause, mentions_in(clause.sentence))
    if not (requests := asking.requests()) or _is_another_request(asking, requests):
        return None
    if len(models := rival_models(clause)) > 1:
        each = (Suppose((FindFigures(tuple(requests)),), model) for model in models)
        return Frame((*asking.slots.told, *each), (*asking.claimed, *models.values()))
    reading: list[Command] = [*asking.slots.told, FindFigures(tuple(requests))]
    claimed, (model, naming) = asking.claimed, named_model(clause)
    if model == clause.study.model_in_use:
        claimed += naming
    elif model and requests[0].figure in OF_THE_EQUATION:
        # What follows "find an exponential model" is asked of that model.
        reading, claimed = [Quietly((UseModel(model),)), *reading], claimed + naming
    if shown := [term for term in clause.sentence.of_kind("hint") if term.value == "working"]:
        reading, claimed = [*reading, ShowWorking()], (*claimed, *shown)
    return Frame(tuple(reading), claimed)
