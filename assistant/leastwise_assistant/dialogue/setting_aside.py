"""Leaving a row out of the fit, and putting it back. It stays in the table, and in the plots."""

from dataclasses import replace

from leastwise.formula.rows_aside import joined_filter, split_filter
from leastwise_assistant.commands.setting_aside import SetAside
from leastwise_assistant.dialogue.answering import show_refit
from leastwise_assistant.dialogue.editing import check_row
from leastwise_assistant.dialogue.turn import Turn, handler


@handler
def set_aside(turn: Turn, command: SetAside) -> None:
    study, row = turn.study, command.row
    check_row(study, row)
    rest, aside = split_filter(study.where, study.variables)
    facts = {"row": row + 1, "values": turn.describe_row(row)}
    if not command.is_out and row not in aside:
        turn.say("aside.filtered" if rest else "aside.in_use", where=rest, **facts)
        return
    rows = aside | {row} if command.is_out else aside - {row}
    turn.study = replace(study, where=joined_filter(rest, rows, study.variables))
    turn.say("aside.left_out" if command.is_out else "aside.put_back", **facts)
    if turn.study.has_roles:
        show_refit(turn)
