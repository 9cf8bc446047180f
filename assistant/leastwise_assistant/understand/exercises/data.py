"""An exercise that has data: laid out, or told in its sentences."""

from dataclasses import replace

from leastwise.data.reader import read_values
from leastwise.data.table import Series, Unusable
from leastwise_assistant.commands import Confirm, Reading, Show, Tell
from leastwise_assistant.commands.exercises import StartFrom
from leastwise_assistant.study import Study
from leastwise_assistant.understand.exercises.layouts import Layout, Listed, find_layout
from leastwise_assistant.understand.exercises.naming import (
    choose_roles,
    heading_and_role,
    is_an_index,
    names_in,
    subject_of,
    with_its_meaning,
    with_its_unit,
)
from leastwise_assistant.understand.exercises.questions import GAP, Questions, questions_in, without
from leastwise_assistant.understand.spans.tagging import tag
from leastwise_assistant.understand.stories import story_in
from leastwise_prompts import say

_EARLIEST_YEAR = 1500


def _columns(layout: Layout, story: str, study: Study) -> tuple[list[Series], list[str]]:
    """Each with the role that its heading marks. One with no name of its own takes the story's, or the study's."""
    headed = [
        (subject_of(c.heading, c.unit), "") if c.is_in_prose else heading_and_role(c.heading) for c in layout.columns
    ]
    told = names_in(story)
    if not study.size and not study.unnamed and len(study.chosen) == 2:
        told = {role: study.variable(place).name for role, place in zip("xy", study.chosen, strict=True)} | told
    columns, roles = list[Series](), list[str]()
    for place, ((name, role), listed) in enumerate(zip(headed, layout.columns, strict=True)):
        role = role or ("xy"[place] if not name and len(headed) == 2 and not any(own for _, own in headed) else "")
        name = with_its_unit(with_its_meaning(name, story), story) or told.get(role) or role or f"column {place + 1}"
        name = f"{name} {place + 1}" if name in [series.name for series in columns] else name
        if isinstance(series := read_values(name, listed.cells), Series):
            columns.append(series)
            roles.append(role)
    return columns, roles


def _row_names(labels: Listed) -> list[Series]:
    read = read_values(labels.heading or say("dialogue.story.row_names"), labels.cells)
    return [read.cells] if isinstance(read, Unusable) and read.cells else []


def with_data(text: str, study: Study) -> Reading:
    if not (layout := find_layout(text)):
        return ()
    rest = without(text, layout.spans)
    questions = questions_in(rest)
    is_told_in_a_line = questions.story and "\n" not in text and not any(c.is_in_prose for c in layout.columns)
    if not (questions.parts or (is_told_in_a_line and not study.size)):
        return ()
    if study.size and tag(rest[:200], study).has("orders_an_edit"):
        return ()
    columns, marked = _columns(layout, rest.replace(GAP, "\n"), study)
    if len(columns) < 2 or (any(c.is_in_prose for c in layout.columns) and _only_estimates(questions)):
        return ()
    xs, y = choose_roles(rest.replace(GAP, "\n"), columns, marked) or ((), None)
    if y and 0 not in xs and is_an_index(columns[0]):  # it only numbers the rows
        columns, xs, y = columns[1:], tuple(x - 1 for x in xs), y - 1
    if y is not None and layout.labels:
        columns += _row_names(layout.labels)
    questions = replace(questions, is_coded=not any(columns[x].known.high > _EARLIEST_YEAR for x in xs))
    reading = (StartFrom(tuple(columns), xs, y), questions.scene, *(questions.reading or [Show("fit")]))
    # In one line, beside a study that has data, the values could be something to ask about.
    return (Confirm(reading, Tell("confirm_new_data")),) if study.size and "\n" not in text else reading


def _only_estimates(questions: Questions) -> bool:
    """Whether it is a plain word problem, which the weights read better than these rules."""
    sentences = [tag(part.text, Study()) for part in questions.parts]
    asks_more = any(s.of_kind("figure", "model", "chart", "rounding") or s.has("a_task_besides") for s in sentences)
    return not (asks_more or questions.rules or any(part.label for part in questions.parts))


def with_a_story(text: str, study: Study) -> Reading:
    """The pairs are in its sentences, and it asks for more than estimates."""
    questions = questions_in(text)
    if not questions.parts or _only_estimates(questions) or not (story := story_in(questions.story, study)):
        return ()
    is_enough = len(story.rows) > 2 or not study.size
    return (replace(story, then=(questions.scene, *questions.reading)),) if is_enough else ()
