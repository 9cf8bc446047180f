"""Where each plain word stands in what the person typed, so that they can be quoted in their own spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from leastwise_assistant.understand.text.words import KEYBOARD_FORMS, WORD


@dataclass(frozen=True, eq=False)
class Wording:
    typed: str
    words: Sequence[str]  # in lower case, respelt, and with shorthand and spoken dates written out

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        """Each word's characters. Words that were rewritten share those of all that they replaced."""
        typed = list(WORD.finditer(self.typed.translate(KEYBOARD_FORMS)))
        matcher = SequenceMatcher(None, [found[0].lower() for found in typed], self.words, autojunk=False)
        offsets: list[tuple[int, int]] = []
        for _, first, after, start, stop in matcher.get_opcodes():
            originals = [found.span() for found in typed[first:after]]
            if len(originals) == stop - start:
                offsets += originals
            else:
                end = originals[-1][1] if originals else offsets[-1][1] if offsets else 0
                offsets += [(originals[0][0] if originals else end, end)] * (stop - start)
        return offsets

    def quote(self, start: int, stop: int) -> str:
        """The typed text of these words, with the mark that closes a quotation in them."""
        first, end = self.characters(start, stop)
        marks = self.typed.translate(KEYBOARD_FORMS)
        is_open = marks.count('"', first, end) % 2 and marks.startswith('"', end)
        return self.typed[first : end + 1 if is_open else end].strip()

    def characters(self, start: int, stop: int) -> tuple[int, int]:
        return self.offsets[start][0], self.offsets[stop - 1][1]

    def words_within(self, first: int, end: int) -> range:
        """The words that stand between two characters."""
        inside = [place for place, (start, stop) in enumerate(self.offsets) if start < end and stop > first]
        return range(inside[0], inside[-1] + 1) if inside else range(0)
