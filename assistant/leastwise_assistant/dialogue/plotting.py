"""Changing how the plot is drawn."""

from dataclasses import replace

from leastwise.render.plots import refuse_impossible
from leastwise_assistant import commands
from leastwise_assistant.commands.reports import SetPlot
from leastwise_assistant.dialogue.turn import Turn, handler

_TOLD = {True: "on", False: "off", None: "off", "": "off"}


@handler
def set_plot(turn: Turn, command: SetPlot) -> None:
    study = turn.study
    analysis = study.analysis_if_any()
    refuse_impossible(replace(study.plot, **command.changes), study.dataset(), analysis.fit if analysis else None)
    turn.study = replace(study, plot=replace(study.plot, **command.changes))
    told = [
        turn.words(
            f"reports.plot.{name}.{_TOLD.get(value, value if name == 'error_bars' else 'on')}",
            text=getattr(turn.study.plot, name),
        )
        for name, value in command.changes.items()
    ]
    if analysis and command.changes.keys() & {"log_x", "log_y"}:
        told.append(turn.words("reports.plot.same_fit"))
    turn.show("text", " ".join(told))
    if command.shows and study.dataset().n:
        turn.do(commands.Show(command.shows))
