"""An unknown word counts only where it restricts a question, or is the thing asked for."""

from collections.abc import Iterator, Sequence

from leastwise.figures.sheet import FIGURES
from leastwise_assistant.commands import Ask, Question, Reading, Show, UseColumns, UseModel, deeds
from leastwise_assistant.commands.figures import figures_asked
from leastwise_assistant.commands.forecasts import Forecast
from leastwise_assistant.understand.frames.frame import Frame
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.sentence import Found, Sentence
from leastwise_assistant.understand.spans.shapes import shape_of
from leastwise_assistant.understand.spans.span import Span
from leastwise_assistant.understand.text.patterns import compiled
from leastwise_assistant.understand.text.words import plain, split, stem
from leastwise_prompts import lookup


def _lacks_a_qualifier(clause: Clause) -> bool:
    """Whether y goes by the end of its name alone, as "e-book loans" does in "print book loans"."""
    name = split(plain(clause.study.variable(clause.study.chosen[-1]).label))
    mentions = (token.text.split() for token in clause.sentence.tokens if token.column == clause.study.y)
    return any(len(words) < len(name) and stem(words[-1]) == stem(name[-1]) for words in mentions)


def _seeks_no_duration(clause: Clause, commands: Reading, is_unnamed: bool) -> bool:
    """Whether "how long" cannot be asking for what an estimate gives."""
    lengthy = {column for column, dimension in clause.dimensions.items() if dimension in ("time", "length")}
    asked = [asked for command in commands if isinstance(command, Ask) for asked in command.questions]
    y = clause.study.chosen[-1]
    is_of_another_kind = clause.dimensions[y] and y not in lengthy and any(own.given == "x" for own in asked)
    return bool(is_of_another_kind) or (is_unnamed and not lengthy)


def _requests(clause: Clause, claimed: Sequence[Span]) -> Iterator[Sentence]:
    """The sentences that ask something or describe the case. The others, and the person's own news, are background."""
    for sentence in clause.sentences:
        gives_a_value = any(map(sentence.extent.meets, claimed)) and not sentence.has("personal")
        if len(clause.sentences) == 1 or gives_a_value or sentence.has("request_form") or sentence.has("supposing"):
            yield sentence


def _facts_of(clause: Clause, commands: Reading) -> set[str]:
    """What a rule's `when` can ask for."""
    study = clause.study
    facts = {"always", *(type(command).__name__ for command in commands)}
    for asked in (asked for command in commands if isinstance(command, Ask) for asked in command.questions):
        facts.add(f"given {asked.given}")
        if set(clause.sentence.columns).isdisjoint([study.y] if asked.given == "x" else study.xs):
            facts.add("unnamed")
    if any(isinstance(command, Ask | Forecast) for command in commands):
        is_firm = any(one.evidence.is_firm for columns in clause.stated.values() for one in columns.values())
        facts |= {"estimate"} if is_firm else {"estimate", "loose"}
    if any(isinstance(command, Forecast) for command in commands) and study.y not in clause.sentence.columns:
        facts.add("unnamed")
    requests = figures_asked(commands)
    facts |= {request.figure for request in requests}
    if "estimate" in facts or any(request.x for request in requests):
        facts.add("at_a_case")
    if requests and all(FIGURES[request.figure].about == "column" for request in requests):
        facts.add("of_a_column")
    if Show("residuals") in commands or any(r.figure == "residual" and not (r.rows or r.x) for r in requests):
        facts.add("of_no_row")
    if _seeks_no_duration(clause, commands, "unnamed" in facts):
        facts.add("timeless")
    if _lacks_a_qualifier(clause):
        facts.add("partly_named")
    return facts | {"measured"} if any(study.variable(x).unit_text for x in study.xs) else facts


def restrictions(clause: Clause, frame: Frame) -> Iterator[tuple[Span, str]]:
    """Each phrase that bears on the answer, with the name of the sentence that says why it was not used."""
    commands = deeds(frame.reading)
    if not any(isinstance(command, Question | UseColumns | UseModel) for command in commands):
        return
    facts = _facts_of(clause, commands)
    for sentence in _requests(clause, frame.claimed):
        shape = " ".join(shape_of(clause, token, frame.claimed) for token in sentence.tokens)
        for rule in lookup("lexicon.restrictions").values():
            applies = rule.get("when", "always") in facts and facts.isdisjoint(rule.get("unless", ()))
            for match in compiled(rule["pattern"]).finditer(shape) if applies else ():
                found = Found(sentence.tokens, match)
                span = found.span(next((name for name, text in match.groupdict().items() if text), 0))
                if not clause.is_background(span, frame.claimed):
                    yield span, rule["reason"]
