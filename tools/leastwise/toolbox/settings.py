"""What to read and how to fit it, as plain values.

The tools check their arguments with pydantic, and the command line with argparse. Both arrive here, so a fit from the
command line never loads pydantic, which would take a quarter of its time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal, Self

from leastwise.data.cells import MissingCodes
from leastwise.data.dates import DateOrder
from leastwise.model.choice import Method


@dataclass(frozen=True)
class Settings:
    x: list[str] | None = None
    y: list[str] | None = None
    x_name: str | None = None
    y_name: str | None = None
    table: str | None = None
    file: str | None = None
    x_columns: Sequence[str] = ()
    y_column: str | None = None
    sheet: str | None = None
    date_order: DateOrder | None = None
    decimal: Literal["point", "comma"] | None = None
    missing_codes: MissingCodes | None = None
    model: str | None = None
    degree: int | None = None
    intercept: bool = True
    method: Method = "log"
    confidence: str = "0.95"
    formula: str | None = None
    where: str | None = None
    weights: str | None = None
    fixed: Sequence[str] = ()
    computed: Sequence[str] = ()
    replicates: Sequence[str] = ()
    y_min: str | None = None
    y_max: str | None = None

    @classmethod
    def of(cls, checked: object) -> Self:
        """From a tool's arguments or a command's options, which have the same names."""
        given = vars(checked)
        names = [field.name for field in fields(cls) if given.get(field.name) not in (None, "")]
        return cls(**{name: given[name] for name in names})
