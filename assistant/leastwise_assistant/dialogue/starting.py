"""Starting a study: empty, from an example, or from a word problem."""

from leastwise.data.reader import read_values
from leastwise_assistant import commands
from leastwise_assistant.commands import Context, Tell
from leastwise_assistant.dialogue.editing import rows_table
from leastwise_assistant.dialogue.questions import describe
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Study
from leastwise_prompts import lookup


@handler
def new(turn: Turn, command: commands.New) -> None:
    had_rows = bool(turn.study.size)
    turn.study, turn.context = Study(), Context()
    if command.example is None:
        turn.say("new_after_old" if had_rows else "new")
        return
    example = lookup(f"examples.{command.example}")
    columns = tuple(read_values(example[f"{role}_name"], example[role]).usable() for role in "xy")
    turn.study = Study(columns, unnamed=(), title=example["title"])
    turn.show("text", example["story"])
    turn.do(commands.Show("fit"))
    turn.say("try_asking", question=example["questions"][0])


@handler
def story(turn: Turn, command: commands.Story) -> None:
    """Shows what was found, and leaves the study alone until the person says yes."""
    study = turn.study
    fresh = bool(study.size or study.unnamed)
    naming = [commands.Name(place, name) for place, name in enumerate(command.names)] if fresh else []
    starting = [commands.New()] if fresh and not study.is_blank else []
    trial = Turn(Study() if fresh else study, Context(), turn.files)
    trial.do(*naming, adding := commands.AddRows(command.rows))
    asking = [commands.Ask(command.questions)] if command.questions else []
    found = [turn.words("story.question", question=describe(trial, (commands.Ask((q,)),))) for q in command.questions]
    if command.unused:
        found.append(turn.words("story.unused", numbers=command.unused))
    turn.show(
        "table", turn.words("story.found"), rows_table(trial.study, range(trial.study.size), abridge=False), *found
    )
    answering = command.then or (commands.Show("fit"), *asking)
    turn.do(commands.Confirm((*starting, *naming, adding, *answering), Tell("story.confirm")))
