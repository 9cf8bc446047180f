"""The working behind r, r², s, t and p, a prediction and its intervals, and the line from a summary."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import sympy
from sympy import Expr, Symbol

from leastwise.algebra.numeric import shown_rows
from leastwise.algebra.setup import Setup, setup_of
from leastwise.algebra.sums import Sigma, fraction, n, rational
from leastwise.algebra.symbolic import line_formulas
from leastwise.algebra.typeset import Typesetter, step
from leastwise.arithmetic.distributions import t_critical
from leastwise.arithmetic.exact import root
from leastwise.data.variable import Variable
from leastwise.document.numbers import number, p_value
from leastwise.document.steps import Line, Step
from leastwise.document.table import TextTable
from leastwise.figures.summary import SummaryLine
from leastwise.fitting.fitted import Case
from leastwise.fitting.linear import LinearFit
from leastwise.infer.analysis import Analysis
from leastwise.model.choice import LINE
from leastwise.model.scales import LOG
from leastwise.model.specification import specify
from leastwise.problems import LeastwiseError
from leastwise.render.lettering import Lettering
from leastwise.render.voice import voice_of
from leastwise_prompts import lookup

r, s, h, t, SSE, SST, SE, sd_x, sd_y, t_star = sympy.symbols(["r", "s", "h", "t", "SSE", "SST", "SE", "sₓ", "sᵧ", "t*"])
df = Symbol("df")


class Sheet:
    """Works formulas out in turn: each is shown in letters, then in numbers, and its value is kept for the next."""

    def __init__(self, setup: Setup, known: Mapping[Expr, Fraction | int]) -> None:
        self.setup = setup
        self.values = {symbol: rational(value) for symbol, value in known.items()}

    def work(self, name: Expr, formula: Expr) -> Line:
        letters = self.setup.setter
        numbers = Typesetter(letters.unknowns, 10, self.values)
        if not numbers.is_exact(*(value for symbol, value in self.values.items() if formula.has(symbol))):
            numbers = numbers.rounding(7)
        filled, value = numbers.lay(formula), rational(fraction(formula.xreplace(self.values)))
        self.values[name] = value
        rounded = letters.rounding(7)
        return rounded.line(name, "=", formula, "=", filled, "=" if rounded.is_exact(value) else "≈", value)

    def state(self, name: Expr) -> Line:
        rounded, value = self.setup.setter.rounding(7), self.values[name]
        return rounded.line(name, "=" if rounded.is_exact(value) else "≈", value, fresh=False)


def _r_from_sums(x: Symbol, y: Symbol) -> Expr:
    def spread(u: Symbol, v: Symbol) -> Expr:
        return n * Sigma(u * v) - Sigma(u) * Sigma(v)

    return spread(x, y) / sympy.sqrt(spread(x, x) * spread(y, y))


class Working:
    def __init__(self, analysis: Analysis, lettering: Lettering) -> None:
        fit = analysis.fit
        if not isinstance(fit, LinearFit) or fit.weights or fit.specification.known:
            raise LeastwiseError("invalid_arguments", "no_direct_working")
        self.analysis, self.fit = analysis, fit
        self.setup = setup = setup_of(fit, lettering)
        self.is_line = fit.is_simple and setup.terms[0] == 1
        known: dict[Expr, Fraction | int] = {n: fit.n, df: fit.df, SSE: fit.squared_error, SST: fit.variation}
        known |= dict(zip(setup.unknowns, fit.solution, strict=True))
        if self.is_line:
            (x,), y, (_, (sum_x, sum_xx)), (sum_y, sum_xy) = setup.xs, setup.y, fit.matrix, fit.rhs
            known |= {
                Sigma(x): sum_x,
                Sigma(x**2): sum_xx,
                Sigma(y): sum_y,
                Sigma(x * y): sum_xy,
                self.setup.x_bar: sum_x / fit.n,
            }
            known |= {
                Sigma(y**2): fit.variation + sum_y**2 / fit.n,
                Sigma((x - self.setup.x_bar) ** 2): sum_xx - sum_x**2 / fit.n,
            }
        self.sheet = Sheet(setup, known)

    def steps(self, topic: str, case: Case) -> list[Step]:
        if not (self.fit.has_scatter or topic == "prediction" or (topic in ("r", "r_squared") and self.fit.variation)):
            raise LeastwiseError("invalid_arguments", "no_scatter")
        recipes = {
            "r": self._r() if self.is_line else self._r_squared(),
            "r_squared": self._r_squared(),
            "standard_error": self._standard_error(),
            "t": self._t(),
            "prediction": self._prediction(case),
        }
        return list(recipes[topic])

    def _table(self, key: str, rows: Mapping[int, Sequence[Fraction]], total: Fraction) -> TextTable:
        header = [
            heading.format(y=self.setup.y, y_hat=self.setup.y_hat) for heading in lookup(f"derivation.columns.{key}")
        ]
        body = [
            ["…"] * len(header) if i is None else [str(self.fit.data.row_number(i)), *(number(v, 5) for v in rows[i])]
            for i in shown_rows(self.fit.n)
        ]
        return TextTable(header, [*body, ["Σ", *[""] * (len(header) - 2), number(total, 7)]])

    def _points(self) -> Iterator[tuple[int, Case, Fraction]]:
        data = self.fit.data
        return (
            (i, data.case(i), self.setup.y_value(data.case(i), data.y[i])) for i in shown_rows(data.n) if i is not None
        )

    def _r(self) -> Iterator[Step]:
        fit, sheet, (x,), y = self.fit, self.sheet, self.setup.xs, self.setup.y
        lines = [sheet.state(self.setup.x_bar), sheet.work(self.setup.y_bar, Sigma(y) / n)]
        sheet.values[Sigma((y - self.setup.y_bar) ** 2)] = sheet.values[SST]
        lines += [
            sheet.work(sd, sympy.sqrt(Sigma(gap**2) / (n - 1)))
            for sd, gap in ((sd_x, x - self.setup.x_bar), (sd_y, y - self.setup.y_bar))
        ]
        yield step("working.spreads", lines)
        mean_x, mean_y, spread_x, spread_y = (
            fraction(sheet.values[name]) for name in (self.setup.x_bar, self.setup.y_bar, sd_x, sd_y)
        )
        scores = {
            i: ((fraction(self.setup.values_at(c)[x]) - mean_x) / spread_x, (v - mean_y) / spread_y)
            for i, c, v in self._points()
        }
        total = (fit.rhs[1] - fit.n * mean_x * mean_y) / (spread_x * spread_y)
        products = Sigma(Symbol("zₓzᵧ"))
        sheet.values[products] = rational(total)
        table = self._table("scores", {i: (zx, zy, zx * zy) for i, (zx, zy) in scores.items()}, total)
        yield step("working.scores", [table, sheet.work(r, products / (n - 1))])
        yield step("working.r_from_sums", [sheet.work(r, _r_from_sums(x, y))])

    def _residuals(self) -> Step:
        rows = {i: (y, f := self.fit.scaled_at(case), y - f, (y - f) ** 2) for i, case, y in self._points()}
        return step("working.residuals", [self._table("residuals", rows, self.fit.squared_error)])

    def _r_squared(self) -> Iterator[Step]:
        yield self._residuals()
        sheet = self.sheet
        if not self.fit.is_centred:
            sheet.values[SST] = rational(self.fit.variation + self.fit.n * self.fit.mean_y**2)
        lines = [sheet.state(SSE), sheet.state(SST), sheet.work(Symbol("r²"), 1 - SSE / SST)]
        if not self.fit.is_simple:
            lines.append(sheet.work(r, sympy.sqrt(Symbol("r²"))))
        yield step("working.r_squared" if self.fit.is_centred else "working.uncentred", lines)

    def _standard_error(self) -> Iterator[Step]:
        yield self._residuals()
        count = len(self.fit.solution)
        lines = [self.sheet.work(df, n - count), self.sheet.work(s, sympy.sqrt(SSE / df))]
        yield step("working.standard_error", lines, count=count)

    def _t(self) -> Iterator[Step]:
        yield from self._standard_error()
        sheet, fit = self.sheet, self.fit
        for place in range(int(fit.is_centred), len(fit.solution)):
            unknown = self.setup.unknowns[place]
            if self.is_line:
                error = sheet.work(SE, s / sympy.sqrt(Sigma((self.setup.xs[0] - self.setup.x_bar) ** 2)))
            else:
                sheet.values[Symbol("C")] = rational(fit.inverse[place][place])
                error = sheet.work(SE, s * sympy.sqrt(Symbol("C")))
            p = p_value(self.analysis.coefficients[place].p or 1)
            key = "working.t" if self.is_line else "working.t_general"
            yield step(key, [error, sheet.work(t, unknown / SE), p], unknown=unknown, df=fit.df)

    def _prediction(self, case: Case) -> Iterator[Step]:
        sheet, fit, setup, voice = self.sheet, self.fit, self.setup, voice_of(self.fit)
        estimate = self.analysis.predict(tuple(case))
        sheet.values |= setup.values_at(case)
        lines = [*map(sheet.state, setup.xs), sheet.work(setup.y_hat, setup.fitted)]
        if fit.specification.scale == LOG and estimate.y:
            lines.append(sheet.work(Symbol("ŷ"), sympy.exp(setup.y_hat)))
        yield step("working.prediction", lines, place=voice.at(case))
        if not (estimate.mean_interval and estimate.single_interval):
            return
        if self.is_line:
            gap = setup.xs[0] - self.setup.x_bar
            yield step("working.leverage", [sheet.work(h, 1 / n + gap**2 / Sigma(gap**2))])
        else:
            sheet.values[h] = rational(fit.leverage(case))
            yield step("working.leverage_general", [sheet.state(h)])
        sheet.values |= {
            s: rational(root(fit.variance)),
            t_star: rational(t_critical(self.analysis.confidence, fit.df)),
        }
        level = voice.say("sentences.level", level=self.analysis.confidence)
        for key, spread, (low, high) in (
            ("mean", h, estimate.mean_interval),
            ("single", 1 + h, estimate.single_interval),
        ):
            margin = sheet.work(Symbol("margin"), t_star * s * sympy.sqrt(spread))
            ends = voice.say(
                f"derivation.{'log_ends' if fit.specification.scale == LOG else 'ends'}", low=low, high=high
            )
            yield step(f"working.{key}", [sheet.state(s), sheet.state(t_star), margin, ends], level=level, df=fit.df)


def summary_steps(summary: SummaryLine, at: Sequence[Fraction], lettering: Lettering = "a+bx") -> list[Step]:
    line = specify(LINE, [Variable("x"), Variable("y")])
    setup = Setup(line, line.terms, 1, lettering)
    (constant, slope), (x,), y, x_bar, y_bar = setup.unknowns, setup.xs, setup.y, setup.x_bar, setup.y_bar
    symbols = {"n": n, "sum_x": Sigma(x), "sum_y": Sigma(y), "sum_xx": Sigma(x**2), "sum_xy": Sigma(x * y)}
    symbols |= {"sum_yy": Sigma(y**2), "mean_x": x_bar, "mean_y": y_bar, "sd_x": sd_x, "sd_y": sd_y, "r": r}
    symbols |= {"s_xx": Symbol("Sxx"), "s_xy": Symbol("Sxy"), "s_yy": Symbol("Syy")}
    symbols |= {"slope": slope, "constant": constant}
    sheet = Sheet(setup, {symbols[name]: value for name, value in summary.given.items()})
    steps = []
    if summary.form != "equation":
        ratio = r * sd_y / sd_x if summary.form == "moments" else symbols["s_xy"] / symbols["s_xx"]
        constant_is, slope_is = line_formulas(setup) if summary.form == "sums" else (y_bar - slope * x_bar, ratio)
        steps.append(step(f"summary.slope_from_{summary.form}", [sheet.work(slope, slope_is)]))
        steps.append(step("summary.constant", [sheet.work(constant, constant_is)]))
    if summary.form == "sums" and summary.r is not None:
        steps.append(step("working.r_from_sums", [sheet.work(r, _r_from_sums(x, y))]))
    fitted, rounded = setup.fitted.xreplace(sheet.values), Typesetter([x], 7)
    steps.append(step("summary.line", [rounded.line(setup.y_hat, "=" if rounded.is_exact(fitted) else "≈", fitted)]))
    for value in at:
        sheet.values[x] = rational(value)
        steps.append(step("summary.prediction", [sheet.work(setup.y_hat, setup.fitted)], x=number(value, 12)))
    return steps
