"""The one loop that every front end calls. It owns the history and the saved studies."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from leastwise.data.text import harmless, one_line
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.blocks import Block, Cues
from leastwise_assistant.commands import Command, Context, Tell
from leastwise_assistant.dialogue.answering import show_refit
from leastwise_assistant.dialogue.questions import ask_next
from leastwise_assistant.dialogue.suggestions import suggestions
from leastwise_assistant.dialogue.turn import Turn
from leastwise_assistant.history import History
from leastwise_assistant.library import manage_saved
from leastwise_assistant.llm.helper import Helper
from leastwise_assistant.saving import Store
from leastwise_assistant.study import Study
from leastwise_assistant.understand import understand
from leastwise_prompts import say


@dataclass(frozen=True)
class Reply:
    blocks: list[Block]
    study: Study
    context: Context
    suggestions: list[str]
    cues: Cues
    finished: bool = False


class Conversation:
    def __init__(self, store: Store | None = None, helper: Helper | None = None) -> None:
        self.store, self.helper = store or Store(), helper
        self.study, self.context = Study(), Context()
        self._history = History()
        self._saved: Study | None = None
        self._saving_fails = False

    def start(self, opening: Sequence[Command] = ()) -> Reply:
        notice = [self.helper.notice()] if self.helper else []
        return self.perform([*notice, *opening] if opening else [Tell("welcome"), *notice])

    def hear(self, text: str) -> Reply:
        return self._take_turn(text)

    def perform(self, wanted: Sequence[Command]) -> Reply:
        return self._take_turn(wanted)

    def _understand(self, text: str, study: Study, context: Context) -> Sequence[Command]:
        enforce("message_bytes", len(text.encode(errors="replace")))
        wanted = understand(harmless(text), study, context)
        match wanted:
            case [commands.Unsure() as unsure] if self.helper:
                return self.helper.interpret(unsure, study)
        return wanted

    def _take_turn(self, request: str | Sequence[Command]) -> Reply:
        """A request that fails changes nothing. Everything in one turn is one step to undo."""
        turn = Turn(self.study, replace(self.context, pending=None))
        wanted: list[Command] = []
        undo_point = turn.study
        try:
            wanted = list(self._understand(request, self.study, self.context) if isinstance(request, str) else request)
            for command in wanted:
                if isinstance(command, commands.Then):
                    wanted += self._understand(command.text, turn.study, turn.context)
                elif isinstance(command, commands.Undo):
                    self._history.record(undo_point, turn.study)
                    undo_point = self._undo(turn, command.forwards)
                elif isinstance(command, commands.Saved):
                    manage_saved(self.store, turn, command)
                    self._saved = turn.study if command.action == "open" else self._saved
                elif not isinstance(command, commands.Quit):
                    turn.do(command)
            self._follow_change(turn)
        except Exception as fault:
            turn = Turn(undo_point, replace(self.context, pending=None))
            turn.show("text", _apology(fault))
        self._history.record(undo_point, turn.study)
        self._save(turn)
        finished = any(isinstance(command, commands.Quit) for command in wanted)
        if finished:
            turn.say("goodbye_saved" if self.store.folder_key(turn.study) and not self._saving_fails else "goodbye")
        else:
            ask_next(turn)
        if not turn.blocks:
            turn.say("listening")
        self.study, self.context = turn.study, turn.context
        return Reply(turn.blocks, turn.study, turn.context, suggestions(turn), turn.cues, finished)

    def _follow_change(self, turn: Turn) -> None:
        """Once the fit has been seen, every change to the data says what became of it."""
        before, after = self.study, turn.study
        changed = [s.column for s in before.columns] != [s.column for s in after.columns] or before.model != after.model
        shown = any(block.kind in ("fit", "estimates", "comparison") for block in turn.blocks)
        if changed and not shown and after.size and after.has_roles and not turn.context.entering:
            show_refit(turn)
        if before.unnamed and not after.unnamed and after.size > 2 and not shown and after.analysis_if_any():
            turn.do(commands.Show("fit"))
        if changed:
            turn.note(quiz_item=None, guess_error=None)

    def _undo(self, turn: Turn, forwards: bool) -> Study:
        verb = "redo" if forwards else "undo"
        if turn.context.begun_rows and not forwards:
            turn.note(begun_rows=())
            turn.say("undo.begun")
        elif restored := (self._history.redo if forwards else self._history.undo)(turn.study):
            entering = turn.context.entering if restored.key == turn.study.key else not restored.analysis_if_any()
            turn.study, turn.context = restored, Context(entering=entering)
            turn.say(f"{verb}.{'done' if restored.size and restored.has_roles else 'done_empty'}", n=restored.size)
        else:
            turn.say(f"{verb}.nothing")
        return turn.study

    def _save(self, turn: Turn) -> None:
        """Before the reply is shown, so that whatever was acknowledged is on disk."""
        study = turn.study
        if study is self._saved or (
            not study.size and not self.store.folder_key(study) and study.unnamed[:1] == ("x",)
        ):
            return
        try:
            forked = self.store.save(study)
        except OSError as error:
            if not self._saving_fails or study != self.study:
                turn.say("saving.failed", why=error.strerror or type(error).__name__, folder=self.store.folder)
            self._saving_fails = True
            return
        if forked or self._saving_fails:
            turn.say("saving.forked" if forked else "saving.recovered")
        self._saved, self._saving_fails = study, False


def _apology(fault: Exception) -> str:
    if isinstance(fault, LeastwiseError):
        return fault.message("chat")
    if isinstance(fault, OSError):
        return say("errors.cause.cannot_open", path=one_line(str(fault.filename), 200), why=fault.strerror)
    # A fault of ours must not cost the person their place in the conversation.
    logging.getLogger(__name__).debug("a turn failed", exc_info=fault)
    return say("errors.cause.unexpected", kind=type(fault).__name__)
