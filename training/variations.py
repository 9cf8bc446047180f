"""More phrasings, made from the labelled ones by changes whose effect on the label is certain."""

import random
from dataclasses import replace

from leastwise_assistant.understand.spans.levels import levels_in
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.text.labels import without_loose_end

JOINTS = [" and ", " and ", ", and ", ", ", ". ", "? ", "; ", ", then ", " then ", ". Also ", " and also ", ", plus "]
STANDING_ALONE = {"chat", "impossible", "possible"}


def _lacking(study, column):
    def moved(place):
        return place - (place > column)

    columns = (*study.columns[:column], *study.columns[column + 1 :])
    return replace(study, columns=columns, xs=tuple(map(moved, study.xs)), y=moved(study.y))


def made_impossible(phrasing):
    """The same request, of a table that lacks a spare column which it needs."""
    if "[" in phrasing.text or not phrasing.detail:
        return
    sentence, study, text = tag(phrasing.text, phrasing.study), phrasing.study, phrasing.text
    spans = {span: span.value for span in sentence.of_kind("column")}
    spans |= {span: column for span, (column, _) in levels_in(sentence).items()}
    needed = (c for c in set(spans.values()) if any(study.variable(c).name in part.detail for part in phrasing.parts))
    for column in sorted(set(needed) - set(study.chosen)):
        marked = text
        stretches = {sentence.wording.characters(span.start, span.stop) for span in spans if spans[span] == column}
        for first, end in sorted(stretches, reverse=True):
            marked = f"{marked[:first]}[{marked[first:end]}]{marked[end:]}"
        yield replace(
            phrasing, with_marks=marked, label="impossible", detail="", more=(), study=_lacking(study, column)
        )


def _joined(first, second, chance):
    words = second.gist.with_marks
    words = words[0].lower() + words[1:] if words[1:2].islower() else words
    text = f"{without_loose_end(first.gist.with_marks).rstrip('?.!')}{chance.choice(JOINTS)}¦{words}"
    return replace(first, with_marks=text, more=((second.label, second.detail),))


def varied(phrasings):
    """Each as it is; and some without their asides, in their parts, joined to another, or of a poorer table."""
    chance, single = random.Random(0), []
    for phrasing in phrasings:
        own = [phrasing, *(other for other in (phrasing.gist, *phrasing.requests) if chance.random() < 0.4)]
        yield from {each.text: each for each in reversed(own)}.values()
        yield from made_impossible(phrasing)
        if not phrasing.more and phrasing.label not in STANDING_ALONE:
            single = [other for other in single if other.study is phrasing.study]
            if single and chance.random() < 0.12:
                yield _joined(chance.choice(single), phrasing, chance)
            single.append(phrasing)
