"""What the assistant asks: choices, confirmations, and the next thing that the study lacks."""

from dataclasses import replace
from string import ascii_lowercase

from leastwise.data.text import one_line
from leastwise.document.table import TextTable
from leastwise.render.amounts import Amounts
from leastwise.render.voice import model_name
from leastwise_assistant import commands
from leastwise_assistant.commands import Choose, Reading, Tell, Value
from leastwise_assistant.commands.figures import FindFigures
from leastwise_assistant.commands.terms import Among, UseFormula, UseRows
from leastwise_assistant.dialogue.practice import quiz_question, stop_an_impossible_quiz
from leastwise_assistant.dialogue.turn import Turn, handler
from leastwise_assistant.study import Asked
from leastwise_prompts import listing, lookup


@handler
def tell(turn: Turn, command: commands.Tell) -> None:
    turn.say(command.key, **command.facts)


@handler
def refuse(turn: Turn, command: commands.Refuse) -> None:
    raise command.problem


@handler
def choose(turn: Turn, command: commands.Choose) -> None:
    turn.note(pending=replace(command, readings=command.readings[: len(ascii_lowercase)]))


@handler
def confirm(turn: Turn, command: commands.Confirm) -> None:
    turn.note(pending=command)


@handler
def vouch(turn: Turn, command: commands.Vouch) -> None:
    turn.note(vouched=turn.context.vouched | command.stems)


@handler
def unsure(turn: Turn, command: commands.Unsure) -> None:
    if command.nearest:
        turn.do(Choose(command.nearest, Tell("not_understood")))
    elif command.hint:
        names = [variable.label for variable in turn.study.variables]
        turn.do(commands.Unanswered((Tell(command.hint, {"names": names}),)))
    else:
        turn.say("not_a_pair" if turn.context.entering and not turn.study.unnamed else "lost")


def _named(turn: Turn, place: int, value: Value) -> str:
    series = turn.study.columns[place]
    return Amounts(replace(series.variable, kind=value.kind), series.known).named(value.amount, exact=True)


def _describe_asked(turn: Turn, asked: Asked) -> str:
    study = turn.study
    places = study.xs if asked.given == "x" else study.chosen[-1:] * len(asked.values)
    cells = [*zip(places, asked.values, strict=True), *((study.xs[order], value) for order, value in asked.held)]
    values = [study.amounts(place).named(value, exact=True) for place, value in cells]
    return turn.words(f"actions.given_{asked.given}", values=listing(values))


def _describe(turn: Turn, command: commands.Command) -> str:
    study = turn.study
    match command:
        case commands.Ask(questions):
            return listing([_describe_asked(turn, asked) for asked in questions[:4]])
        case commands.AddRows(rows):
            told = [", ".join(_named(turn, *cell) for cell in zip(study.chosen, row, strict=True)) for row in rows[:4]]
            return turn.words("actions.add", rows="; ".join([*told, "…"] if len(rows) > 4 else told))
        case commands.Change(row, values):
            return turn.words(
                "actions.change", row=row + 1, values=listing([_named(turn, *cell) for cell in values.items()])
            )
        case commands.Remove((row,)) if 0 <= row < study.size:
            return turn.words("actions.remove_one", row=row + 1, values=turn.describe_row(row))
        case commands.Remove(rows):
            return turn.words("actions.remove", rows=[row + 1 for row in rows])
        case commands.ShowWithout(row):
            return turn.words("actions.without", row=row + 1)
        case commands.UseModel(model):
            return turn.words("actions.model", model=model_name(model))
        case commands.Show(view):
            return turn.words(f"actions.show.{view}")
        case commands.Define(term):
            return turn.words("actions.define", term=lookup(f"glossary.{term}.name"))
        case commands.New(str(example)):
            return str(lookup(f"examples.{example}.title"))
        case commands.SetLimit(place, side, value) if value is not None:
            return turn.words(f"actions.limit_{side}", value=study.amounts(place).named(value, exact=True))
        case commands.SetConfidence(level):
            return turn.words("actions.confidence", level=float(level / 100 if level > 1 else level))
        case commands.UseColumns(xs, int(y)) if xs:
            names = [study.variable(place).label for place in xs]
            return turn.words("actions.columns", target=study.variable(y).label, names=names)
        case UseRows(str(where)):
            return turn.words("actions.rows", where=one_line(where))
        case UseFormula(formula):
            return turn.words("actions.formula", formula=one_line(formula))
        case commands.Export(file):
            return turn.words("actions.export", path=one_line(file.text))
        case commands.Undo(forwards):
            return turn.words("actions.redo" if forwards else "actions.undo")
        case commands.Name(_, name):
            return turn.words("actions.name", name=name)
        case FindFigures(requests) if requests:
            names = [lookup(f"figures.{request.figure}.name") for request in requests]
            return turn.words("actions.figures", names=list(dict.fromkeys(names)))
        case Among(reading, where):
            return turn.words("actions.among", action=describe(turn, reading), where=one_line(where))
        case commands.Suppose(reading, model, rows) if model or rows:
            action = describe(turn, reading)
            action = turn.words("actions.under", action=action, model=model_name(model)) if model else action
            return turn.words("actions.omitting", action=action, rows=[row + 1 for row in rows]) if rows else action
        case commands.Wrapper(reading):
            return describe(turn, reading)
        case commands.Tell() | commands.Unanswered() | commands.Vouch():
            return ""
    return turn.words(f"actions.plain.{type(command).__name__}", **vars(command))


