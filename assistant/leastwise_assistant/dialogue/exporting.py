"""Writing reports, plots and data from the conversation."""

from contextlib import suppress

from leastwise.problems import LeastwiseError
from leastwise.report.export import export
from leastwise_assistant import commands
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_prompts import listing


@handler
def export_study(turn: Turn, command: commands.Export) -> None:
    study, estimates = turn.study, []
    analysis = study.analysis()
    for asked in study.asked:
        # A question that an earlier model could answer may have no answer under this one.
        with suppress(LeastwiseError):
            estimates += study.estimates(asked)
    try:
        written = export(
            analysis, estimates, command.path, command.replace, study.title, study.lettering, study.sources
        )
    except LeastwiseError as problem:
        if problem.reason != "file_exists":
            raise
        turn.do(
            commands.Confirm(
                (commands.Export(command.path, replace=True),), commands.Tell("replace_file", problem.facts)
            )
        )
    else:
        turn.say("exported", paths=listing([str(path.absolute()) for path in written]))
