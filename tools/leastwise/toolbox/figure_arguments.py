"""From the arguments of `find_figures` to requests and known figures."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction
from functools import cache
from typing import get_args

from leastwise.data.reader import ReadOptions
from leastwise.data.text import one_line
from leastwise.data.values import read_value
from leastwise.data.variable import Variable
from leastwise.document.numbers import Rounding, round_to
from leastwise.figures.printouts import read_printout
from leastwise.figures.request import Case, Given, Known, Pick, Recoding, Request
from leastwise.figures.sheet import FIGURES
from leastwise.figures.source import Source, cannot
from leastwise.limits import enforce
from leastwise.toolbox.figure_shapes import FiguresArguments, Wanted
from leastwise.toolbox.inputs import number_of
from leastwise_prompts import listing, lookup

_MOST_PLACES = 30


def _squeezed(name: str) -> str:
    return "".join(sign for sign in name.casefold() if sign not in " _-'’.")


@cache
def _keys_by_name(count: int) -> dict[str, str]:
    names = {
        _squeezed(name): key
        for key, words in lookup("figures").items()
        for name in (*words.get("written", ()), *words.get("called", ()), words["name"])
    }
    return names | {_squeezed(key): key for key in FIGURES}


def figure_named(name: str) -> str:
    """By its key, or by any name or symbol that the conversation knows it by."""
    keys = _keys_by_name(len(FIGURES))
    if key := keys.get(_squeezed(name)):
        return key
    nearest = dict.fromkeys(keys[near] for near in get_close_matches(_squeezed(name)[:60], keys, 5, 0.5))
    others = list(nearest) or [key for key, words in lookup("figures").items() if "called" in words]
    raise cannot("unknown_figure", name=one_line(name), nearest=listing(others, "or"))


def given_of(name: str, text: str, of: str = "") -> Given:
    """A program's trailing zeros say nothing, so it is taken as rounded at its last other digit."""
    value = number_of(name, text)
    places = next((place for place in range(_MOST_PLACES) if round_to(value, -place) == value), None)
    return Given(figure_named(name), value, places, of)


def known_of(arguments: FiguresArguments) -> Known:
    enforce("estimates", len(arguments.known or ()))
    stated = tuple(given_of(one.name, one.value, one.of or "") for one in arguments.known or ())
    known = Known(stated, arguments.x_name or "", arguments.y_name or "")
    if arguments.printout is None:
        return known
    if (printout := read_printout(arguments.printout)) is None:
        raise cannot("not_a_printout")
    return printout.known.updated(known)


def request_of(wanted: Wanted, source: Source, options: ReadOptions, level: Fraction | None = None) -> Request:
    """`level` is for the figures that use one and state no α of their own."""
    figure = FIGURES[figure_named(wanted.name)]
    names = tuple(wanted.of or ())
    is_of_columns = "columns" in figure.takes or len(names) > 1

    def number(name: str) -> Fraction | None:
        text = getattr(wanted, name)
        return None if text is None else number_of(name, text)

    alpha = number("alpha")
    return Request(
        figure.name,
        coefficient=names[0] if names and not is_of_columns else "",
        columns=names if is_of_columns else (),
        rows=_rows(wanted.rows or ()),
        x=_case(wanted.x or (), source, options),
        y=number("y"),
        residual=number("residual"),
        change=number("change"),
        to_x=_case(wanted.to_x or (), source, options),
        level=1 - alpha if alpha is not None else level if "level" in figure.takes else None,
        tail=wanted.tail,
        null=number("null") or Fraction(0),
        line=_line(wanted.line),
        recoding=_recoding(wanted.recoding),
        readings=wanted.readings,
        rounding=_rounding(wanted),
    )


def _rows(texts: Sequence[str]) -> tuple[int, ...] | Pick:
    picks: tuple[Pick, ...] = get_args(Pick)
    if pick := next((pick for pick in picks if [text.lower() for text in texts] == [pick]), None):
        return pick
    if not all(text.isascii() and text.isdigit() and len(text) < 10 for text in texts):
        raise cannot("bad_rows", picks=listing(list(picks), "or"))
    return tuple(map(int, texts))


def _case(texts: Sequence[str], source: Source, options: ReadOptions) -> Case:
    if texts and len(texts) != len(source.x_variables):
        raise cannot("case_incomplete", names=listing([variable.label for variable in source.x_variables]))
    pairs: Sequence[tuple[str, Variable]] = list(zip(texts, source.x_variables, strict=False))
    return tuple(
        read_value(text, replace(variable, origin=Fraction(0)), None, options.date_order, options.mark)
        for text, variable in pairs
    )


def _line(texts: Sequence[str] | None) -> tuple[Fraction, Fraction] | None:
    if texts and len(texts) != 2:
        raise cannot("line_not_a_pair")
    return (number_of("line", texts[0]), number_of("line", texts[1])) if texts else None


def _recoding(texts: Sequence[str] | None) -> Recoding | None:
    if texts and len(texts) > 4:
        raise cannot("bad_recoding")
    return Recoding(*(number_of("recoding", text) for text in texts)) if texts else None


def _rounding(wanted: Wanted) -> Rounding | None:
    if abs(wanted.places or 0) > _MOST_PLACES or not (wanted.digits is None or 1 <= wanted.digits <= _MOST_PLACES):
        raise cannot("rounding_too_fine", most=_MOST_PLACES)
    if wanted.digits is not None:
        return Rounding(wanted.digits, significant=True)
    return None if wanted.places is None else Rounding(wanted.places)
