"""From text to commands, offline. It reads the study and never changes it."""

from collections.abc import Callable
from dataclasses import replace

from leastwise_assistant import commands
from leastwise_assistant.commands import Context, Reading, Tell
from leastwise_assistant.study import Study
from leastwise_assistant.understand.entry.data import read_data, read_path
from leastwise_assistant.understand.entry.homework import read_homework
from leastwise_assistant.understand.entry.replies import could_be_a_name, read_names, read_reply
from leastwise_assistant.understand.entry.slash import Slash, find_slash
from leastwise_assistant.understand.reading.deciding import read_as
from leastwise_assistant.understand.reading.parts import in_parts
from leastwise_assistant.understand.reading.sequence import read_message
from leastwise_assistant.understand.spans.clause import Clause
from leastwise_assistant.understand.spans.tagging import tag, written_out
from leastwise_assistant.understand.stories import amend_story, read_story
from leastwise_assistant.understand.text.labels import first_label, labelled_parts, without_marks
from leastwise_assistant.understand.text.patterns import pattern

_LONGEST_REQUEST, _LONGEST_STORY = 600, 4000  # characters; anything longer can only be data


def understand(
    text: str, study: Study, context: Context, is_file: Callable[[str], bool] = lambda name: False
) -> Reading:
    text = text.strip("\n") if "\n" in text.strip() else text.strip()
    if not text:
        return (context.pending,) if context.pending else ()
    if len(text) > _LONGEST_STORY:
        return read_data(text, study, _awaited(context)) or (Tell("too_long"),)
    if "\n" not in text and (slash := find_slash(text)):
        return _read_slash(slash, study, context, is_file)
    if "\n" not in text and (reading := read_path(text, is_file)):
        return reading
    label, text = first_label(without_marks(text).strip(" ") or text) if not labelled_parts(text)[1] else ("", text)
    clause = _clause(text, study, context)
    reading = _read_answer(clause) or read_homework(text, study, context) or _read_data(clause) or _read_prose(clause)
    return (commands.Part(reading, label, is_alone=True),) if label else reading


def _clause(text: str, study: Study, context: Context) -> Clause:
    return Clause(text, tag(text[:_LONGEST_REQUEST], study), study, context)


def _read_answer(clause: Clause) -> Reading:
    answer, rest = read_reply(clause)
    if not (answer and rest):
        return answer
    # "Yes, remove row 3" agrees once; it does not ask for a second removal.
    again = understand(rest, clause.study, replace(clause.context, pending=None))
    repeats = {type(command) for command in again} & {type(command) for command in answer} - {
        commands.Ask,
        commands.Name,
    }
    return answer if repeats else (*answer, commands.Then(rest))


def _read_data(clause: Clause) -> Reading:
    sentence, context = clause.sentence, clause.context
    if context.homework.quiz and sentence.numbers and not sentence.has("editing"):
        return (Tell("quiz.one_number"),)
    if not context.entering and sentence.tagged == "NUM → NUM":
        return ()
    is_follow_up = sentence.tagged == "and NUM" or (sentence.tagged == "NUM" and context.last_was in ("x", "y"))
    if is_follow_up and not context.entering and not context.begun_rows:
        return read_as(clause, "ask")
    if slip := pattern("slip_in_a_pair").fullmatch(clause.typed.lower()):
        return read_data(f"{slip['first']}, {slip['meant']}", clause.study, 0)
    typed = clause.typed
    if "\n" not in typed and (plainer := written_out(typed.lower(), clause.study)) != typed.lower():
        typed = plainer
    elif pattern("yearless_pair").fullmatch(typed.lower()) and len(clause.study.chosen) == 2:
        return (Tell("which_year"),)
    elif not clause.study.unnamed and (found := pattern("pair_with_a_clock").fullmatch(typed)):
        return (Tell("minutes_and_seconds", {"text": found["clock"]}),)
    if order := pattern("add_these").match(typed.lower()):
        listed = read_data(typed[order.end() :], clause.study, 0)
        return listed if listed and isinstance(listed[-1], commands.AddRows | commands.Choose) else ()
    reading = read_data(typed, clause.study, _awaited(context))
    is_one_value = reading and isinstance(last := reading[-1], commands.AddValues) and len(last.values) == 1
    return (Tell("not_a_name"),) if is_one_value and clause.study.unnamed else reading


def _awaited(context: Context) -> int:
    return len(context.begun_rows[0]) if context.begun_rows else 0


def _read_prose(clause: Clause) -> Reading:
    text, sentence, study = clause.typed, clause.sentence, clause.study
    stands_alone = len(sentence.numbers) >= 6 and not any(map(sentence.has, ("adding", "editing", "only_a_list")))
    if (not study.size or stands_alone) and (story := read_story(text, study)):
        # Pairs in this study's own units, with no question, are more of its rows.
        in_own_units = any(evidence.unit > 4 for found in clause.stated.values() for _, evidence in found.values())
        if not (study.size and in_own_units and not sentence.has("story_question")):
            return story
    stem, parts = labelled_parts(without_marks(text))
    if parts:
        return in_parts(stem, parts, stem_asks=_clause(stem, study, clause.context).sentence.has("request_form"))
    if len(text) > _LONGEST_REQUEST:
        return (Tell("too_long"),)
    if isinstance(waiting := clause.context.pending, commands.Confirm) and waiting.prompt.key == "story.confirm":
        return amend_story(waiting, read_message(clause))
    if study.unnamed and study.has_roles and not clause.context.summary and could_be_a_name(text):
        return read_names(text, study)
    return read_message(clause)


def _read_slash(slash: Slash, study: Study, context: Context, is_file: Callable[[str], bool]) -> Reading:
    if not slash.entry:
        return (Tell("no_such_command", {"name": slash.name[:40]}),)
    intent, phrase = slash.entry.get("intent"), slash.phrase
    usage = Tell("usage", {"name": slash.name, "usage": slash.entry.get("usage", "")})
    if not slash.argument and intent in ("predict", "solve") and study.has_roles:
        return (commands.AskCase({}, "y" if intent == "solve" else "x"),)
    if slash.lacks_argument:
        return (usage,)
    if intent is None:
        return read_message(_clause(phrase, study, context))
    if intent in ("guess", "summary") and (reading := read_homework(phrase, study, replace(context, guessing=True))):
        return reading
    if intent in ("file", "summary"):
        return read_path(phrase, is_file) or (usage,)
    return read_as(_clause(phrase or slash.name, study, context), intent) or (usage,)
