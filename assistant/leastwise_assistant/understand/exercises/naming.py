"""What an exercise calls its variables, and which of them it predicts."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from leastwise.data.table import Series
from leastwise.data.units import find_unit
from leastwise.data.variable import Variable
from leastwise_assistant.study import Study
from leastwise_assistant.understand.spans.sentence import Sentence, Token
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.text.patterns import compiled, word_list
from leastwise_assistant.understand.text.words import WORD
from leastwise_prompts import lookup

_MARKED = re.compile(
    r"(?P<name>.*?),? ?(?:\((?P<bracketed>[xy])(?:[,;] ?(?P<unit>[^()]+))?\)|(?<=, )(?P<bare>[xy])\b)(?P<rest>.*)", re.I
)
_BEFORE_ITS_UNIT = re.compile(r"(?P<name>\w.*) (?P<role>[xy])(?P<unit> \(.*\))?")
_LEADING = re.compile(r"(?P<role>[xy])(?: ?[=:] ?| \()(?P<name>[^()]{3,}(?:\([^()]*\))?)\)?", re.IGNORECASE)
_SUM_OF_PRODUCTS = re.compile(r"(?:[Σ∑]|\bS_?)([a-z])([a-z]) ?= ?[-−]?\d")
_LETTER = re.compile(r"([xy])(?:[iᵢ]|_i|[- ]values?)?", re.IGNORECASE)


def heading_and_role(heading: str) -> tuple[str, str]:
    """ "Hours (x)" gives a role, not a unit. The role is empty if the heading has none."""
    if found := _LETTER.fullmatch(heading):
        return "", found[1].lower()
    if (found := _LEADING.fullmatch(heading)) and not find_unit(found["name"]):
        return found["name"], found["role"].lower()
    if (found := _MARKED.fullmatch(heading)) and found["name"]:
        unit = f" ({found['unit']})" if found["unit"] else ""
        return f"{found['name']}{unit}{found['rest']}".strip(), (found["bracketed"] or found["bare"]).lower()
    if found := _BEFORE_ITS_UNIT.fullmatch(heading):
        return found["name"] + (found["unit"] or ""), found["role"]
    return heading, heading[0].lower() if re.fullmatch(r"[xyXY] \(.*\)", heading) else ""


class _Story:
    """Its words as the patterns under [namings] see them: N for one that could be part of a name, U for a unit."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = list(WORD.finditer(re.sub(r"['’]s\b", " ,", text).replace("\n", ".")))
        self.shape = " ".join(map(self._tag, (word[0] for word in self.words)))

    @staticmethod
    def _tag(word: str) -> str:
        word = word.lower()
        if word in ("x", "y") or word in word_list("grammar") or word in word_list("never_named"):
            return word
        if word in lookup("lexicon.numbers"):
            return "NUM"
        if find_unit(word):
            return "U"
        return "N" if word.isalpha() and len(word) > 1 else "NUM" if word[-1].isdigit() else word

    def _quote(self, match: re.Match[str], group: str) -> str:
        if not match.groupdict().get(group):
            return ""
        first = self.shape.count(" ", 0, match.start(group))
        return self.text[self.words[first].start() : self.words[first + match[group].count(" ")].end()]

    def names(self, rule: str) -> Iterator[tuple[str, str]]:
        """Each name that the rule finds, with its role if it says."""
        for match in compiled(lookup(f"lexicon.namings.{rule}")).finditer(self.shape):
            for group in ("name", "x", "y"):
                name, unit = self._quote(match, group), self._quote(match, f"{group}_unit")
                unit = unit or self._quote(match, f"{group}_later_unit")
                role = (match.groupdict().get("role") or "") if group == "name" else group
                if name:
                    yield (f"{name} ({unit})" if unit else name), role


def names_in(story: str) -> dict[str, str]:
    """By role, the first name that the story gives to it."""
    told, names = _Story(story), dict[str, str]()
    for rule in lookup("lexicon.namings"):
        for name, role in told.names(rule):
            if role and name not in names.values():
                names.setdefault(role, name)
    predicted = [name for name, _ in told.names("predicted")]
    is_turned_round = len(names) == 2 and predicted[:1] == [names["x"]]  # "between h and g", but "predicting h."
    return {"x": names["y"], "y": names["x"]} if is_turned_round else names


def subject_of(lead: str, unit: str) -> str:
    """The name of a list that stands in a sentence: "the fares, in pounds, were …"."""
    by_verb = lookup("lexicon.measured_by").get(lead.rpartition(" ")[2])
    told = _Story(lead)
    name = by_verb or next((name for rule in ("just_before", "subject") for name, _ in told.names(rule)), "")
    return f"{name} ({unit})" if name and unit and "(" not in name and not find_unit(name) else name


def with_its_meaning(heading: str, story: str) -> str:
    """A column that is headed "T" is "period T", if the story speaks of "the period T"."""
    letter, _, unit = heading.partition(" ")
    found = (
        re.search(rf"\b([a-z]{{3,}}?)(?:(?<!s)s)?,? {letter}\b(?: (\([^()]{{1,12}}\)))?", story)
        if re.fullmatch(r"[A-Za-z]", letter)
        else None
    )
    if not found or found[1] in word_list("grammar", "plain", "never_named") or (unit and unit[0] != "("):
        return heading
    return f"{found[1]} {letter} {unit or found[2] or ''}".strip()


def with_its_unit(name: str, story: str) -> str:
    """A column that is headed "Age" is in years, if the story speaks of "age (years)"."""
    found = re.search(rf"(?i)\b{re.escape(name)}s? \((?:in )?([^(),]{{1,30}})\)", story) if name[1:] else None
    measure = Variable(f"{name} ({found[1]})").measure if found and "(" not in name else None
    return f"{name} ({found[1]})" if found and measure and (measure.unit or measure.scale > 1) else name


def in_x_and_y(text: str) -> str:
    """Sums in other letters, such as Σh and Sah, as those of x and y. In Sah, x comes first unless it is "a on h"."""
    products = {found[1] + found[2] for found in _SUM_OF_PRODUCTS.finditer(text) if found[1] != found[2]}
    if len(products) != 1 or (letters := products.pop()) in ("xy", "yx"):
        return text
    renamed = str.maketrans(letters, "yx" if f" {letters[0]} on {letters[1]}" in text else "xy")
    letter = f"[{letters}]"
    places = (
        rf"(?:(?<=[Σ∑S])|(?<=S_)){letter}{{1,2}}\b",
        rf"\b{letter}(?= =| on {letter}\b)|(?<=\b{letter} on ){letter}\b",
        rf"(?<=, ){letter}(?= [^\s,]+,|,)",  # "the age, a years, …"
    )
    return re.sub("|".join(places), lambda found: found[0].translate(renamed), text)


def is_an_index(series: Series) -> bool:
    values = series.values()
    counts_on = None not in values and all(b == (a or 0) + 1 for a, b in pairwise(values))
    return counts_on or series.variable.kind != "number"


def _only_sounds_like_the_index(sentence: Sentence, token: Token, columns: Sequence[Series]) -> bool:
    """Neither "the volume moved" nor "on a day" names a first column, "Move" or "Day", that numbers the rows."""
    is_spelt_so = token.text.removesuffix("s") in columns[0].variable.label.lower()
    is_named = is_spelt_so and not sentence.before(token.span, "any_one")
    return token.column == 0 and len(columns) > 2 and is_an_index(columns[0]) and not is_named


def _stated_roles(text: str, columns: Sequence[Series]) -> Iterator[tuple[int, str]]:
    """Each column that the words give a role to, the firmest wording first."""
    sentence = tag(text, Study(tuple(columns), xs=(), y=None, unnamed=()))
    for name in lookup("lexicon.roles_in_order"):
        for found in sentence.find(name):
            for group in ("x", "y", "named"):
                role = group if group != "named" else "y" if found["as_y"] else "x"
                for place in found.places(group):
                    token = sentence.tokens[place]
                    if token.column is not None and not _only_sounds_like_the_index(sentence, token, columns):
                        yield token.column, role


def choose_roles(text: str, columns: Sequence[Series], marked: Sequence[str]) -> tuple[tuple[int, ...], int] | None:
    """From the headings' marks, then the wording, then the order. None if there are columns to spare."""
    roles = {place: role for place, role in enumerate(marked) if role}
    for column, role in _stated_roles(text, columns) if set(roles.values()) != {"x", "y"} else ():
        only_names_rows = len(columns) > 2 and columns[column].variable.kind == "month"
        if column not in roles and not (only_names_rows or (role == "y" and "y" in roles.values())):
            roles[column] = role
    free = [place for place in range(len(columns)) if place not in roles]
    wanted = [role for role in "xy" if role not in roles.values()]
    if len(free) > len(wanted) and free[0] == 0 and is_an_index(columns[0]):
        free = free[1:]
    if not free and wanted == ["y"] and len(roles) == 2:
        return (0,), 1
    if wanted == ["x"] and free:
        roles |= dict.fromkeys(free, "x")
    elif len(free) == len(wanted):
        roles |= dict(zip(free, wanted, strict=True))
    elif wanted:
        return None
    (y,) = [place for place, role in roles.items() if role == "y"][:1]
    return tuple(place for place, role in sorted(roles.items()) if role == "x"), y
