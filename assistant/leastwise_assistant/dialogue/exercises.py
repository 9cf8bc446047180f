"""Starting on an exercise: what was found in it is shown before its parts are answered."""

from leastwise.figures.from_known import known_source
from leastwise.render.figures.telling import known_figures
from leastwise_assistant.commands import Context
from leastwise_assistant.commands.exercises import SetScene, StartFrom, WorkFrom
from leastwise_assistant.dialogue.editing import rows_table
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.homework import Homework
from leastwise_assistant.study import Study

_MOST_SHOWN = 30  # rows


@handler
def start_from(turn: Turn, command: StartFrom) -> None:
    if turn.study.size:
        turn.say("new_after_old")
    turn.study = study = Study(command.columns, command.xs, command.y, unnamed=(), lettering=turn.study.lettering)
    turn.context = Context(entering=False)
    table = rows_table(study, range(study.size), abridge=study.size > _MOST_SHOWN)
    turn.show("table", turn.words("story.found"), table)
    if study.has_roles:
        turn.say("roles")


@handler
def work_from(turn: Turn, command: WorkFrom) -> None:
    turn.show("text", known_figures(known_source(command.known), turn.study.lettering))
    turn.note(homework=Homework(command.known, turn.study), last_asked=(), last_was=None)


@handler
def set_scene(turn: Turn, command: SetScene) -> None:
    turn.note(subject=command.stems)
