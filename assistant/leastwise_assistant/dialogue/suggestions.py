"""What to do next, as phrases that the person could type."""

from fractions import Fraction

from leastwise.document.numbers import significant
from leastwise.fitting.fitted import Fitted
from leastwise.infer.analysis import Analysis
from leastwise.render.voice import model_name
from leastwise_assistant.commands import Confirm
from leastwise_assistant.dialogue.turn import Turn
from leastwise_prompts import lookup


def suggestions(turn: Turn) -> list[str]:
    study, context = turn.study, turn.context
    if context.pending:
        return list(lookup("dialogue.next.confirm")) if isinstance(context.pending, Confirm) else []
    stages = {
        "quiz": context.homework.quiz is not None,
        "guess": context.guessing,
        "known": bool(context.homework.known_in(study)),
        "start": study.is_blank,
        "naming": bool(study.unnamed) or study.size < 2,
        "entering": context.entering,
    }
    if stage := next((name for name, holds in stages.items() if holds), None):
        return list(lookup(f"dialogue.next.{stage}"))
    analysis = study.analysis_if_any()
    if analysis is None:
        return list(lookup("dialogue.next.no_fit"))
    steps = [*_remedies(turn, analysis), *_question(turn, analysis), *lookup("dialogue.next.fitted")]
    return list(dict.fromkeys(steps))[:4]


def _remedies(turn: Turn, analysis: Analysis) -> list[str]:
    remedies = []
    for finding in (check.finding for check in analysis.checks if check.finding):
        if "without" in finding.facts:
            remedies.append(turn.words("next.without", row=finding.rows[0]))
        elif isinstance(better := finding.facts.get("better"), Fitted):
            remedies.append(turn.words("next.try", model=model_name(better.model)))
        elif not finding.rows:
            remedies.append(turn.words("next.compare" if finding.code == "curved" else "next.residuals"))
    return remedies


def _question(turn: Turn, analysis: Analysis) -> list[str]:
    data = analysis.data
    if turn.study.asked or data.several or analysis.fit.labels:
        return []
    x = turn.study.amounts(turn.study.xs[0])
    middle = data.x.low + data.x.span * Fraction(3, 5) + data.x_variable.origin
    rounded = next(v for digits in range(1, 41) if abs((v := significant(middle, digits)) - middle) <= data.x.span / 8)
    return [turn.words("next.predict", value=x.cell(Fraction(round(middle)) if x.is_calendar else rounded))]
