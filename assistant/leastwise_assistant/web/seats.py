"""Which browser has which conversation, and where its studies are kept."""

import hashlib
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from leastwise_assistant.llm.helper import Helper
from leastwise_assistant.saving import KEPT_FOR, Store
from leastwise_assistant.web.guard import Role
from leastwise_assistant.web.limits import MEGABYTE, Limits, RefusalError
from leastwise_assistant.web.seat import Seat
from leastwise_assistant.web.tray import File
from leastwise_assistant.web.turns import Turns

_KEY_LENGTH = 32


@dataclass(frozen=True)
class Setup:
    first_file: File | None = None  # everyone's starting point
    resume: bool = False  # for the owner
    owners_helper: Callable[[], Helper | None] = lambda: None
    limits: Limits = field(default_factory=Limits)


class Seats:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.limits = setup, setup.limits
        self._turns = Turns(self.limits.turn_seconds)
        self._seats: dict[tuple[Role, str], Seat] = {}
        self._displaced: set[tuple[Role, str]] = set()
        self._guests_folder = Store().folder.with_name("guests")
        self._erase_expired()

    def seat_of(self, role: Role, key: str) -> Seat:
        """`key` is a random secret that the browser made for itself."""
        if len(key) != _KEY_LENGTH:
            raise RefusalError(400, "malformed")
        if (role, key) not in self._seats:
            self._make_room(role)
            self._seats[role, key] = self._new_seat(role, key)
        seat = self._seats[role, key]
        seat.last_seen = time.monotonic()
        return seat

    def check_space(self, role: Role, key: str) -> None:
        """Before a guest brings in more data."""
        if role == "guest" and sum(size for size, _ in _files_in(self._home_of(key))) > self.limits.guest_bytes:
            raise RefusalError(507, "no_space", most=self.limits.guest_bytes // MEGABYTE)

    def _new_seat(self, role: Role, key: str) -> Seat:
        setup, is_back = self.setup, (role, key) in self._displaced
        self._displaced.discard((role, key))
        first_file = None if is_back else setup.first_file
        if role == "owner":
            return Seat(Store(), setup.owners_helper(), self._turns, first_file, setup.resume or is_back)
        self._guests_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Seat(Store(self._home_of(key)), None, self._turns, first_file, is_back)

    def _make_room(self, role: Role) -> None:
        """The owner's browsers are counted apart, so that guests cannot crowd them out."""
        peers = {name: seat for name, seat in self._seats.items() if name[0] == role}
        if len(peers) < self.limits.browsers:
            return
        name, idlest = min(peers.items(), key=lambda entry: entry[1].last_seen)
        if idlest.is_busy or time.monotonic() - idlest.last_seen < self.limits.idle_seconds:
            raise RefusalError(503, "full", most=self.limits.browsers)
        del self._seats[name]
        self._displaced.add(name)

    def _home_of(self, key: str) -> Path:
        return self._guests_folder / hashlib.sha256(key.encode()).hexdigest()[:_KEY_LENGTH]

    def _erase_expired(self) -> None:
        for home in self._guests_folder.glob("*"):
            if all(time.time() - changed > KEPT_FOR.total_seconds() for _, changed in _files_in(home)):
                shutil.rmtree(home, ignore_errors=True)


def _files_in(folder: Path) -> list[tuple[int, float]]:
    """The size of each, and when it was last changed."""
    found = []
    for path in folder.rglob("*"):
        # A save may be replacing it at this moment.
        with suppress(FileNotFoundError):
            status = path.stat()
            found.append((status.st_size, status.st_mtime))
    return found
