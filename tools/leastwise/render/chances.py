"""A yes-or-no variable's values: its two words in the data, and percentages everywhere else."""

from dataclasses import dataclass
from fractions import Fraction

from leastwise.document.numbers import in_full, is_short, number, order_of, round_to, written
from leastwise.render.amounts import Amounts
from leastwise_prompts import say

_LEAST_SHOWN = Fraction(1, 10**6)


@dataclass(frozen=True, eq=False)
class Chances(Amounts):
    @property
    def event(self) -> str:
        return say("yes_no.event", name=self.variable.label, event=self.variable.levels[1])

    @property
    def label(self) -> str:
        return say("yes_no.chance", event=self.event)

    @property
    def heading(self) -> str:
        return self.symbol

    @property
    def symbol(self) -> str:
        return say("yes_no.symbol")

    def amount(self, value: Fraction, exact: bool = False) -> str:
        """A fitted chance is never rounded to a certainty."""
        if exact and is_short(value):
            return in_full(value * 100) + "%"
        if self.rounding:
            return self.rounding.text(value)
        nearer = min(value, 1 - value)
        if nearer < _LEAST_SHOWN:
            return say("yes_no.nearly_never" if value < Fraction(1, 2) else "yes_no.nearly_always")
        if value < Fraction(1, 2):
            return number(value * 100, 3) + "%"
        return written(round_to(value * 100, min(-1, order_of(nearer * 100) - 1))) + "%"

    def odds(self, value: Fraction) -> str:
        if min(value, 1 - value) < _LEAST_SHOWN:
            return say("yes_no.long_odds")
        odds = value / (1 - value)
        return say(
            "yes_no.odds_on" if odds >= 1 else "yes_no.odds_against", odds=number(odds, 3), against=number(1 / odds, 3)
        )

    def bare(self, value: Fraction, exact: bool = False) -> str:
        return self.amount(value, exact)

    def estimate_cell(self, value: Fraction) -> str:
        return self.amount(value)

    def between(self, low: Fraction, high: Fraction, exact: bool = False) -> str:
        return say("sentences.range", low=self.amount(low, exact), high=self.amount(high, exact))

    def cell(self, value: Fraction) -> str:
        return self.variable.levels[int(value)] if value in (0, 1) else self.amount(value)

    def named(self, value: Fraction, exact: bool = False) -> str:
        return f"{self.variable.label} = {self.cell(value)}"

    def difference(self, change: Fraction) -> str:
        return say("yes_no.points", count=number(change * 100, 3))
