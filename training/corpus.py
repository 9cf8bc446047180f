"""The labelled phrasings. docs/understanding.md gives their format."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from leastwise.data.reader import read_text
from leastwise.data.table import Series
from leastwise.data.variable import Variable
from leastwise_assistant.study import Study
from leastwise_assistant.understand.text.labels import without_loose_end


def _files_in(*folders):
    return [path for folder in folders for path in sorted(Path(__file__).parent.glob(f"{folder}/*.txt"))]


PHRASINGS, UNSEEN = _files_in("phrasings", "pieces"), _files_in("unseen")
FOR_THE_NETWORK = _files_in("unknown_words", "messages")
OF_THE_FIT = {"equation", "slope", "intercept", "r", "r_squared", "strength"}
RANKED_FIGURES = {"change": "relative", "residual": "miss"}
NAMED = {"figure", "weights", "compute", "axes", "unknowns", "impossible"}  # by frames that need no learning


def _value(text):
    """A month such as 2024-03 counts as the study counts it."""
    month = re.fullmatch(r"(\d{4})-(\d\d)", text)
    return Fraction(int(month[1]) * 12 + int(month[2])) if month else Fraction(text)


def rows_in(text):
    return [[_value(value.strip()) for value in row.split(",")] for row in text.split(";")]


def rows_of(study):
    return [list(row) for row in zip(*(study.columns[place].values() for place in study.chosen), strict=True)]


@dataclass(frozen=True)
class Phrasing:
    with_marks: str
    label: str
    detail: str
    study: Study
    more: tuple[tuple[str, str], ...] = ()  # the labels and details of any further requests in it

    @property
    def text(self):
        return self._unmarked(self.with_marks)

    def _unmarked(self, text):
        return re.sub(r"[{}¦\[\]]" if self.label == "impossible" else "[{}¦]", "", text)

    def marked(self, opening, closing):
        """The characters of the text that stand between each pair of these marks."""
        for found in re.finditer(f"{re.escape(opening)}.*?{re.escape(closing)}", self.with_marks):
            yield tuple(len(self._unmarked(self.with_marks[:end])) for end in found.span())

    @property
    def gist(self):
        """Without its asides, unless it is all aside."""
        return replace(self, with_marks=re.sub(r"\{.*?\} ?", "", self.with_marks).strip() or self.with_marks)

    @property
    def requests(self):
        """Each part with its own words, where the marks say which those are."""
        texts = [without_loose_end(text) for text in self.gist.with_marks.split("¦")]
        if len(texts) != len(self.parts):
            return [self]
        return [replace(part, with_marks=text) for part, text in zip(self.parts, texts, strict=True) if text]

    @property
    def parts(self):
        return [
            replace(self, label=label, detail=detail, more=())
            for label, detail in [(self.label, self.detail), *self.more]
        ]

    @property
    def intent(self):
        if self.label == "figure" and set(self.detail.split()) <= OF_THE_FIT:
            return "fit"
        if self.label == "figure" and self.detail in RANKED_FIGURES:
            return RANKED_FIGURES[self.detail]
        if self.label == "formula" and self.detail:
            terms = re.sub("`.*?`", "", self.detail)
            return "named" if re.search(r"[=*:^(]", terms) else "model" if re.search(r" [01]\b", terms) else "columns"
        if self.label in NAMED:
            return "named"
        return {"predict": "ask", "solve": "ask", "where": "filter", "incomplete": self.detail}.get(
            self.label, self.label
        )

    @property
    def questions(self):
        """Each estimate that is asked for, as the variable given and its value."""
        asks = self.detail.partition("?")[2].split(";") if self.label == "story" else [f"{self.label} {self.detail}"]
        sides = {"predict": "x", "solve": "y"}
        return [(sides[way], _value(v)) for way, *values in map(str.split, asks) if way in sides for v in values]

    @property
    def rows(self):
        """The table as it should be afterwards."""
        rows = rows_of(self.study)
        for part in sorted(self.parts, key=lambda part: part.label == "remove"):
            rows = part.done_to(rows)
        return rows

    def done_to(self, rows):
        match self.label:
            case "add" | "story":
                return rows + rows_in(self.detail.partition("?")[0])
            case "change":
                row, values = self.detail.split(" ", 1)
                return rows[: int(row) - 1] + rows_in(values) + rows[int(row) :]
            case "remove":
                return [row for number, row in enumerate(rows, 1) if str(number) not in self.detail.split()]
            case "swap":
                return [row[::-1] for row in rows]
        return rows


def _study(kind, text):
    *names, rows = text.split(" | ")
    values = zip(*rows_in(rows), strict=True)
    columns = tuple(Series.of(Variable(name), column) for name, column in zip(names, values, strict=True))
    y = len(columns) - 1
    return Study(columns, (0,) if kind == "spare" else tuple(range(y)), y, unnamed=())


def _table(text):
    roles, rows = text.split(" | ")
    read = read_text(rows.replace("; ", "\n")).columns
    columns = tuple(column if isinstance(column, Series) else column.cells for column in read)
    y, *xs = ([series.name for series in columns].index(name) for name in re.split(r" from | \+ ", roles))
    return Study(columns, tuple(xs), y, unnamed=())


def read(paths):
    study = Study()
    for line in (line for path in paths for line in path.read_text(encoding="utf-8").splitlines()):
        if line and not line.startswith("#"):
            meaning, text = line.split(" | ", 1)
            (label, detail), *more = (part.partition(" ")[::2] for part in meaning.split(" & "))
            if label in ("study", "spare"):
                study = _study(label, text)
            elif label == "table":
                study = _table(text)
            else:
                yield Phrasing(
                    text.replace("\\n", "\n"), label, detail, Study() if label == "story" else study, tuple(more)
                )
