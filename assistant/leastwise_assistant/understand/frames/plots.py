"""The plot's settings: its axes, error bars, title and labels."""

from typing import Any, get_args

from leastwise.render.plots.settings import Spread
from leastwise_assistant.commands import Choose, Reading, Tell
from leastwise_assistant.commands.reports import SetPlot
from leastwise_assistant.understand.frames.frame import Frame, frame
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Sentence
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern

Changes = dict[str, Any]

_AXES = ("log_x", "log_y")


@frame(yields_to=("define",))
def plot_settings(clause: Clause) -> Frame | None:
    """Where the plot is also to be saved, the frame for that reads its settings."""
    sentence = clause.sentence.without(_texts(clause)[1])
    terms = sentence.of_kind("axes", "error_bars")
    if terms and sentence.has("asks_about_a_setting"):
        return Frame((Tell(f"reports.about.{terms[0].kind}"),), (sentence.extent,))
    return None if sentence.has("plot_is_saved") else read_settings(clause)


def read_settings(clause: Clause) -> Frame | None:
    changes, claims = _texts(clause)
    sentence = clause.sentence.without(claims)
    scales = sentence.of_kind("axes")
    if scales and sentence.has("about_the_fit") and not sentence.has("about_the_plot"):
        return None
    if bars := sentence.of_kind("error_bars"):
        changes["error_bars"], words = _spread(sentence, bars[0], clause.study.confidence)
        claims += [*bars, *words, *(found.span() for found in sentence.find("of_replicates"))]
    if (scales or bars) and sentence.has("only_takes_off"):
        claims.append(sentence.extent)
    residual_plots = [span for span in sentence.of_kind("chart") if span.value == "residuals"]
    if scales:
        claims += [*scales, *residual_plots]
        if (axes := _axes(clause.narrowed(sentence), scales)) is None:
            return Frame(_which_axis(changes), tuple(claims))
        changes |= axes
    return Frame((SetPlot(changes, "residuals" if residual_plots else "plot"),), tuple(claims)) if changes else None


def typed_span(clause: Clause, start: int, stop: int) -> Span:
    """The words between two offsets in the clause as it was typed."""
    shift = max(clause.sentence.wording.typed.find(clause.typed), 0)
    return clause.sentence.typed_stretch(shift + start, shift + stop)


def _texts(clause: Clause) -> tuple[Changes, list[Span]]:
    changes: Changes = {}
    claims, typed = [], clause.typed
    lowered = "".join(letter.lower()[0] for letter in typed)  # of the same length, so that offsets hold
    for name in ("title", "x_label", "y_label"):
        if found := pattern(f"plot_text_off.{name}").search(lowered):
            changes[name] = ""
        elif found := pattern(f"plot_text.{name}").search(lowered):
            start, stop = found.span(found.lastgroup or 0)
            if pattern("not_a_label").fullmatch(lowered[start:stop].strip(" .")):
                continue
            where = pattern("on_the_plot").search(lowered[start:stop].rstrip(" ."))
            text = typed[start : start + where.start() if where else stop]
            changes[name] = text.strip().removesuffix(".").strip("\"'“” ")
        else:
            continue
        claims.append(typed_span(clause, *found.span()))
    return changes, claims


def _spread(sentence: Sentence, term: Span, confidence: float) -> tuple[Spread | None, list[Span]]:
    """What the bars are to show, and the words that say so. Another level than the study's is left unclaimed."""
    if sentence.before(term, "plot_taken_off_the") or sentence.after(term, "plot_taken_off"):
        return None, []
    for spread in get_args(Spread):
        for found in sentence.find(f"bars.{spread}"):
            levels = [sentence.numbers[place].amount / 100 for place in found.numbers()]
            return spread, [
                found.span() if all(float(level) == confidence for level in levels) else found.span("words")
            ]
    return "sd", []


def _sides(clause: Clause) -> list[str]:
    sentence = clause.sentence
    named = {clause.side(column) for column in sentence.columns}
    # "Plot y against x" names both columns, and neither axis.
    named = named if len(named) == 1 else set()
    return [f"log_{side}" for side in "xy" if side in named or pattern(f"plot_{side}_side").search(sentence.text)]


def _axes(clause: Clause, scales: list[Span]) -> Changes | None:
    """None where it is not said which axis is meant."""
    sentence, kinds = clause.sentence, {scale.value for scale in scales}
    if {"log", "linear"} <= kinds:
        # "Log x axis and linear y axis": each says its own.
        parts = [(scale, _sides(clause.narrowed(sentence.only(sentence.places_of(scale))))) for scale in scales]
        return {side: scale.value == "log" for scale, sides in parts for side in sides} or None
    sides = _sides(clause)
    if (
        "linear" in kinds
        or sentence.before(scales[0], "plot_taken_off_the")
        or sentence.after(scales[0], "plot_taken_off")
    ):
        return dict.fromkeys(sides or _AXES, False)
    if "semi_log" in kinds:
        usual = "log_x" if clause.study.model.name in ("logarithmic", "dose_response") else "log_y"
        return {axis: axis in (sides or [usual]) for axis in _AXES}
    if "log_both" in kinds or sentence.has("plot_both_sides"):
        return dict.fromkeys(_AXES, True)
    return dict.fromkeys(sides, True) or None


def _which_axis(others: Changes) -> Reading:
    choices = {"log_x": ["log_x"], "log_y": ["log_y"], "both": list(_AXES)}
    readings = tuple((SetPlot(others | dict.fromkeys(axes, True)),) for axes in choices.values())
    return (Choose(readings, Tell("reports.which_axis"), tuple(Tell(f"reports.axes.{key}") for key in choices)),)
