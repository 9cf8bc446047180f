"""What each quantity is called, from its entry under prompts/figures."""

from collections.abc import Sequence
from typing import Any

from leastwise.document.numbers import is_short, number, written
from leastwise.figures.expression import EACH, Quantity
from leastwise.figures.registry import INTERCEPT, SLOPE
from leastwise.figures.sheet import FIGURES, direction
from leastwise.figures.solver import Worked
from leastwise_prompts import listing, lookup, say


def figure_of(quantity: Quantity) -> str:
    """The entry that speaks for it: x̄ has one of its own, and the mean of another column has not."""
    own = (figure.name for figure in FIGURES.values() if figure.form == "value" and figure.shows == (quantity,))
    return next(own, quantity.figure) if quantity.of not in ("", EACH) else quantity.figure


def words_of(quantity: Quantity) -> dict[str, Any]:
    words: dict[str, Any] = lookup(f"figures.{figure_of(quantity)}")
    return words


def _has_symbol(words: dict[str, Any]) -> bool:
    """Whether its symbol is one that people write."""
    return words["symbol"] in words.get("written", ())


def described(quantity: Quantity) -> str:
    """For a sentence: "the slope", "the sum of xy (Σxy)"."""
    words = words_of(quantity)
    if words["name"].split()[0].endswith("'s"):  # Spearman's and Cook's take no article
        return str(words["name"])
    if quantity.of in (SLOPE, INTERCEPT) and figure_of(quantity) == quantity.figure:
        return say("sentences.figures.named.of", name=words["name"], subject=quantity.of)
    return say(f"sentences.figures.named.{'with_symbol' if _has_symbol(words) else 'plain'}", **words)


def named_all(quantities: Sequence[Quantity], last: str) -> dict[str, str]:
    """The slots of a sentence that lists figures: by name for a person, and by key for a program."""
    return {
        "names": listing(list(map(described, quantities)), last),
        "keys": listing(list(map(figure_of, quantities)), last),
    }


def value_text(worked: Worked) -> str:
    return written(worked.value) if is_short(worked.value) else number(worked.value)


def _valued(given: Worked) -> str:
    if given.quantity == direction:
        return say(f"sentences.figures.{'falling' if given.value < 0 else 'rising'}")
    words = words_of(given.quantity)
    key = "symbol_valued" if _has_symbol(words) else "valued"
    return say(
        f"sentences.figures.named.{key}",
        name=described(given.quantity),
        symbol=words["symbol"],
        value=value_text(given),
    )


def grounds(worked: Worked) -> str:
    """The known figures that it rests on."""
    return listing([_valued(given) for given in worked.givens])


def implication(worked: Worked) -> dict[str, str]:
    """The slots of a sentence that says what some known figures lead to."""
    return {"name": described(worked.quantity), "value": value_text(worked), "givens": grounds(worked)}
