"""Cells held as stretches of one UTF-8 buffer, so that a million of them cost no million strings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from leastwise.data.column import Integers, Mask, chunks
from leastwise.data.numbers import Stored
from leastwise.limits import enforce

Rows = list[list[str]]

_STORED = "\x02"  # in the buffer, this starts a `Stored` cell
_LONGEST_SHAPE = 64  # bytes; a longer cell is compared whole
_FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(9)], dtype="<u8")
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_INT64_DIGITS = 18


class Groups(NamedTuple):
    codes: Integers  # each cell's group
    firsts: Integers  # each group's first cell

    @classmethod
    def of(cls, keys: Integers) -> Self:
        distinct = _distinct(np.concatenate([keys[:0], *(_distinct(keys[rows]) for rows in chunks(len(keys)))]))
        codes = np.zeros(len(keys), dtype=np.min_scalar_type(len(distinct)))
        firsts = np.full(len(distinct), len(keys))
        for rows in chunks(len(keys)):
            codes[rows] = found = np.searchsorted(distinct, keys[rows])
            np.minimum.at(firsts, found, np.arange(rows.start, rows.start + len(found)))
        return cls(codes, firsts)

    def members(self) -> list[Integers]:
        """The cells of each group, in order."""
        ends = np.cumsum(np.bincount(self.codes))
        return np.split(np.argsort(self.codes, kind="stable"), ends[:-1]) if len(ends) else []


def _distinct(keys: Integers) -> Integers:
    """In order. Sorting is several times quicker here than np.unique."""
    ordered = np.sort(keys)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


@dataclass(frozen=True, eq=False)
class Texts:
    buffer: bytearray
    starts: Integers
    lengths: Integers

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, place: int) -> str:
        text = self.raw(place).decode(errors="replace")
        return Stored(text[1:]) if text.startswith(_STORED) else text.strip()

    def raw(self, place: int) -> bytearray:
        start = int(self.starts[place])
        return self.buffer[start : start + int(self.lengths[place])]

    def take(self, places: Integers | Mask | slice) -> "Texts":
        return Texts(self.buffer, self.starts[places], self.lengths[places])

    def start_with(self, character: str) -> Mask:
        firsts = np.frombuffer(self.buffer, dtype=np.uint8).take(self.starts)
        return np.asarray((firsts == ord(character)) & (self.lengths > 0))

    def digit_offsets(self, place: int) -> list[int]:
        """Where a cell's digits are. Every cell of its shape has them there too."""
        return [offset for offset, byte in enumerate(self.raw(place)) if ord("0") <= byte <= ord("9")]

    def integers(self, offsets: Sequence[int]) -> Integers:
        """For each cell, the number that the digits at these offsets spell."""
        if len(offsets) > _INT64_DIGITS:
            high, low = self.integers(offsets[:-_INT64_DIGITS]), self.integers(offsets[-_INT64_DIGITS:])
            return high.astype(object) * 10**_INT64_DIGITS + low if high.any() else low
        content, numbers = np.frombuffer(self.buffer, dtype=np.uint8), np.zeros(len(self), dtype=np.int64)
        for rows in chunks(len(self)):
            starts, part = self.starts[rows].astype(np.intp), numbers[rows]
            for offset in offsets:
                part *= 10
                part += content[offset:].take(starts) - ord("0")
        return numbers

    def by_text(self) -> Groups:
        return Groups.of(self._keys(digits_alike=False))

    def by_shape(self) -> Groups:
        """Cells have one shape if they differ only in which digits they hold, as $1,250 and $9,075 do."""
        return Groups.of(self._keys(digits_alike=True))

    def _keys(self, digits_alike: bool) -> Integers:
        """A 64-bit hash of each cell, taken eight bytes at a time."""
        eights: Integers = np.ndarray(len(self.buffer) - 7, dtype="<u8", buffer=self.buffer, strides=1)
        keys = np.zeros(len(self), dtype=np.uint64)
        longest = min(int(self.lengths.max(initial=0)), _LONGEST_SHAPE)
        for rows in chunks(len(self)):
            starts, lengths, part = self.starts[rows].astype(np.intp), self.lengths[rows], keys[rows]
            for offset in range(0, longest, 8):
                eight = eights[offset:][starts] & _FIRST_BYTES.take(lengths - offset, mode="clip")
                if digits_alike:
                    past_zero = eight.view(np.uint8) - ord("0")
                    eight = (past_zero * (past_zero > 9)).view(np.uint64)
                part *= _MIXER
                part ^= part >> 29
                part *= _MIXER
                part ^= eight
        is_long = self.lengths > _LONGEST_SHAPE
        spans = zip(self.starts[is_long].tolist(), self.lengths[is_long].tolist(), strict=True)
        keys[is_long] = [hash(bytes(self.buffer[start : start + length])) % 2**64 for start, length in spans]
        return keys


class Block(NamedTuple):
    """Some whole rows, cut into cells."""

    content: bytes
    starts: Integers
    lengths: Integers
    widths: Integers  # how many cells each row has

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> Self:
        widths = np.fromiter(map(len, rows), dtype=np.int32, count=len(rows))
        cells = list(chain.from_iterable(rows))
        if Stored in set(map(type, cells)):
            cells = [_STORED + cell if isinstance(cell, Stored) else cell for cell in cells]
        content = "".join(cells).encode(errors="replace")
        encoded = cells if content.isascii() else [cell.encode(errors="replace") for cell in cells]
        lengths = np.fromiter(map(len, encoded), dtype=np.int32, count=len(cells))
        return cls(content, np.cumsum(lengths) - lengths, lengths, widths)


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Texts  # row after row
    row_starts: Integers  # each row's first cell, and then the count of cells

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> Self:
        return cls.joined([Block.of(rows)])

    @classmethod
    def joined(cls, blocks: Iterable[Block]) -> Self:
        buffer, count = bytearray(), 0
        starts, lengths, widths = ([np.zeros(size, dtype=np.int32)] for size in (0, 0, 1))
        for block in blocks:
            enforce("cells", count := count + len(block.starts))
            starts.append((block.starts + len(buffer)).astype(np.int32))
            lengths.append(block.lengths.astype(np.int32))
            widths.append(block.widths.astype(np.int32))
            buffer += block.content
            enforce("file_bytes", len(buffer))
        buffer += bytes(_LONGEST_SHAPE + 8)  # so that hashing the last cell stays inside the buffer
        cells = Texts(buffer, np.concatenate(starts), np.concatenate(lengths))
        return cls(cells, np.cumsum(np.concatenate(widths), dtype=np.int32))

    def __len__(self) -> int:
        return len(self.row_starts) - 1

    @cached_property
    def widths(self) -> Integers:
        return np.diff(self.row_starts)

    def row(self, place: int, most: int | None = None) -> list[str]:
        cells = range(self.row_starts[place], self.row_starts[place + 1])
        return [self.cells[cell] for cell in cells[:most]]

    def part(self, start: int, stop: int) -> "Grid":
        return Grid(self.cells, self.row_starts[start : stop + 1])

    def column(self, place: int) -> Texts:
        """With an empty cell for each row that is too short."""
        cells = self.row_starts[:-1] + place
        lengths = np.where(self.widths > place, self.cells.lengths.take(cells, mode="clip"), 0)
        return Texts(self.cells.buffer, self.cells.starts.take(cells, mode="clip"), lengths)
