"""A whole exercise in one paste: a story, the data or figures in its place, and the parts."""

from leastwise.figures.printouts import read_printout
from leastwise_assistant.commands import Context, Reading
from leastwise_assistant.study import Study
from leastwise_assistant.understand.exercises.data import with_a_story, with_data
from leastwise_assistant.understand.exercises.known import with_amended_figures, with_figures, with_sums_in_a_line

_LEAST_DIGITS = 4  # in any table, printout or story


def read_exercise(text: str, study: Study, context: Context) -> Reading:
    text = with_sums_in_a_line(text)
    digits = sum(map(str.isdigit, text))
    if reading := with_amended_figures(text, study, context):
        return reading
    if digits < _LEAST_DIGITS:
        return with_figures(text, None, study, context) if digits else ()
    if printout := read_printout(text) if "\n" in text or text.count("=") > 2 else None:
        return with_figures(text, printout, study, context)
    return with_data(text, study) or with_figures(text, None, study, context) or with_a_story(text, study)
