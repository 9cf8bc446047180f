"""Input past these sizes is refused with `too_large`."""

from leastwise.problems import LeastwiseError

MOST = {
    "rows": 20_000_000,
    "columns": 20_000,
    "cells": 100_000_000,
    "sheet_cells": 10_000_000,
    "file_bytes": 1_000_000_000,
    "message_bytes": 10_000_000,
    "predictors": 50,
    "degree": 12,
    "derived_predictors": 12,
    "digits": 40,
    "estimates": 200,
    "formula_characters": 1000,
    "term_digits": 600,
    "unknowns": 12,
    "coefficients": 200,
}
LARGEST_EXPONENT = 100


def enforce(limit: str, amount: int) -> None:
    if amount > MOST[limit]:
        raise LeastwiseError("too_large", f"too_many_{limit}", most=MOST[limit])
