"""Puts a printout together from its tables, its labelled figures and its titles."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import accumulate

from leastwise.figures.printouts.calculator import read_screen
from leastwise.figures.printouts.cells import NUMBER, Row, compiled, decimal_mark, is_all, printed
from leastwise.figures.printouts.tables import Entry, Table, anova_row, is_constant, tables_in
from leastwise.figures.registry import INTERCEPT, SLOPE, X, Y
from leastwise.figures.request import Given, Known, Scale
from leastwise_prompts import lookup

_LONGEST = 30_000  # characters; anything longer is a table of data
_LONGEST_LINE, _MOST_LINES = 400, 250
_SAME_WIDTH = str.maketrans("−\u00a0\r", "-  ")
_P_VALUES = ("two_sided_p", "f_p", "lack_of_fit_p")
_R_SCALES: dict[str, Scale] = {"log": "ln", "log10": "log10", "sqrt": "sqrt"}
_EQUATION = re.compile(rf"(?P<y>[^=]{{1,60}}?) *= *(?P<constant>{NUMBER})(?P<terms>(?: +[-+] +{NUMBER}[ *]+[^-+]+?)+)")
_TERM = re.compile(rf"(?P<sign>[-+]) +(?P<number>{NUMBER})[ *]+(?P<name>[^-+]+)")
_ROLE = re.compile(r"(?P<name>.*?),? ?\(?\b(?P<role>[xy])\)?", re.IGNORECASE)


@dataclass(frozen=True)
class Printout:
    known: Known
    spans: tuple[tuple[int, int], ...]  # where it stands in the text


def read_printout(text: str) -> Printout | None:
    """None unless the text holds a program's table, a calculator's screen, or several of a program's labels."""
    if len(text) > _LONGEST or text.count("\n") > _MOST_LINES:
        return None
    plain = _plain(text)
    if printout := _Reader(plain).read() or _Reader(_commas_as_tabs(plain)).read():
        return printout
    screen = read_screen(plain)
    return Printout(screen[0], (screen[1],)) if screen else None


def _plain(text: str) -> str:
    """With every character where it was, so that the spans hold for the text as given."""
    text = re.sub(r"[⁻–](?=[\d.])", "-", text.translate(_SAME_WIDTH))
    text = re.sub(r"\*\*([^\s*][^*\n]{0,60})\*\*", r"  \1  ", text)
    # The bars in Pr(>|t|) are not those between columns.
    return re.sub(r"\|([tzTZ])\|", r"(\1)", re.sub(r"\\\|([tzTZ])\\\|", r" (\1) ", text))


def _commas_as_tabs(text: str) -> str:
    return "\n".join(line.replace(",", "\t") if line.count(",") > 1 else line for line in text.split("\n"))