def describe(turn: Turn, reading: Reading) -> str:
    """What a reading would do, for the person to choose by."""
    own = [command for command in reading if not isinstance(command, commands.Part)] or reading
    return listing([text for command in own if (text := _describe(turn, command))])


def _column_choice(turn: Turn) -> Choose:
    study = turn.study
    places = [place for place in range(len(study.columns)) if place != study.y]
    if study.y is None:  # words can be predicted only as yes or no
        places = [place for place in places if len(study.variable(place).levels) in (0, 2)]
    places = places[: len(ascii_lowercase)]
    readings = [commands.UseColumns((), p) if study.y is None else commands.UseColumns((p,), study.y) for p in places]
    prompt = Tell("which_y") if study.y is None else Tell("which_x", {"name": study.variable(study.y).label})
    return Choose(tuple((reading,) for reading in readings), prompt, tuple(study.columns[p].name for p in places))


def ask_next(turn: Turn) -> None:
    """Ends the turn with whatever question is open. It follows from the state, so a digression needs no stack."""
    study = turn.study
    stop_an_impossible_quiz(turn)
    if turn.context.pending is None and not study.has_roles:
        turn.note(pending=_column_choice(turn))
    context = turn.context

    def ask(about: str, key: str, /, **facts: object) -> None:
        turn.show("question", turn.words(key, **facts), data={"about": about})

    match context.pending:
        case commands.Choose(readings, prompt, labels):
            options = [label if isinstance(label, str) else turn.words(label.key, **label.facts) for label in labels]
            options = options[: len(readings)] or [describe(turn, reading) for reading in readings]
            table = TextTable(
                ["", ""], [[f"{a})", text] for a, text in zip(ascii_lowercase, options, strict=False)], (0, 1)
            )
            turn.show(
                "question", turn.words(prompt.key, **prompt.facts), table, data={"about": "choice", "options": options}
            )
        case commands.Confirm(reading, prompt):
            names_the_action = prompt.key in ("confirm", "confirm_from_last", "confirm_despite")
            ask("confirm", prompt.key, action=describe(turn, reading) if names_the_action else "", **prompt.facts)
        case commands.AskCase(values, given):
            missing = [place for place in (study.xs if given == "x" else study.chosen[-1:]) if place not in values]
            ask("value", "ask.value", name=study.variable(missing[0]).name)
        case _ if context.homework.quiz:
            turn.show("question", quiz_question(turn), data={"about": "quiz"})
        case _ if begun := context.begun_rows:
            name, first = study.variable(study.chosen[len(begun)]).label, _named(turn, study.chosen[0], begun[0][0])
            ask(
                "pairs",
                "ask.rest" if len(begun[0]) == 1 else "ask.rest_of_many",
                name=name,
                first=first,
                count=len(begun[0]),
            )
        case _ if study.unnamed and not context.homework.known_in(study):
            role = study.unnamed[0]
            ask(f"{role}_name", f"ask.{role}_column" if study.size else f"ask.{role}_name")
        case _ if not study.unnamed and (context.entering or study.size < 2):
            ask("pairs", "ask.pairs" if not study.size else "ask.second_pair" if study.size == 1 else "ask.more_pairs")
