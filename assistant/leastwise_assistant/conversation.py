"""The one loop that every front end calls. It owns the history and the saved studies."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from leastwise.data.column import Column
from leastwise.data.text import harmless
from leastwise.limits import enforce
from leastwise.problems import LeastwiseError
from leastwise.progress import Stopped, advance, watching
from leastwise_assistant import commands
from leastwise_assistant.blocks import Block, Cues
from leastwise_assistant.commands import Command, Context, Tell
from leastwise_assistant.dialogue.answering import show_refit
from leastwise_assistant.dialogue.parts import answer_part, own_up_first, waits_for_an_answer
from leastwise_assistant.dialogue.questions import ask_next
from leastwise_assistant.dialogue.suggestions import suggestions
from leastwise_assistant.dialogue.turn import Turn
from leastwise_assistant.disk import Disk
from leastwise_assistant.files import Files
from leastwise_assistant.history import History, first_difference
from leastwise_assistant.library import by_title, context_of, manage_saved, undo_deletion
from leastwise_assistant.llm.helper import Helper
from leastwise_assistant.saving import Store
from leastwise_assistant.study import BegunRows, Study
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


_LONGEST_ECHOED = 200  # characters of a question that a follow-up can stand for


class Conversation:
    def __init__(
        self,
        store: Store | None = None,
        helper: Helper | None = None,
        study: Study | None = None,
        files: Files | None = None,
    ) -> None:
        self.store, self.helper, self.files = store or Store(), helper, files or Disk()
        self._history = History(study or Study())
        self.context = Context(entering=not self.study.analysis_if_any())
        self._unsaved: dict[str, tuple[Study, BegunRows]] = {}  # by key: those that could not be saved yet

    @property
    def study(self) -> Study:
        return self._history.present

    def start(self, opening: Sequence[Command] = ()) -> Reply:
        notice = [self.helper.notice()] if self.helper else []
        return self.perform([*notice, *opening] if opening else [Tell("welcome"), *notice])

    def hear(self, text: str) -> Reply:
        return self._take_turn(text)

    def perform(self, wanted: Sequence[Command]) -> Reply:
        return self._take_turn(wanted)

    def _understand(self, text: str, study: Study, context: Context) -> Sequence[Command]:
        enforce("message_bytes", len(text.encode(errors="replace")))
        wanted = by_title(self.store, text) or understand(harmless(text), study, context, self.files.holds)
        match wanted:
            case [commands.Unsure() as unsure] if self.helper:
                return self.helper.interpret(unsure, study)
        return wanted

    def _answer(self, turn: Turn, text: str, context: Context) -> None:
        wanted = self._understand(text, turn.study, context)
        deeds = commands.deeds(tuple(wanted))
        only_asks = deeds and all(isinstance(deed, commands.Question) for deed in deeds)
        turn.note(last_words=harmless(text) if only_asks and len(text) < _LONGEST_ECHOED else "")
        self._carry_out(turn, wanted)

    def _take_turn(self, request: str | Sequence[Command]) -> Reply:
        before, history = self.study, self._history.copy()
        # A removal can be corrected on the next turn only, while it is still the change that undo takes back.
        last_was = None if self.context.last_was == "removal" else self.context.last_was
        turn = Turn(before, replace(self.context, pending=None, last_was=last_was, last_words=""), self.files)
        try:
            if isinstance(request, str):
                self._answer(turn, request, self.context)
            else:
                self._carry_out(turn, request)
            self._follow_change(turn, before)
            # The last moment to stop, unless the study has just been deleted.
            if turn.study != before and not turn.study.is_blank:
                advance("writing", 0)
        except (Exception, Stopped) as fault:
            # A request that fails or is stopped changes nothing.
            self._history = history
            turn = Turn(self.study, replace(self.context, pending=None), self.files)
            turn.show("unanswered" if isinstance(fault, LeastwiseError) else "text", _apology(fault, self.files))
        # From here on the turn stands, so nothing may stop it.
        with watching(lambda stage, share: None):
            return self._conclude(turn, before)

    def _conclude(self, turn: Turn, before: Study) -> Reply:
        own_up_first(turn)
        self._history.record(turn.study)
        has_changed = turn.study != before or turn.context.begun_rows != self.context.begun_rows
        if has_changed:
            turn.note(just_deleted=())
        self._save(turn, has_changed)
        if turn.is_last:
            turn.say("goodbye_saved" if self.store.folder_name(turn.study) and not self._unsaved else "goodbye")
        else:
            ask_next(turn)
        if not turn.blocks:
            turn.say("listening")
        self.context = turn.context
        return Reply(turn.blocks, turn.study, turn.context, suggestions(turn), turn.cues, turn.is_last)

    def _carry_out(self, turn: Turn, wanted: Sequence[Command]) -> None:
        for place, command in enumerate(wanted):
            self._carry_out_one(turn, command)
            if waits_for_an_answer(turn, wanted[place + 1 :]):
                return

    def _carry_out_one(self, turn: Turn, command: Command) -> None:
        match command:
            case commands.Part():
                answer_part(turn, command, self._carry_out)
            case commands.Then(text):
                self._answer(turn, text, turn.context)
            case commands.Undo(forwards):
                self._undo(turn, forwards)
            case commands.Saved():
                manage_saved(self.store, turn, command)
            case commands.Quit():
                turn.is_last = True
            case commands.Question() | commands.Wrapper():
                turn.do(command)
                asked = [deed for deed in commands.deeds((command,)) if isinstance(deed, commands.Question)]
                turn.note(last_question=tuple(asked))
            case _:
                turn.do(command)

    def _follow_change(self, turn: Turn, before: Study) -> None:
        """Once the fit has been seen, every change to the data says what became of it."""
        after = turn.study
        changed = _fitted_to(before) != _fitted_to(after) or before.model != after.model
        if changed:
            turn.note(homework=turn.context.homework.after_edit(self.context.homework), guess_error=None)
        if turn.context.homework.quiz:
            return  # the fit would give away its answers
        shown = any(block.kind in ("fit", "estimates", "figures", "comparison") for block in turn.blocks)
        if changed and not shown and after.size and after.has_roles and not turn.context.entering:
            show_refit(turn)
        if before.unnamed and not after.unnamed and after.size > 2 and not shown and after.analysis_if_any():
            turn.do(commands.Show("fit"))

    def _undo(self, turn: Turn, forwards: bool) -> None:
        verb = "redo" if forwards else "undo"
        self._history.record(turn.study)
        if turn.context.just_deleted and not forwards:
            undo_deletion(self.store, turn)
        elif turn.context.begun_rows and not forwards:
            turn.note(begun_rows=())
            turn.say("undo.begun")
        elif restored := self._history.step(forwards):
            is_same = restored.key == turn.study.key
            context = Context(entering=turn.context.entering) if is_same else context_of(self.store, restored)
            left, turn.study, turn.context = turn.study, restored, context
            turn.show("text", f"{turn.words(f'{verb}.done')} {_what_changed(turn, left)}".strip())
        else:
            turn.say(f"{verb}.nothing")

    def _save(self, turn: Turn, has_changed: bool) -> None:
        """Before the reply is shown, so that whatever was acknowledged is on disk."""
        was_failing = bool(self._unsaved)
        if not turn.study.is_blank or turn.context.begun_rows or self.store.folder_name(turn.study):
            self._unsaved[turn.study.key] = turn.study, turn.context.begun_rows
        try:
            for study, begun_rows in list(self._unsaved.values()):
                if self.store.save(study, begun_rows):
                    turn.say("saving.forked")
                del self._unsaved[study.key]
        except OSError as error:
            if has_changed or turn.is_last or not was_failing:
                folder = self.files.mention(self.store.folder)
                turn.say("saving.failed", why=error.strerror or type(error).__name__, folder=folder)
        else:
            if was_failing:
                turn.say("saving.recovered")


def _fitted_to(study: Study) -> list[Column]:
    return [study.columns[place].column for place in study.chosen]


def _what_changed(turn: Turn, left: Study) -> str:
    study = turn.study
    if not (study.size and study.has_roles):
        return turn.words("undo.emptied", n=left.size) if left.size > 1 and not study.size else ""
    is_same_table = (study.key, study.chosen, len(study.columns)) == (left.key, left.chosen, len(left.columns))
    if not is_same_table or (row := first_difference(left, study)) is None:
        key = "confidence" if is_same_table and study.confidence != left.confidence else "undo.state"
        return turn.words(key, n=study.size, model=study, level=study.confidence)
    if study.size - left.size in (0, 1):
        return turn.words("undo.row", row=row + 1, values=turn.describe_row(row), n=study.size)
    return turn.words("undo.rows", before=left.size, n=study.size)


def _apology(fault: BaseException, files: Files) -> str:
    if isinstance(fault, Stopped):
        return say("dialogue.progress.stopped")
    if isinstance(fault, LeastwiseError):
        return fault.message("chat")
    if isinstance(fault, OSError):
        return say("errors.cause.cannot_open", path=files.mention(fault.filename), why=fault.strerror)
    # A fault of ours must not cost the person their place in the conversation.
    logging.getLogger(__name__).debug("a turn failed", exc_info=fault)
    return say("errors.cause.unexpected", kind=type(fault).__name__)
