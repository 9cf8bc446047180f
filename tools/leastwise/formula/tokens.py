"""Text to tokens. It takes the columns to tell that `floor area` is one name, and that `bx` is two."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leastwise.data.text import one_line
from leastwise.data.variable import Variable
from leastwise.formula.functions import SPELLINGS
from leastwise.problems import LeastwiseError

_SIGNS = {
    "**": ("POWER", "^"), "^": ("POWER", "^"), "+": ("PLUS", "+"), "-": ("MINUS", "-"), "~": ("TILDE", "~"),
    "*": ("TIMES", "*"), "×": ("TIMES", "*"), "·": ("TIMES", "*"), "⋅": ("TIMES", "*"), ":": ("COLON", ":"),
    "/": ("OVER", "/"), "÷": ("OVER", "/"), "−": ("MINUS", "-"), "–": ("MINUS", "-"), ",": ("COMMA", ","),
    "(": ("OPEN", "("), "[": ("OPEN", "("), "{": ("OPEN", "("), ")": ("CLOSE", ")"), "]": ("CLOSE", ")"),
    "}": ("CLOSE", ")"), "==": ("COMPARE", "="), "=": ("COMPARE", "="), "!=": ("COMPARE", "!="),
    "<>": ("COMPARE", "!="), "≠": ("COMPARE", "!="), "<=": ("COMPARE", "<="), "≤": ("COMPARE", "<="),
    ">=": ("COMPARE", ">="), "≥": ("COMPARE", ">="), "<": ("COMPARE", "<"), ">": ("COMPARE", ">"),
    "&&": ("AND", "and"), "&": ("AND", "and"), "||": ("OR", "or"), "|": ("OR", "or"), "!": ("NOT", "not"),
    "%in%": ("IN", "in"), "π": ("PI", "pi"), ".": ("NAME", "."), "√": ("FUNCTION", "sqrt"),
}  # fmt: skip
_KEYWORDS = {"and": "AND", "or": "OR", "not": "NOT", "in": "IN", "pi": "PI"}
_SIGN = re.compile("|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True))))
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED_NUMBER = re.compile(r"[$€£]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?|[$€£][0-9]+\.?[0-9]*")
_SUPERSCRIPT = re.compile("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_NAME = re.compile(r"[^\W\d⁰¹²³⁴⁵⁶⁷⁸⁹π](?:[^\W⁰¹²³⁴⁵⁶⁷⁸⁹π]|\.(?=[^\W\d]))*")
_QUOTED = re.compile(r"`([^`]+)`|\"([^\"]*)\"|'([^']*)'|“([^”]*)”")
_COEFFICIENT = re.compile(r"[^\W\d_]_?\d*")
_FUNCTION_NAME = "|".join(sorted(filter(str.isalnum, SPELLINGS), key=len, reverse=True))
_RUN_TOGETHER = re.compile(rf"({_COEFFICIENT.pattern})??({_FUNCTION_NAME})(?:([0-9]+|[^\W\d_])??(x))?")
_END_OF_WORDS = re.compile(r"\s+(?:and|or)\s|\s*[&|)\]]|\s*$", re.IGNORECASE)
_END_OF_LISTED_WORDS = re.compile(r"\s*[,)\]]|\s*$")
_RAISED_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


class Token(NamedTuple):
    kind: str
    value: str  # a column's is its place
    start: int
    stop: int


def mistake(reason: str, text: str, offset: int, **facts: object) -> LeastwiseError:
    """An error that quotes the text, with a pointer at the place."""
    before, after = text[max(offset - 40, 0) : offset], text[offset : offset + 30]
    marked = one_line(f"{'…' if offset > 40 else ''}{before}▸{after}", 90)
    return LeastwiseError("invalid_arguments", reason, marked=marked, **facts)


def tokens_of(text: str, variables: Sequence[Variable]) -> list[Token]:
    return _Scanner(text, variables).scan()


def renamed(text: str, variables: Sequence[Variable], place: int, name: str) -> str:
    """The text, with every mention of one column respelt."""
    for token in reversed(tokens_of(text, variables)):
        if token.kind == "COLUMN" and int(token.value) == place:
            is_joined = text[: token.start][-1:].isalnum()  # as the x of bx is
            text = f"{text[: token.start]}{' ' if is_joined else ''}{quoted(name)}{text[token.stop :]}"
    return text


def quoted(name: str) -> str:
    """A column's name as a formula holds it."""
    is_plain = _NAME.fullmatch(name) and name.lower() not in (*_KEYWORDS, *SPELLINGS)
    return name if is_plain else "`" + name.replace("`", "'") + "`"


