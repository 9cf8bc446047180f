"""How far one piece of work has got, for a front end to show from another thread, and the wish to stop it."""

import time
from dataclasses import dataclass, field

from leastwise.progress import Stage, Stopped
from leastwise_prompts import say


@dataclass
class Pace:
    stage: Stage | None = None
    share: float = 0
    is_unwanted: bool = False
    started: float = field(default_factory=time.monotonic)

    def hear(self, stage: Stage, share: float) -> None:
        if self.is_unwanted:
            raise Stopped
        self.stage, self.share = stage, share

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def text(self) -> str:
        return say(f"dialogue.progress.{self.stage or 'working'}", share=self.share, seconds=self.seconds)
