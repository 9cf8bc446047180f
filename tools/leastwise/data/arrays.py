"""A program's list, array or data-frame column. Each float means its shortest decimal, as it prints."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from leastwise.data.cells import Cells, Formats
from leastwise.data.column import SAFE_INTEGER, Column, Floats, magnitude
from leastwise.data.column_reader import ColumnReader
from leastwise.data.grid import Block, Grid
from leastwise.data.numbers import spell
from leastwise.data.packed_times import could_be_times
from leastwise.data.table import Series, Unusable
from leastwise.data.variable import Variable
from leastwise.limits import enforce
from leastwise.progress import advance

_EXACT_DIGITS = 15  # every decimal of so many digits has a float of its own
_BLOCK = 100_000


def read_array(name: str, values: Iterable[object], formats: Formats) -> Series | Unusable:
    items = _as_array(values)
    enforce("rows", len(items))
    if isinstance(items, np.ndarray) and len(items):
        series = _of_numbers(name, items)
        if series is not None and not could_be_times(series):
            return series
        formats = replace(formats, decimal=".")
    grid = Grid.joined(_blocks(items))
    return ColumnReader(Cells.of(grid.cells, name)).read(formats)


def _as_array(values: Iterable[object]) -> np.ndarray | list[object]:
    """An array if that loses nothing, as it would by turning whole numbers with gaps into floats."""
    if hasattr(values, "__array__") and not hasattr(values, "fill_value"):
        array = np.asarray(values)
        is_float = array.dtype.kind == "f" and "float" in str(getattr(values, "dtype", "")).lower()
        if array.ndim == 1 and (is_float or array.dtype.kind in "iuM"):
            return array
    items = list(values)
    if (types := set(map(type, items))) <= {int, float}:
        array = np.array(items)
        if array.dtype.kind == "i" or types == {float} or (np.abs(array) < 10**_EXACT_DIGITS).all():
            return array
    return items


def _of_numbers(name: str, array: np.ndarray) -> Series | None:
    """Whole numbers and short decimals need not be written out."""
    if array.dtype.kind in "iu" and magnitude(array) < SAFE_INTEGER:
        return Series(Variable(name), Column(array.astype(np.int64)), np.ones(len(array), dtype=bool))
    if array.dtype != np.float64 or not (present := ~np.isnan(array)).any():
        return None
    floats = np.where(present, array, 0)
    largest = np.abs(floats).max()
    for places in range(_EXACT_DIGITS + 1):
        if largest >= 10.0 ** (_EXACT_DIGITS - places):
            break
        if _has_places(floats[:100], places) and _has_places(floats, places):
            column = Column(np.rint(floats * 10.0**places).astype(np.int64), Fraction(1, 10**places))
            return Series(Variable(name), column, present)
    return None


def _has_places(floats: Floats, places: int) -> bool:
    return bool((np.rint(floats * 10.0**places) / 10.0**places == floats).all())


def _blocks(items: np.ndarray | list[object]) -> Iterable[Block]:
    for start in range(0, len(items), _BLOCK):
        advance("reading", start / len(items))
        part = items[start : start + _BLOCK]
        if isinstance(part, list):
            yield Block.of([[_cell(value) for value in part]])
        elif part.dtype == np.float64:
            # A whole number that is held as a float, for the sake of a gap, may still be a date such as 20240131.
            yield Block.of([[repr(value).removesuffix(".0") for value in part.tolist()]])
        else:
            yield Block.of([part.astype(str).tolist() if part.dtype.kind == "M" else list(map(_cell, part))])


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else spell(value)