@cache
def _statement(pattern: str) -> re.Pattern[str]:
    spaced = pattern.replace(" = ", r"[ \t]*(?:[=:][ \t]*)?").replace("[ \t]", r"[\t ]")
    spaced = re.sub(r" (?![^\[]*\])", r"[ \\t]*", spaced)
    named = re.sub(r"<(\w+)>", lambda figure: f"(?P<{figure[1]}>{NUMBER})", spaced)
    return re.compile(rf"(?<![\w-]){named}", re.IGNORECASE)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.mark = text, decimal_mark(text)
        self.original = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.original)]
        self.lines = [line if len(line) <= _LONGEST_LINE else "…" for line in self.original]
        self.used: set[int] = set()
        self.statements: list[tuple[int, int, int]] = []  # the line, and the span within it
        self.figures: list[Given] = []
        self.known = Known()
        self.is_from_r = False

    def read(self) -> Printout | None:
        for place in range(len(self.lines)):
            self._take_statements(place)
        tables = list(tables_in(self.lines))
        is_titled = any(is_all(lookup("printouts.names.y"), line.strip()) for line in self.lines)
        has_labels = len(self.statements) > (0 if is_titled else 1)
        if not (tables or has_labels or self._take_turned_summary() or self._has_bare_coefficients()):
            return None
        for place in range(len(self.lines)):
            self._take_names(place)
        for table in tables:
            self.used.update(table.lines)
            self._take_table(table)
        for place in set(range(len(self.lines))) - self.used:
            self._take_line(place)
        self._take_asides()
        # Where a figure is printed twice, the more finely rounded one stands.
        finest: dict[object, Given] = {}
        for given in self.figures:
            if given.subject not in finest or given.doubt < finest[given.subject].doubt:
                finest[given.subject] = given
        return Printout(replace(self.known, figures=tuple(finest.values())), self._spans())

    def _spans(self) -> tuple[tuple[int, int], ...]:
        whole = [(self.starts[place], self.starts[place + 1] - 1) for place in self.used]
        within = [(self.starts[p] + a, self.starts[p] + b) for p, a, b in self.statements if p not in self.used]
        return tuple(sorted(whole + within))

    def _add(self, figure: str, text: str, of: str = "", level: Fraction | None = None) -> None:
        # A p-value of 0.000 only says that it is small.
        if (number := printed(text, self.mark)) and (number.value or figure not in _P_VALUES):
            self.figures.append(Given(figure, number.value, number.places, of, level))

    def _take_statements(self, place: int) -> None:
        """They are blanked out, since some programs print them beside a table."""
        for pattern in lookup("printouts.statements.anywhere"):
            while found := _statement(pattern).search(self.lines[place]):
                for figure, number in found.groupdict().items():
                    if number:
                        self._add(figure, number)
                self.statements.append((place, *found.span()))
                self.lines[place] = _blanked(self.lines[place], found)

    def _take_names(self, place: int) -> None:
        line = self.lines[place].strip()
        if found := is_all(lookup("printouts.names.r_call"), line):
            self.is_from_r, name = True, found["y"].strip()
            function, _, inside = name.removesuffix(")").partition("(")
            scale = _R_SCALES.get(function)
            self.known = replace(self.known, y_name=inside if scale else name, y_scale=scale or "plain")
        elif found := is_all(lookup("printouts.names.y"), line):
            self.known = replace(self.known, y_name=self.known.y_name or found["y"].strip())
        elif found := is_all(lookup("printouts.names.x"), line):
            self.known = replace(self.known, x_name=found["x"].strip())
        if found:
            self.used.add(place)

    def _term(self, label: str) -> str:
        if is_constant(label):
            return INTERCEPT
        if is_all(lookup("printouts.slope"), label) and "x variable 2" not in self.text.lower():
            return SLOPE
        # R's log is the natural one; textbooks mean base 10.
        return re.sub(r"\blog ?\(", "ln(" if self.is_from_r else "log10(", label, flags=re.IGNORECASE)

    def _take_table(self, table: Table) -> None:
        if table.kind == "anova":
            self._take_anova(table.entries)
        elif table.kind == "columns":
            self._take_columns([(e.label, [(h.figure, number) for h, number in e.numbers]) for e in table.entries])
        else:
            has_constant = any(is_constant(entry.label) for entry in table.entries)
            for entry in table.entries:
                # EViews calls the constant C.
                term = INTERCEPT if entry.label == "C" and not has_constant else entry.label and self._term(entry.label)
                for heading, number in entry.numbers:
                    self._add(heading.figure, number, of=term, level=heading.level)
            if re.search(r"\bz\b", table.header, re.IGNORECASE) and compiled(lookup("printouts.logistic")).search(
                self.text
            ):
                self.known = replace(self.known, y_scale="logit")

    def _take_anova(self, entries: list[Entry]) -> None:
        sources = [anova_row(entry.label) for entry in entries]
        terms = [entry for entry, source in zip(entries, sources, strict=True) if not source]
        if "regression" not in sources and len(terms) == 1:
            # R names the regression's row after its one predictor.
            sources[entries.index(terms[0])] = "regression"
            self.known = replace(self.known, x_name=self.known.x_name or terms[0].label)
        elif "regression" not in sources:
            self._add_up_terms(terms)
        for entry, source in zip(entries, sources, strict=True):
            for heading, number in entry.numbers if source else ():
                if figure := lookup(f"printouts.anova.{source}.figures").get(heading.figure):
                    self._add(figure, number)

    def _add_up_terms(self, terms: list[Entry]) -> None:
        for column, figure in (("df", "df_regression"), ("ss", "ssr")):
            cells = (printed(n, self.mark) for term in terms for heading, n in term.numbers if heading.figure == column)
            numbers = [number for number in cells if number]
            if numbers and len(numbers) == len(terms):
                # Several roundings add up, so the total is good to one place fewer.
                places = min(number.places for number in numbers) - 1
                self.figures.append(Given(figure, sum((number.value for number in numbers), Fraction(0)), places))

    def _take_columns(self, columns: list[tuple[str, list[tuple[str, str]]]]) -> None:
        """The first is x, unless a label says otherwise."""
        marked = [_ROLE.fullmatch(label) for label, _ in columns]
        stated = [found["role"].lower() if found else None for found in marked]
        roles = (Y, X) if stated[0] == Y or stated[1] == X else (X, Y)
        for role, found, (label, numbers) in zip(roles, marked, columns, strict=True):
            name = found["name"] if found else label
            self.known = replace(self.known, x_name=name) if role == X else replace(self.known, y_name=name)
            for figure, number in numbers:
                self._add(figure, number, of="" if figure == "n" else role)

    def _take_turned_summary(self) -> bool:
        """Means and SDs with a column for each variable, unless they are the foot of a table of data."""
        headings = lookup("printouts.headings.columns")
        rows = {}
        for place, line in enumerate(self.lines):
            row = Row.of(line, 3)
            figure = next((name for name, patterns in headings.items() if is_all(patterns, row.label.strip(":"))), None)
            if figure and len(row.cells) == 2 and all(cell.number for cell in row.cells):
                rows[place] = (figure, row)
        if not rows or not {"mean", "sd"} <= {figure for figure, _ in rows.values()}:
            return False
        above = next((p for p in reversed(range(min(rows))) if self.lines[p].strip("-|: \t")), None)
        if above is None or any(cell.number for cell in Row.of(self.lines[above], 2).cells):
            return False
        names = [name for name in re.split(r"\s*(?:[\t|]|  )\s*", self.lines[above].strip()) if name]
        names = (names if len(names) > 1 else self.lines[above].split())[-2:]
        if len(names) < 2:
            return False
        self._take_columns(
            [(name, [(f, row.cells[i].number or "") for f, row in rows.values()]) for i, name in enumerate(names)]
        )
        self.used.update(range(above, max(rows) + 1))
        return True

    def _has_bare_coefficients(self) -> bool:
        """What R prints for a model without `summary`: a line of terms over a line of values."""
        for place, (above, below) in enumerate(zip(self.lines, self.lines[1:], strict=False)):
            terms, values = above.split(), below.split()
            is_numbers = all(re.fullmatch(NUMBER, value) for value in values)
            if terms[:1] == ["(Intercept)"] and len(terms) == len(values) and is_numbers:
                self.is_from_r = True
                for term, value in zip(terms, values, strict=True):
                    self._add("coefficient", value, of=self._term(term))
                self.used.update((place, place + 1))
                return True
        return False

    def _take_line(self, place: int) -> None:
        line = self.lines[place]
        found_figures: list[tuple[str, str]] = []
        for pattern in lookup("printouts.statements.alone"):
            if found := _statement(pattern).search(line):
                found_figures += found.groupdict().items()
                line = _blanked(line, found)
        if self.original[place].strip() and not line.strip(" \t,;.|"):
            for figure, number in found_figures:
                self._add(figure, number)
        elif not (
            is_all(lookup("printouts.titles"), self.lines[place].strip().strip(":")) or self._take_equation(place)
        ):
            return
        self.used.add(place)

    def _take_equation(self, place: int) -> bool:
        line = compiled("^the regression equation is:? ").sub("", self.lines[place].strip())
        if not (found := _EQUATION.fullmatch(line)) or is_all(lookup("printouts.part_label"), line):
            return False
        self.known = replace(self.known, y_name=self.known.y_name or found["y"])
        if not any(given.figure == "coefficient" for given in self.figures):
            self._add("coefficient", found["constant"], of=INTERCEPT)
            for term in _TERM.finditer(found["terms"]):
                self._add("coefficient", term["sign"] + term["number"], of=self._term(term["name"].strip()))
        elif len(terms := list(_TERM.finditer(found["terms"]))) == 1:
            self.known = replace(self.known, x_name=self.known.x_name or terms[0]["name"].strip())
        return True

    def _take_asides(self) -> None:
        is_aside = False
        for place, line in enumerate(self.lines):
            text = line.strip()
            if is_all(lookup("printouts.asides"), text):
                is_aside = True
            elif not self.original[place].strip() or is_all(lookup("printouts.part_label"), text):
                is_aside = False
            if is_aside:
                self.used.add(place)


def _blanked(line: str, found: re.Match[str]) -> str:
    return line[: found.start()] + " " * len(found[0]) + line[found.end() :]
