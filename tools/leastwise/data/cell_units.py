"""What the signs and letters around a column's numbers mean: one unit, a scale, or a slip."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from statistics import median

from leastwise.data.numbers import Written
from leastwise.data.sorts import ORDINALS, is_flag
from leastwise.data.units import find_unit, scale_word
from leastwise.data.variable import Variable
from leastwise.problems import LeastwiseError

_LETTER_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_PREFIXES = {
    "f": -5,
    "p": -4,
    "n": -3,
    "u": -2,
    "µ": -2,
    "μ": -2,
    "m": -1,
    "": 0,
    "k": 1,
    "K": 1,
    "M": 2,
    "G": 3,
    "T": 4,
}
_SAME_SCALE = 20  # cells this many times the size of the others are in another unit


@dataclass(frozen=True)
class Suffixes:
    variable: Variable  # with the cells' unit, if its name had none
    scales: Mapping[str, Fraction | int]  # what each suffix multiplies by; a cell with any other suffix is a slip
    flags: set[str]  # the suffixes that only remark on a value


def _size(numbers: list[Written]) -> float:
    return float(median(abs(number.value()) for number in numbers[:200]))


def read_suffixes(name: str, numbers: Collection[Written]) -> Suffixes:
    variable, groups = Variable(name), dict[str, list[Written]]()
    for number in numbers:
        groups.setdefault(number.suffix, []).append(number)
    if _are_prefixes(name, groups):
        return Suffixes(variable, {suffix: Fraction(1000) ** _PREFIXES[suffix] for suffix in groups}, set())
    bare = groups.pop("", [])
    is_usual = {suffix: len(group) > len(bare) for suffix, group in groups.items()}
    units = {number.currency for number in numbers} - {""}
    scales = {"": 1}
    # Alone, M may be metres or moles and K kelvins.
    letters_scale = units or any(suffix.lower() != "m" and scale_word(suffix) for suffix in groups if len(groups) > 1)
    letters_scale = letters_scale or (len(groups) > 1 and not bare and {s.lower() for s in groups} <= {*_LETTER_SCALES})
    flags = set() if units else _flags(variable, groups, has_bare_cells=bool(bare))
    for suffix, group in groups.items():
        far_smaller = bool(bare) and _size(group) * _SAME_SCALE < _size(bare)
        letter = _LETTER_SCALES.get(suffix.lower())
        if letter and (letters_scale or suffix == "k" or (far_smaller and suffix.isupper())):
            scales[suffix] = letter
        elif suffix in flags:
            scales[suffix] = 1
        elif not letter and (word := scale_word(suffix)):
            scales[suffix] = word
        elif find_unit(suffix) or is_usual[suffix]:
            if far_smaller or (bare and 0 < _size(bare) * _SAME_SCALE < _size(group)):
                raise LeastwiseError("ambiguous_table", "some_units", column=name, unit=suffix)
            scales[suffix] = 1
            units.add(suffix)
    return Suffixes(_with_unit(variable, units), scales, {flag for flag in flags if scales[flag] == 1})


def _are_prefixes(name: str, groups: Mapping[str, list[Written]]) -> bool:
    """470n beside 1.0u. Such letters also flag figures, so they must be neighbours among the prefixes."""
    letters = groups.keys() - {""}
    if len(groups) < 2 or not letters <= _PREFIXES.keys() or letters <= set("mkKMT"):
        return False
    powers = sorted({_PREFIXES[suffix] for suffix in groups})
    is_unbroken = powers[-1] - powers[0] == len(powers) - 1
    if (is_unbroken and letters != set("pf")) or not any(map(is_flag, letters)):  # provisional, forecast
        return len(letters) > 1 or bool(letters & set("µμ"))
    if "" in groups:
        return False
    first, second, *_ = groups
    raise LeastwiseError("ambiguous_table", "prefix_or_flag", column=name, first=first, second=second)


def _with_unit(variable: Variable, units: Collection[str]) -> Variable:
    """With the cells' one unit in its name."""
    name = variable.name
    # Case matters in a short unit: mW is not MW.
    distinct = {
        find_unit(unit) or (unit.lower().rstrip("s.") if len(unit) > 3 else unit): unit for unit in sorted(units)
    }
    if distinct and (stated := variable.measure.unit):
        distinct.setdefault(stated, variable.measure.text)
    if len(distinct) > 1:
        first, second, *_ = distinct.values()
        raise LeastwiseError("ambiguous_table", "mixed_units", column=name, first=first, second=second)
    for key, unit in distinct.items():
        if variable.label == name and variable.unit != key:
            variable = Variable(f"{name} ({unit})")
    return variable


def _flags(variable: Variable, suffixes: Collection[str], has_bare_cells: bool) -> set[str]:
    """A letter is a unit if every cell has it, or the name or another cell has one of its kind: 90 s beside 2 min."""
    if ORDINALS.issuperset(suffixes):
        return set(suffixes)
    if len(suffixes) == 1 and not has_bare_cells:
        return set()
    stated = [variable.measure.unit, *(find_unit(suffix) for suffix in suffixes if not is_flag(suffix))]
    dimensions = {unit.dimension for unit in stated if unit}
    letters = {suffix: find_unit(suffix) for suffix in suffixes if is_flag(suffix)}
    if not has_bare_cells and all(letters.values()):
        return set()
    return {letter for letter, unit in letters.items() if not unit or unit.dimension not in dimensions}
