"""One browser's conversation, with all that a reload must bring back."""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from leastwise.progress import Stopped
from leastwise_assistant.commands import Load, Saved
from leastwise_assistant.commands.reports import Receive
from leastwise_assistant.conversation import Conversation, Reply
from leastwise_assistant.files import FileName
from leastwise_assistant.llm.helper import Helper
from leastwise_assistant.pace import Pace
from leastwise_assistant.saving import Store
from leastwise_assistant.study import Study
from leastwise_assistant.view import View, view_of
from leastwise_assistant.web.gestures import Gesture, OnRows, Wish
from leastwise_assistant.web.guessing import Game
from leastwise_assistant.web.limits import RefusalError
from leastwise_assistant.web.presenting import Json, blocks_json, side_json
from leastwise_assistant.web.tray import File, Tray
from leastwise_assistant.web.turns import Turns
from leastwise_prompts import say

_MOST_EXCHANGES = 200
_MOST_DOWNLOADS = 5
_GRACE_SECONDS = 1  # that a turn is given to notice that its time is up

_numbers = itertools.count(1)  # never repeated, so that a page cannot take a new seat's exchange for one it has


@dataclass(frozen=True)
class Shown:
    """Where the page stands. A turn's thread replaces it whole, so that a request never sees half of a change."""

    view: View
    game: Game | None
    side: Json
    layout: int = 0  # changes whenever a row's number may have come to mean another row
    exchanges: list[Json] = field(default_factory=list)

    def since(self, after: int) -> Json:
        return {
            "title": self.view.title,
            "suggestions": self.view.reply.suggestions,
            "side": self.side | {"layout": self.layout},
            "exchanges": [exchange for exchange in self.exchanges if exchange["number"] > after],
        }


class Seat:
    def __init__(self, store: Store, helper: Helper | None, turns: Turns, first: File | None, resume: bool) -> None:
        self.store, self.last_seen = store, time.monotonic()
        self.downloads: dict[int, File] = {}
        self._tray, self._turns = Tray(), turns
        self._conversation = Conversation(store, helper, files=self._tray)
        self._shown: Shown | None = None
        self._last_wish = Wish([], "")
        self._begin(partial(self._open, first, resume))

    @property
    def is_busy(self) -> bool:
        return not self._work.done()

    @property
    def progress(self) -> str | None:
        return self._pace.text() if self.is_busy else None

    @property
    def shown(self) -> Shown:
        if self._shown is None:
            raise RefusalError(409, "busy")
        return self._shown

    async def state(self, after: int) -> Json:
        """What a page lacks that has seen the exchanges up to this number, once the work in hand is done."""
        work, time_left = self._work, max(self._turns.most_seconds - self._pace.seconds, 0)
        await asyncio.wait([work], timeout=time_left + _GRACE_SECONDS)
        if not work.done():
            self.stop()
            raise RefusalError(504, "still_stopping", most=self._turns.most_seconds)
        return self.shown.since(after)

    async def act(self, gesture: Gesture, after: int) -> Json:
        shown = self._current(after)
        if isinstance(gesture, OnRows) and gesture.layout != shown.layout:
            raise RefusalError(409, "stale")
        keeps_layout = isinstance(gesture, OnRows) and gesture.keeps_layout
        return await self._grant(gesture.wish(shown.view, shown.game), after, keeps_layout)

    async def upload(self, file: File, after: int) -> Json:
        """A file that the last request lacked goes to that request, such as "predict for the values in new.csv"."""
        self._current(after)
        request = self._last_wish.request if self._tray.missed == file.name else [Receive(FileName(file.name))]
        self._tray.receive(file)
        return await self._grant(Wish(request, say("web.said.upload", name=file.name)), after)

    def stop(self) -> None:
        self._pace.is_unwanted = True
        if helper := self._conversation.helper:
            helper.cancel()

    def _current(self, after: int) -> Shown:
        """A "yes" or a click must answer what the person saw, and another tab may have moved on since."""
        if self.is_busy:
            raise RefusalError(409, "busy")
        if after != self.shown.exchanges[-1]["number"]:
            raise RefusalError(409, "stale")
        return self.shown

    async def _grant(self, wish: Wish, after: int, keeps_layout: bool = False) -> Json:
        self._last_wish, self._tray.missed = wish, None
        self._begin(partial(self._answer, wish), wish.said, keeps_layout)
        return await self.state(after)

    def _answer(self, wish: Wish) -> Reply:
        if isinstance(wish.request, str):
            return self._conversation.hear(wish.request)
        return self._conversation.perform(wish.request)

    def _open(self, first: File | None, resume: bool) -> Reply:
        if first:
            self._tray.receive(first)
            return self._conversation.start([Load(FileName(first.name))])
        return self._conversation.start([Saved("open")] if resume else [])

    def _begin(self, turn: Callable[[], Reply], said: str = "", keeps_layout: bool = False) -> None:
        self._pace = Pace()
        self._work = asyncio.create_task(self._turns.take(partial(self._take_turn, turn, said, keeps_layout)))

    def _take_turn(self, turn: Callable[[], Reply], said: str, keeps_layout: bool) -> None:
        before, last = self._conversation.study, self._shown
        with self._turns.running(self._pace):
            reply = turn()
        if reply.study != before:
            self._tray.missed = None  # part of the request was carried out, and must not be again
        is_overdue = self._turns.is_overdue(self._pace)
        exchange = {
            "number": next(_numbers),
            "said": said,
            "blocks": blocks_json(reply, self._turns.most_seconds if is_overdue else None),
            "downloads": [self._keep(file) for file in self._tray.collect()],
            "pane": reply.cues.pane,
            "lists_studies": reply.cues.list_studies,
        }
        game = Game(reply.cues.guess) if reply.cues.guess else None
        if last and not game and reply.study == before and _is_still_guessing(reply):
            game = last.game
        # After a stop, the plots get time of their own.
        view, side = self._draw(reply, game, Pace() if is_overdue or self._pace.is_unwanted else self._pace)
        layout, earlier = (last.layout, last.exchanges) if last else (0, [])
        if not keeps_layout and _has_moved(before, reply.study):
            layout += 1
        self._shown = Shown(view, game, side, layout, [*earlier, exchange][-_MOST_EXCHANGES:])

    def _draw(self, reply: Reply, game: Game | None, pace: Pace) -> tuple[View, Json]:
        """The turn stands by now, so a stop or a fault of ours costs only the plots."""
        try:
            with self._turns.running(pace):
                view = view_of(reply, self._conversation, self._shown.view if self._shown else None)
                return view, side_json(view, game)
        except Stopped:
            pass
        except Exception:
            logging.getLogger(__name__).exception("a plot could not be drawn")
        view = View(reply, reply.study.title, [])
        return view, side_json(view, None)

    def _keep(self, file: File) -> Json:
        number = next(_numbers)
        self.downloads = dict([*self.downloads.items(), (number, file)][-_MOST_DOWNLOADS:])
        return {"number": number, "name": file.name}


def _is_still_guessing(reply: Reply) -> bool:
    """The game hides the fit, so it ends with any answer that comes from the fit."""
    is_talk = all(block.kind in ("text", "question", "unanswered", "definition", "plot") for block in reply.blocks)
    return reply.context.guessing and is_talk and not reply.cues.pane


def _has_moved(before: Study, after: Study) -> bool:
    return before.key != after.key or before.columns != after.columns or before.chosen != after.chosen
