"""What comes of one way to read a clause: its frame, and what the gate found unused."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from leastwise_assistant.commands import (
    Reading,
    deeds,
)
from leastwise_assistant.understand.frames.frame import Frame, Modifier
from leastwise_assistant.understand.gate.accounting import Unused, owned_up, unused
from leastwise_assistant.understand.spans.clause import Clause


@dataclass(frozen=True)
class Outcome:
    clause: Clause
    frame: Frame
    left: Sequence[Unused] = field(default_factory=list)
    is_sure: bool = True  # whether it is known what was asked, even if that cannot be done
    nearest: Reading = ()  # if it is not, what the likeliest frame would do
    modifiers: Sequence[Modifier] = ()

    @property
    def reading(self) -> Reading:
        return owned_up(self.clause, self.frame.reading, self.left) if self.is_sure else self.frame.reading

    @property
    def whole_frame(self) -> Frame:
        """With its modifiers' claims too."""
        claims = (*self.frame.claimed, *(span for modifier in self.modifiers for span in modifier.claimed))
        return Frame(self.frame.reading, claims)

    @property
    def is_withheld(self) -> bool:
        return bool(deeds(self.frame.reading)) and any(item.is_asked_for for item in self.left)

    @property
    def doubt(self) -> tuple[int, bool]:
        """A frame that says what it lacks has still understood more than a guess has."""
        return len(self.left) + (0 if self.is_sure else 1), not self.is_sure

    @property
    def shortfall(self) -> tuple[int, bool]:
        return len(self.left), not (self.is_sure and deeds(self.frame.reading))


def gated(clause: Clause, frame: Frame) -> Outcome:
    left = unused(clause, frame)
    if deeds(frame.reading):
        return Outcome(clause, frame, left)
    # Where a frame does nothing, it says why itself, unless something was asked for by a name that it cannot take.
    declined = [item for item in left if item.is_asked_for]
    return Outcome(clause, Frame(()), declined) if declined else Outcome(clause, frame, left, is_sure=not left)
