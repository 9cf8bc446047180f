"""Keeping long results short enough for a model's context."""

from collections.abc import Sequence
from dataclasses import replace

from leastwise.data.table import Table
from leastwise.data.text import match_key, one_line
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.problems import LeastwiseError
from leastwise.render.estimates import describe_estimates
from leastwise.render.prose import describe_rows
from leastwise.render.voice import voice_of
from leastwise.toolbox import answers, results
from leastwise.toolbox.remarks import reading_notes, worded
from leastwise_prompts import say

MOST_IN_FULL = 12  # estimates
MOST_COLUMNS = 40
_MOST_NOTES = 12


def estimates_in_brief(analysis: Analysis, estimates: Sequence[Estimate]) -> results.EstimatesResult:
    """A long list is not told again in the summary, and its estimates do not each repeat the fit's findings."""
    result = answers.estimates_result(analysis, estimates)
    if len(estimates) <= MOST_IN_FULL:
        return result
    voice = voice_of(analysis.fit)
    ends = [describe_estimates(analysis, [estimate, estimate], voice)[0] for estimate in (estimates[0], estimates[-1])]
    told = [say("tools.long_list", count=len(estimates)), *ends, *describe_rows(analysis, voice)]
    of_the_fit = worded(analysis.findings, voice)
    records = [
        record.model_copy(update={"findings": [notice for notice in record.findings if notice not in of_the_fit]})
        for record in result.estimates
    ]
    return result.model_copy(update={"summary": answers.summary_of(told, result.findings), "estimates": records})


def table_in_brief(table: Table, named: Sequence[str], containing: str | None) -> results.TableResult:
    """A wide table is described by the columns that are named, and then as many more as there is room for."""
    places = [p for p, column in enumerate(table.columns) if match_key(containing or "") in match_key(column.name)]
    if not places:
        raise LeastwiseError("invalid_arguments", "no_name_contains", text=one_line(containing or ""))
    matching = len(places)
    if matching > MOST_COLUMNS:
        places = sorted(list(dict.fromkeys([*map(table.place_of, named), *places]))[:MOST_COLUMNS])
    hidden = {column.name for place, column in enumerate(table.columns) if place not in places}
    shown = replace(
        table,
        columns=tuple(table.columns[place] for place in places),
        preview=tuple(tuple(row[place] for place in places) for row in table.preview[: 2 if hidden else None]),
        notes=tuple(note for note in table.notes if note[1].get("column") not in hidden)[
            : _MOST_NOTES if hidden else None
        ],
    )
    result = answers.table_result(shown)
    update: dict[str, object] = {"column_count": len(table.columns)}
    if hidden:
        facts = {
            "shown": len(places),
            "count": len(table.columns),
            "matching": matching,
            "last": table.columns[-1].name,
        }
        told = [say("tools.some_columns", rows=table.size, **facts), *reading_notes(shown)]
        update["summary"] = answers.summary_of(told, result.findings)
    return result.model_copy(update=update)
