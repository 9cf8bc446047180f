"""What is left unwritten by hand: the brackets of `sin 2x`, and the multiplication in `ab^x`."""

import re
from collections.abc import Sequence

from leastwise.formula.functions import WAVES
from leastwise.formula.tokens import Token

_TWO_LETTERS = re.compile(r"([^\W\d_]_?\d*)([^\W\d_]_?\d*)")
_GREEK = ("mu", "nu", "xi")
_FACTORS = ("NUMBER", "NAME", "COLUMN", "PI", "OPEN")


def spelt_out(tokens: Sequence[Token]) -> list[Token]:
    """From the right, so that whatever a function or a power holds has been settled before it."""
    tokens = list(tokens)
    for place in reversed(range(len(tokens))):
        if tokens[place].kind == "FUNCTION" and _kind(tokens, place + 1) in _FACTORS[:-1]:
            end = _argument_end(tokens, place)
            tokens[place + 1 : end] = _bracketed(tokens[place + 1 : end])
        elif letters := _multiplier_and_base(tokens, place):
            end = _factor_end(tokens, place)
            product = [*letters, *tokens[place + 1 : end]]
            is_exponent = "POWER" in (_kind(tokens, place - 1), _kind(tokens, place - 2))
            tokens[place:end] = _bracketed(product) if is_exponent else product
    return tokens


def _multiplier_and_base(tokens: Sequence[Token], place: int) -> list[Token]:
    """Two letters raised to a power of x are two unknowns, unless they have a multiplier already. Km^n is one."""
    name = tokens[place]
    letters = _TWO_LETTERS.fullmatch(name.value) if name.kind == "NAME" else None
    is_quoted = name.stop - name.start > len(name.value)
    if not letters or letters[1] == letters[2] or is_quoted or name.value in _GREEK:
        return []
    before = place - 2 if _kind(tokens, place - 1) == "TIMES" else place - 1
    is_multiplied = _kind(tokens, before) == "NAME" and not _varies([tokens[before]])
    if is_multiplied or not _varies(tokens[place + 1 : _factor_end(tokens, place)]):
        return []
    middle = name.start + len(letters[1])
    return [Token("NAME", letters[1], name.start, middle), Token("NAME", letters[2], middle, name.stop)]


def _argument_end(tokens: Sequence[Token], function: int) -> int:
    """A function takes the factors up to its x, and any that touch those: `sin 2 pi x`, `cos xt`, `ln x^2`."""
    start, is_wave = function + 1, tokens[function].value in WAVES
    touching = end = _touching_end(tokens, start)
    if not is_wave and end == start + 1 and tokens[start].kind == "NUMBER":
        return end  # ln 2 t is a multiple of t
    while not _varies(tokens[start:end]):
        following = end + 1 if is_wave and _kind(tokens, end) in ("TIMES", "OVER") else end
        if _kind(tokens, following) not in _FACTORS:
            return touching
        end = _touching_end(tokens, following)
    if is_wave and _kind(tokens, end) == "OVER" and _touches(tokens, end) and _kind(tokens, end + 1) in _FACTORS:
        divided = _touching_end(tokens, end + 1)
        return end if _varies(tokens[end:divided]) else divided  # sin 2πx/T, but not sin x/x
    return end


def _touching_end(tokens: Sequence[Token], start: int) -> int:
    end = _factor_end(tokens, start)
    while _kind(tokens, end) in _FACTORS and _touches(tokens, end):
        if tokens[end].kind == "OPEN" and _varies(tokens[start:end]):
            break
        end = _factor_end(tokens, end)
    return end


def _factor_end(tokens: Sequence[Token], start: int) -> int:
    """Of one name, number or bracket, with its powers."""
    depth = 0
    for place in range(start, len(tokens)):
        kind = tokens[place].kind
        depth += (kind == "OPEN") - (kind == "CLOSE")
        if depth <= 0 and kind not in ("FUNCTION", "POWER", "MINUS") and _kind(tokens, place + 1) != "POWER":
            return place + 1
    return len(tokens)


def _kind(tokens: Sequence[Token], place: int) -> str:
    return tokens[place].kind if 0 <= place < len(tokens) else ""


def _touches(tokens: Sequence[Token], place: int) -> bool:
    return tokens[place - 1].stop == tokens[place].start


def _varies(tokens: Sequence[Token]) -> bool:
    return any(t.kind == "COLUMN" or (t.kind == "NAME" and re.fullmatch(r"x\d*", t.value)) for t in tokens)


def _bracketed(tokens: Sequence[Token]) -> list[Token]:
    if len(tokens) == 1:
        return list(tokens)
    start, stop = tokens[0].start, tokens[-1].stop
    return [Token("OPEN", "(", start, start), *tokens, Token("CLOSE", ")", stop, stop)]
