"""What one server will take on, and how it says no."""

from dataclasses import dataclass

from leastwise_prompts import say

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 25 * MEGABYTE
    browsers: int = 60
    turn_seconds: float = 60
    idle_seconds: float = 30 * 60  # after which a browser's seat may go to a newcomer
    guest_bytes: int = 200 * MEGABYTE  # of saved studies, for each guest


class RefusalError(Exception):
    """A request that is turned away whole, with an HTTP status and a sentence."""

    def __init__(self, status: int, reason: str, /, **facts: object) -> None:
        super().__init__(say(f"web.refusals.{reason}", **facts))
        self.status, self.reason = status, reason
