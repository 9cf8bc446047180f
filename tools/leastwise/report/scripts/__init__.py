"""A study as a script for R or Python, which gives the same numbers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.report.scripts.languages import LANGUAGES, LanguageName, listed, quoted
from leastwise.report.scripts.recipe import Recipe
from leastwise_prompts import lookup

_MOST_INLINE = 200  # rows


class Script(NamedTuple):
    text: str
    data: Callable[[], str] | None  # makes the CSV that it reads, where the rows are too many to hold


def script_for(analysis: Analysis, estimates: Sequence[Estimate], language: LanguageName, data_file: str) -> Script:
    recipe, is_inline = Recipe(analysis, estimates, LANGUAGES[language]), analysis.data.n <= _MOST_INLINE
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"listed": listed, "quoted": quoted}
    text = environment.get_template(f"{language}.jinja").render(
        study=recipe, data_file=None if is_inline else data_file, words=lookup("report.script")
    )
    return Script(text, None if is_inline else recipe.csv)
