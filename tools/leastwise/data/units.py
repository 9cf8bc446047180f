"""Units of measure: recognising them, and converting between those of one kind."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

from leastwise_prompts import lookup


@dataclass(frozen=True)
class Unit:
    name: str
    dimension: str
    size: Fraction | None  # in the dimension's base unit; None where no factor converts it


@dataclass(frozen=True)
class Measure:
    """What a name's brackets say: "$M" is dollars in millions, and "1000 sq ft" is square feet in thousands."""

    text: str = ""  # without the scale
    scale: int = 1

    @property
    def unit(self) -> Unit | None:
        return find_unit(self.text)


@cache
def unit_spellings() -> dict[str, Unit]:
    spellings: dict[str, Unit] = {}
    for dimension, units in lookup("units.dimensions").items():
        for name, (size, *others) in units.items():
            unit = Unit(name, dimension, Fraction(size) if size else None)
            spellings |= dict.fromkeys([name, f"{name}s", *others], unit)
    return spellings


def find_unit(text: str) -> Unit | None:
    """Capitals count only where they tell two units apart, as with mM and mm."""
    text = text.strip(" .").replace(" / ", "/").replace("μ", "µ")
    return unit_spellings().get(text) or unit_spellings().get(text.lower())


def scale_word(word: str) -> int | None:
    scales: dict[str, int] = lookup("units.scales")
    return scales.get(word.lower().removesuffix("s"))


def conversion(source: Unit, target: Unit) -> Fraction | None:
    """How many of the target make one of the source. The calendar follows custom: a year is 52 weeks."""
    customary: dict[str, dict[str, int]] = lookup("units.customary")
    if source == target:
        return Fraction(1)
    if count := customary.get(source.name, {}).get(target.name):
        return Fraction(count)
    if count := customary.get(target.name, {}).get(source.name):
        return Fraction(1, count)
    return source.size / target.size if source.dimension == target.dimension and source.size and target.size else None


@lru_cache(maxsize=256)
def read_measure(text: str) -> Measure:
    text = re.sub(r"^in ", "", text.strip())
    if found := re.fullmatch(r"([$€£¥₹]) ?([kmb]|bn|mn)", text, re.IGNORECASE):
        return Measure(found[1], scale_word(found[2]) or {"m": 10**6, "b": 10**9}[found[2].lower()])
    for word in re.finditer(r"(?<![\w/])(?:[x×] ?)?(?:1?((?:[,']?000){1,3}|(?<=1)00)s?|([A-Za-z]+))(?!\w)", text):
        scale = 10 ** word[1].count("0") if word[1] else scale_word(word[2])
        is_rate = re.search(r"(?:per|/) ?$", text[: word.start()])
        if scale and not is_rate and text != "K":
            rest = f"{text[: word.start()]} {text[word.end() :]}"
            return Measure(re.sub(r"^of\b", "", rest.strip(" '’,")).strip(), scale)
    return Measure(text)