class _Scanner:
    def __init__(self, text: str, variables: Sequence[Variable]) -> None:
        self.text, self.variables = text, variables
        self.tokens: list[Token] = []
        # In an equation, `a` is an unknown even beside a column called A.
        self.case_counts = "=" in text and "~" not in text and not re.search(r"[<>!≠≤≥]|==", text)
        self.spellings = self._spellings()

    def _spellings(self) -> list[tuple[str, int]]:
        """Every way to write a column that the text holds, longest first."""
        found = []
        for place, variable in enumerate(self.variables):
            names = {variable.name, variable.label, variable.label.replace(" ", "_"), variable.label.replace("_", " ")}
            found += [(name, place) for name in names | {name.replace("`", "'") for name in names}]
        lower = self.text.lower()
        return sorted((pair for pair in found if pair[0].lower() in lower), key=lambda pair: -len(pair[0]))

    def scan(self) -> list[Token]:
        offset = 0
        while offset < len(self.text):
            if self.text[offset].isspace():
                offset += 1
            else:
                self.tokens += self._words(offset) or list(self._next(offset))
                offset = self.tokens[-1].stop
        return self.tokens

    def _next(self, offset: int) -> Iterator[Token]:
        text = self.text
        if found := _QUOTED.match(text, offset):
            yield self._quoted(found)
        elif (found := _NAME.match(text, offset)) and (function := self._function(found)):
            yield Token("FUNCTION", function, *found.span())
        elif column := self._column(offset):
            yield column
        elif found := _NAME.match(text, offset):
            yield from self._name(found)
        elif found := (None if self._in_list() else _GROUPED_NUMBER.match(text, offset)) or _NUMBER.match(text, offset):
            yield from self._number(found)
        elif found := _SUPERSCRIPT.match(text, offset):
            yield Token("POWER", "^", offset, offset)
            yield Token("NUMBER", found[0].translate(_RAISED_DIGITS), *found.span())
        elif found := _SIGN.match(text, offset):
            yield Token(*_SIGNS[found[0]], *found.span())
        else:
            raise mistake("formula_sign", text, offset)

    def _quoted(self, found: re.Match[str]) -> Token:
        name = found[found.lastindex or 0]
        places = [place for spelling, place in self.spellings if spelling == name]
        places += [place for spelling, place in self.spellings if spelling.lower() == name.lower()]
        if places:
            return Token("COLUMN", str(places[0]), *found.span())
        return Token("NAME" if found[1] else "WORDS", name, *found.span())

    def _function(self, found: re.Match[str]) -> str | None:
        is_called = self.text[found.end() :].lstrip().startswith(("(", "["))
        if found[0] in ("I", "C") and "~" in self.text and is_called:
            return "I" if found[0] == "I" else "factor"
        is_column = any(spelling.lower() == found[0].lower() for spelling, _ in self.spellings)
        return SPELLINGS.get(found[0].lower()) if is_called or not is_column else None

    def _column(self, offset: int) -> Token | None:
        matches = []
        for spelling, place in self.spellings:
            stop = offset + len(spelling)
            written = self.text[offset:stop]
            following = self.text[stop : stop + 2].removesuffix(".")[:1]
            ends_a_name = stop == len(self.text) or not _NAME.fullmatch("a" + following)
            runs_on = re.match(r"\.[^\W\d]", self.text[stop : stop + 2])
            is_same = written == spelling or (written.lower() == spelling.lower() and self._may_fold(spelling))
            if is_same and ends_a_name and not runs_on and not _NUMBER.fullmatch(written):
                matches.append((len(spelling), written == spelling, -place))
        if not matches:
            return None
        length, _, place = max(matches)
        return Token("COLUMN", str(-place), offset, offset + length)

    def _may_fold(self, spelling: str) -> bool:
        return len(spelling) > 2 or not self.case_counts

    def _name(self, found: re.Match[str]) -> Iterator[Token]:
        name, start, stop = found[0], *found.span()
        if kind := _KEYWORDS.get(name.lower()):
            yield Token(kind, name.lower(), start, stop)
        elif name == "c" and self._kinds_before(1) == ["IN"]:
            yield Token("OPEN", "(", start, self.text.find("(", stop) + 1 or stop)  # R's c(1, 2)
        elif name in ("X", "Y") and not re.search(rf"\b{name.lower()}\b", self.text):
            yield Token("NAME", name.lower(), start, stop)
        elif self.case_counts and (parts := self._around_function(name, start)):
            yield from parts
        elif self.case_counts and (parts := self._split(name, start)):
            yield from self._as_exponent(parts) if self._follows_power() else parts
        elif self.text[stop : stop + 1] == "(" and len(name) > 2 and (name.islower() or name.isupper()):
            raise mistake("formula_function", self.text, start, name=one_line(name))
        else:
            yield Token("NAME", name, start, stop)

    def _around_function(self, name: str, start: int) -> list[Token]:
        """A function written up against its multiplier or its x, as in bsin(x), blnx and sin2x."""
        found, rest = _RUN_TOGETHER.fullmatch(name), self.text[start + len(name) :]
        if not found or not (found[4] or re.match(r"\(|\s+\w|π", rest)):
            return []
        tokens = []
        for group in (group for group in range(1, 5) if found[group]):
            text, first, last = found[group], start + found.start(group), start + found.end(group)
            if group == 2:
                tokens.append(Token("FUNCTION", SPELLINGS[text], first, last))
            else:
                tokens.append(Token("NUMBER", text, first, last) if text.isdecimal() else self._single(text, first))
        return tokens

    def _split(self, name: str, start: int) -> list[Token]:
        """One letter before x, a column of one letter or e^ multiplies it."""
        if not (first := _COEFFICIENT.match(name)) or first.end() == len(name):
            return []
        rest, middle, stop = name[first.end() :], start + first.end(), start + len(name)
        head = self._single(first[0], start)
        is_letter = rest == "x" or any(rest == s and _COEFFICIENT.fullmatch(s) for s, _ in self.spellings)
        is_subscripted = first[0].isupper() and rest.islower() and rest not in ("x", "t")  # as Ki and Ks are
        if (
            (is_letter and not is_subscripted)
            or re.fullmatch(r"x\d", rest)
            or (rest == "e" and self.text[stop:].lstrip().startswith(("^", "**")))
        ):
            return [head, self._single(rest, middle)]
        return []

    def _single(self, name: str, start: int) -> Token:
        place = next((place for spelling, place in self.spellings if spelling == name), None)
        stop = start + len(name)
        return Token("NAME", name, start, stop) if place is None else Token("COLUMN", str(place), start, stop)

    def _number(self, found: re.Match[str]) -> Iterator[Token]:
        number = Token("NUMBER", re.sub("[,$€£]", "", found[0]), *found.span())
        name = _NAME.match(self.text, found.end())
        if name and self._follows_power() and any(token.value == "e" for token in self.tokens[-3:]):
            yield from self._as_exponent([number, self._single(name[0], name.start())])
        else:
            yield number

    def _kinds_before(self, count: int) -> list[str]:
        return [token.kind for token in self.tokens[-count:]]

    def _follows_power(self) -> bool:
        return self._kinds_before(1) == ["POWER"] or self._kinds_before(2) == ["POWER", "MINUS"]

    def _as_exponent(self, parts: list[Token]) -> list[Token]:
        """By hand, e^-kt and e^2x have all of that in the exponent."""
        start, stop = parts[0].start, parts[-1].stop
        return [Token("OPEN", "(", start, start), *parts, Token("CLOSE", ")", stop, stop)]

    def _in_list(self) -> bool:
        kinds = [token.kind for token in self.tokens if token.kind in ("IN", "CLOSE")]
        return kinds[-1:] == ["IN"]

    def _words(self, offset: int) -> list[Token]:
        """What a column of words or dates is compared with needs no quotation marks."""
        in_list = self._in_list() and self._kinds_before(1) in (["OPEN"], ["COMMA"])
        if not in_list and self._kinds_before(2) != ["COLUMN", "COMPARE"]:
            return []
        column = next((token for token in reversed(self.tokens) if token.kind == "COLUMN"), None)
        if not column or (variable := self.variables[int(column.value)]).kind == "number":
            return []
        if found := _QUOTED.match(self.text, offset):
            return [Token("WORDS", found[found.lastindex or 0], *found.span())]
        rest, ending = self.text[offset:].lower(), _END_OF_LISTED_WORDS if in_list else _END_OF_WORDS
        # A level may hold an "and" or a comma of its own.
        known = max((len(level) for level in variable.levels if rest.startswith(level.lower())), default=1)
        end = ending.search(self.text, offset + known)
        stop = end.start() if end else len(self.text)
        return [Token("WORDS", self.text[offset:stop], offset, stop)]
