"""The plot's settings: its axes, error bars, title and labels."""

from typing import Any

from leastwise_assistant.commands import Choose, Reading, Tell
from leastwise_assistant.commands.reports import SetPlot
from leastwise_assistant.understand.frames.frame import Frame, frame
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import pattern

Changes = dict[str, Any]

_AXES = ("log_x", "log_y")


@frame(yields_to=("define",))
def plot_settings(clause: Clause) -> Frame | None:
    texts, text_claims = _texts(clause)
    sentence = clause.sentence.without(text_claims)
    clause = clause.narrowed(sentence) if sentence.tokens else clause
    bars, bar_claims = _error_bars(clause) if sentence.tokens else ({}, [])
    scales = sentence.of_kind("axes")
    if scales and sentence.has("about_the_fit") and not sentence.of_kind("chart") and "plot" not in sentence.text:
        return None
    changes, claims = texts | bars, [*text_claims, *bar_claims]
    residual_plots = [span for span in sentence.of_kind("chart") if span.value == "residuals"]
    shows: Any = "residuals" if residual_plots else "plot"
    if scales:
        claims += [*scales, *residual_plots]
        if (axes := _axes(clause, scales)) is None:
            return Frame(_which_axis(changes), tuple(claims))
        changes |= axes
    return Frame((SetPlot(changes, shows),), tuple(claims)) if changes else None


def typed_span(clause: Clause, start: int, stop: int) -> Span:
    """The words between two offsets in the clause as it was typed."""
    wording = clause.sentence.wording
    shift = max(wording.typed.find(clause.typed), 0)
    words = wording.words_within(shift + start, shift + stop)
    return Span("words", words.start, words.stop)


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


def _error_bars(clause: Clause) -> tuple[Changes, list[Span]]:
    sentence = clause.sentence
    if not (terms := sentence.of_kind("error_bars")):
        return {}, []
    claims = [*terms, *(found.span() for found in sentence.find("of_replicates"))]
    if sentence.before(terms[0], "plot_taken_off_the") or sentence.after(terms[0], "plot_taken_off"):
        return {"error_bars": None}, [*claims, sentence.extent] if len(sentence.tokens) < 7 else claims
    for spread in ("sd", "ci", "se"):
        if found := sentence.find(f"bars.{spread}"):
            levels = [sentence.numbers[place].amount for place in found[0].numbers()]
            # Another level than the study's is left for the gate to name.
            is_level = all(float(level) in (clause.study.confidence, clause.study.confidence * 100) for level in levels)
            words = [sentence.tokens[place].span for place in found[0].places() if place not in found[0].numbers()]
            return {"error_bars": spread}, [
                *claims,
                found[0].span() if is_level else Span("words", words[0].start, words[-1].stop),
            ]
    return {"error_bars": "sd"}, claims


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
    if "linear" in kinds or sentence.has("plot_taken_off"):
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
