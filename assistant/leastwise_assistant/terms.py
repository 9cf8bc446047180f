"""A study's model as terms in the study's own columns, which can be added to, taken from and written as a formula."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from leastwise.data.periods import as_one_time
from leastwise.formula.parsing import parse
from leastwise.formula.tree import Expression, Input, inputs_of, substituted, unknowns_of
from leastwise.model.choice import SEASONAL, UNNAMED, YES_NO, Model
from leastwise.model.formulas import formula_text, read_formula
from leastwise.model.scales import LOG_ODDS, PLAIN, Scale
from leastwise.model.specification import specify
from leastwise.model.terms import CONSTANT, Factor, Grouping, Power, Term, crossed, grouping_of, in_order
from leastwise_assistant.study import Study


@dataclass(frozen=True)
class Terms:
    study: Study
    y: int
    scale: Scale
    terms: tuple[Term, ...]

    @classmethod
    def plain(cls, study: Study, xs: Iterable[int], y: int) -> "Terms":
        return cls(study, y, PLAIN, (CONSTANT,)).with_columns(xs)

    @classmethod
    def in_use(cls, study: Study) -> "Terms | None":
        """None where the model is a curve or an equation."""
        if study.y is None or not study.xs:
            return None
        specification = specify(replace(study.model, weights=None), [study.variable(place) for place in study.chosen])
        if not specification.terms or specification.terms[0].unknown:
            return None
        places: dict[Expression, Expression] = {Input(own): Input(place) for own, place in enumerate(study.xs)}

        def moved(factor: Factor) -> Factor:
            if isinstance(factor, Grouping):
                return Grouping(substituted(factor.expression, places))
            return Power(substituted(factor.base, places), factor.power)

        scale = PLAIN if specification.scale == LOG_ODDS else specification.scale  # the model's name says it
        return cls(study, study.y, scale, specification.terms).changed(moved)

    @property
    def formula(self) -> str:
        return formula_text(self.scale, self.terms, self.study.variables, self.y)

    @property
    def columns(self) -> list[int]:
        return list(dict.fromkeys(place for term in self.terms for place in term.inputs))

    def factor_of(self, column: int) -> Factor:
        """The form in which the model first uses the column; else its plain one."""
        used = (factor for term in self.terms for factor in term.factors if inputs_of(factor.expression) == [column])
        is_words = self.study.variable(column).kind == "category"
        return next(used, Grouping(Input(column)) if is_words else Power(Input(column)))

    def adding(self, terms: Iterable[Term]) -> "Terms":
        return replace(self, terms=in_order([*self.terms, *terms]))

    def keeping(self, is_kept: Callable[[Term], bool]) -> "Terms":
        return replace(self, terms=tuple(term for term in self.terms if is_kept(term)))

    def changed(self, change: Callable[[Factor], Factor]) -> "Terms":
        terms = [Term(tuple(dict.fromkeys(map(change, term.factors)))) for term in self.terms]
        return replace(self, terms=in_order(terms))

    def with_columns(self, columns: Iterable[int]) -> "Terms":
        return self.adding(Term((self.factor_of(column),)) for column in columns)

    def without_columns(self, columns: Sequence[int]) -> "Terms":
        return self.keeping(lambda term: not set(term.inputs) & set(columns))

    def using(self, column: int, new: Factor) -> "Terms":
        """With the column in this form, wherever it had any other."""
        present = self.with_columns([column])
        return present.changed(lambda factor: new if inputs_of(factor.expression) == [column] else factor)

    def as_groups(self, column: int) -> "Terms":
        return self.using(column, grouping_of(column, self.study.variables))

    def for_each(self, column: int) -> "Terms":
        """With every number's effect free to differ between the column's groups."""
        grouped = self.as_groups(column)
        numbers = [term for term in grouped.terms if term.powers and not term.groupings]
        return grouped.adding(crossed(numbers, [Term((grouped.factor_of(column),))]))


def with_formula(study: Study, text: str) -> Study:
    """The study with the formula's columns in its roles. One that only lists columns is the ordinary model of them."""
    x = next(iter(study.xs), None)
    formula = read_formula(text, study.variables, x, study.y)
    # `x` is always a dataset's first predictor.
    xs = sorted(formula.xs, key=lambda place: place != x or "x" not in unknowns_of(parse(text, study.variables)))
    is_ordinary = (formula.scale, formula.terms) == (PLAIN, Terms.plain(study, xs, formula.y).terms)
    before = study.model if formula.y == study.y else UNNAMED
    keeps_name = before.name in (YES_NO, SEASONAL) and formula.scale == PLAIN and formula.equation is None
    name = before.name if keeps_name else "linear"
    model = Model.of(name, formula=None if is_ordinary else text, weights=before.weights, is_open=before.is_open)
    if is_ordinary and (model.is_open or name == SEASONAL):
        xs = as_one_time(study.columns, xs)
    if (tuple(xs), formula.y) != (study.xs, study.y):
        study = replace(study, asked=(), figures=())
    return replace(study, xs=tuple(xs), y=formula.y, model=model, unnamed=())
