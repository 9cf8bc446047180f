"""Asking the model, within a time limit and open to being cancelled."""

import asyncio
import threading
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from leastwise.data.text import one_line
from leastwise.document.parts import plain_text
from leastwise.problems import LeastwiseError
from leastwise.render.estimates import describe_estimates
from leastwise.render.prose import describe_fit
from leastwise.render.tables import coefficient_table, report_card
from leastwise.render.voice import voice_of
from leastwise.toolbox.answers import estimates_result
from leastwise_assistant.commands import Answered, Reading, Tell, Unsure
from leastwise_assistant.llm.connection import connect, settings_for
from leastwise_assistant.llm.prose import check_prose
from leastwise_assistant.llm.reading import Interpretation, InventedError, to_commands
from leastwise_assistant.study import Study
from leastwise_prompts import listing, say

if TYPE_CHECKING:
    from pydantic_ai.models import Model

Output = TypeVar("Output")

MOST_ROWS_SENT = 20
_LONGEST_ANSWER = 1500


class _CancelledError(Exception):
    pass


@dataclass
class Helper:
    name: str  # PROVIDER:MODEL
    url: str | None = None  # of a server that speaks OpenAI's protocol
    key: str | None = field(default=None, repr=False)  # for that server
    patience: float = 60
    _stop: threading.Event = field(default_factory=threading.Event)

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        # The HTTP client's connections belong to one loop, so every request uses the same.
        return asyncio.new_event_loop()

    @cached_property
    def model(self) -> "Model":
        return connect(self.name, self.url, self.key)

    def notice(self) -> Tell:
        # The host alone, since an address can hold a password.
        address = urlsplit(self.model.base_url or "").netloc.rpartition("@")[2] or self.model.system
        return Tell(
            "llm.notice", {"model": one_line(self.model.model_name), "address": address, "rows": MOST_ROWS_SENT}
        )

    def cancel(self) -> None:
        self._stop.set()

    def interpret(self, unsure: Unsure, study: Study) -> Reading:
        """The model's reading of the text; failing that, a word on why, and the offline layer's own reply."""
        self._stop.clear()
        try:
            return self._wait(self._consult(unsure, study)) or (unsure,)
        except InventedError:
            return (Tell("llm.withheld"), unsure)
        except (_CancelledError, KeyboardInterrupt):
            return (Tell("llm.cancelled"), unsure)
        except Exception as fault:
            return (Tell("llm.failed", {"why": _why(fault)}), unsure)

    def _wait(self, work: Coroutine[Any, Any, Output]) -> Output:
        task = self._loop.create_task(asyncio.wait_for(work, self.patience))
        try:
            while not task.done():
                if self._stop.is_set():
                    raise _CancelledError
                self._loop.run_until_complete(asyncio.wait([task], timeout=0.05))
            return task.result()
        finally:
            if task.cancel():
                with suppress(asyncio.CancelledError):
                    self._loop.run_until_complete(task)

    async def _consult(self, unsure: Unsure, study: Study) -> Reading:
        from pydantic_ai import Agent, NativeOutput

        text = unsure.text
        *xs, y = (study.variable(place).name for place in study.chosen)
        rows, settings = _rows(study), settings_for(self.model)
        numbered = "\n".join(f"{number}: {'; '.join(row)}" for number, row in enumerate(rows, 1))
        about = say("llm.study", x=listing(xs), y=y, rows=numbered)
        # Small local models manage a constrained reply, but not a tool call.
        shape = NativeOutput(Interpretation) if self.url or self.model.system == "ollama" else Interpretation
        reader = Agent(self.model, output_type=shape, instructions=f"{say('llm.interpret')}\n\n{about}", retries=1)
        found = (await reader.run(text, model_settings=settings)).output
        if found.action != "answer":
            return to_commands(found, text, study)
        results = _results(study)
        explainer = Agent(self.model, instructions=f"{say('llm.answer')}\n\n{about}\n\n{results}")
        answer = await explainer.run(text, model_settings=settings)
        if answer.response.finish_reason not in ("stop", None) or len(answer.output) > _LONGEST_ANSWER:
            return (Tell("llm.cut_off"), unsure)
        prose = one_line(answer.output, _LONGEST_ANSWER)
        check_prose(prose, [text, *xs, y, results], rows)
        return (Answered(prose),)


def _why(fault: Exception) -> str:
    """Only the kind of fault, since a server's own message can quote the key."""
    from pydantic_ai import ModelHTTPError, UnexpectedModelBehavior

    if isinstance(fault, ModelHTTPError):
        return say("llm.faults.status", status=fault.status_code)
    nonsense = isinstance(fault, UnexpectedModelBehavior | LeastwiseError)
    return say(f"llm.faults.{'slow' if isinstance(fault, TimeoutError) else 'nonsense' if nonsense else 'absent'}")


def _rows(study: Study) -> list[list[str]]:
    columns = [(study.amounts(place), study.columns[place]) for place in study.chosen]
    return [
        ["" if (v := series[row]) is None else a.cell(v) for a, series in columns]
        for row in range(min(study.size, MOST_ROWS_SENT))
    ]


def _results(study: Study) -> str:
    if not (analysis := study.analysis_if_any()):
        return ""
    # A finding that names rows quotes their cells, which may lie beyond the rows that the person agreed to send.
    told = [*map(plain_text, describe_fit(analysis)), coefficient_table(analysis).text(), report_card(analysis).text()]
    estimates = []
    with suppress(LeastwiseError):
        estimates = [estimate for asked in study.asked[-1:] for estimate in study.estimates(asked)]
    told += map(plain_text, describe_estimates(analysis, estimates, voice_of(analysis.fit)))
    return "\n".join([*told, *(f.message for f in estimates_result(analysis, estimates).findings if not f.rows)])
