"""Where figures stand in for data, questions are read against a study that has their names and no rows."""

from dataclasses import replace

from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise.figures.from_known import known_source
from leastwise.figures.request import Known, Request
from leastwise_assistant.commands import (
    Ask,
    AskCase,
    AtLevel,
    Command,
    Reading,
    Show,
    Tell,
    Then,
    Unanswered,
    deeds,
    mapped,
)
from leastwise_assistant.commands.figures import FindFigures, PlotResiduals, ShowWorking
from leastwise_assistant.study import Study
from leastwise_assistant.understand.reading.deciding import read_as
from leastwise_assistant.understand.reading.sequence import read_message
from leastwise_assistant.understand.spans.clause import Clause, clause_of


def stand_in(known: Known) -> Study:
    several = sum(given.figure == "coefficient" for given in known.figures) > 1
    xs = known_source(known).x_variables if several else [Variable(known.x_name or "x")]
    columns = tuple(Series.of(variable) for variable in (*xs, Variable(known.y_name or "y")))
    return Study(columns, tuple(range(len(xs))), len(xs), unnamed=())


def _from_figures(command: Command, study: Study, with_ranges: bool) -> Command:
    match command:
        case AtLevel(reading, confidence):
            return AtLevel(mapped(reading, lambda inner: _from_figures(inner, study, True)), confidence)
        case Ask(questions):
            names = ("fitted", "mean_interval", "prediction_interval") if with_ranges else ("fitted",)
            at_x = [Request(name, x=asked.values) for asked in questions if asked.given == "x" for name in names]
            return FindFigures((*at_x, *(Request("solved_x", y=a.values[0]) for a in questions if a.given == "y")))
        case AskCase(values) if set(values) == set(study.xs):
            return FindFigures((Request("fitted", x=tuple(values[x] for x in study.xs)),))
        case AskCase():
            return Unanswered(
                (Tell("unanswered.each_predictor", {"names": [study.variable(x).label for x in study.xs]}),)
            )
        case Show("fit"):
            return FindFigures()
        case Show("statistics"):
            return FindFigures((Request("coefficients"),))
    return command


def read_of_figures(clause: Clause, intent: str = "") -> Reading:
    """With each question of the fit put to the known figures. Any other request is about the study itself."""
    study = stand_in(clause.context.homework.known_in(clause.study))
    own = clause_of(clause.typed, study, replace(clause.context, entering=False))
    reading = read_as(own, intent) if intent else read_message(own)
    reading = mapped(reading, lambda command: _from_figures(command, study, with_ranges=False))
    needs_rows = any(isinstance(c, PlotResiduals) or c in (Show("plot"), Show("residuals")) for c in deeds(reading))
    if needs_rows and not clause.study.size and len(deeds(reading)) == 1:
        return (Unanswered((Tell("figures.needs_rows"),)),)
    is_of_figures = any(isinstance(command, FindFigures | ShowWorking | Then) for command in deeds(reading))
    return reading if is_of_figures or not clause.study.size else read_message(clause)
