"""From text to commands, offline. It reads the study and never changes it. docs/understanding.md is the guide."""

from collections.abc import Callable
from dataclasses import replace

from leastwise_assistant import commands
from leastwise_assistant.commands import Context, Reading, Tell
from leastwise_assistant.study import Study
from leastwise_assistant.understand.entry.data import read_data, read_path, read_values_in
from leastwise_assistant.understand.entry.ellipsis import in_full
from leastwise_assistant.understand.entry.guesses import read_guess
from leastwise_assistant.understand.entry.replies import could_be_a_name, read_names, read_reply
from leastwise_assistant.understand.entry.slash import Slash, find_slash
from leastwise_assistant.understand.exercises import read_exercise
from leastwise_assistant.understand.exercises.stand_in import read_of_figures
from leastwise_assistant.understand.reading.deciding import read_as
from leastwise_assistant.understand.reading.parts import in_parts
from leastwise_assistant.understand.reading.sequence import read_message
from leastwise_assistant.understand.spans.clause import LONGEST_REQUEST, Clause, clause_of
from leastwise_assistant.understand.stories import amend_story, read_story
from leastwise_assistant.understand.text.labels import first_label, labelled_parts, without_marks
from leastwise_assistant.understand.text.notation import without_latex

_LONGEST_EXERCISE = 6000  # characters; anything longer can only be data


def understand(
    text: str, study: Study, context: Context, is_file: Callable[[str], bool] = lambda name: False
) -> Reading:
    text = text.strip("\n") if "\n" in text.strip() else text.strip()
    if not text:
        return (context.pending,) if context.pending else ()
    if len(text) > _LONGEST_EXERCISE:
        return read_data(text, study, context.awaited) or (Tell("too_long"),)
    if "\n" not in text and (slash := find_slash(text)):
        return _read_slash(slash, study, context, is_file)
    if "\n" not in text and (reading := read_path(text, is_file)):
        return reading
    label, text = first_label(without_marks(without_latex(text)).strip(" ") or text)
    clause = clause_of(text, study, context)
    if not clause.sentence.tokens:  # only quotation marks
        return (commands.Unsure(text, ()),)
    reading = _read_answer(clause) or _read_follow_up(clause) or read_guess(clause)
    reading = reading or read_exercise(text, study, context) or read_values_in(clause) or _read_prose(clause)
    is_one_request = not any(isinstance(command, commands.Part | commands.Story) for command in reading)
    return (commands.Part(reading, label, is_alone=True),) if label and is_one_request else reading


def _read_answer(clause: Clause) -> Reading:
    answer, rest = read_reply(clause)
    if not (answer and rest):
        return answer
    # "Yes, remove row 3" agrees once; it does not ask for a second removal.
    again = understand(rest, clause.study, replace(clause.context, pending=None))
    repeated = {type(command) for command in again} & {type(command) for command in answer}
    return answer if repeated - {commands.Ask, commands.Name} else (*answer, commands.Then(rest))


def _read_follow_up(clause: Clause) -> Reading:
    """Only where the question in full is of the same kind as the last, and wholly understood."""
    if not (text := in_full(clause)):
        return ()
    reading = understand(text, clause.study, replace(clause.context, last_words=""))
    kinds, last = ({type(deed) for deed in commands.deeds(own)} for own in (reading, clause.context.last_question))
    is_whole = not any(isinstance(command, commands.Unanswered) for command in reading)
    return (commands.Then(text),) if kinds == last and is_whole else ()


def _read_story(clause: Clause) -> Reading:
    sentence, study = clause.sentence, clause.study
    stands_alone = len(sentence.numbers) >= 6 and not any(map(sentence.has, ("adding", "editing", "only_a_list")))
    if not stands_alone and (study.size or clause.context.homework.known_in(study)):
        return ()
    # Pairs in this study's own units, with no question, are more of its rows.
    in_own_units = any(evidence.unit > 4 for found in clause.stated.values() for _, evidence in found.values())
    is_more_rows = study.size and in_own_units and not sentence.has("story_question")
    return () if is_more_rows else read_story(clause.typed, study)


def _read_prose(clause: Clause) -> Reading:
    text, study, context = clause.typed, clause.study, clause.context
    stem, parts = labelled_parts(text)
    if not (parts and study.size) and (story := _read_story(clause)):
        return story
    if parts:
        return in_parts(stem, parts, stem_asks=clause_of(stem, study, context).sentence.has("request_form"))
    if len(text) > LONGEST_REQUEST:
        return (Tell("too_long"),)
    if isinstance(waiting := context.pending, commands.Confirm) and waiting.prompt.key == "story.confirm":
        return amend_story(waiting, read_message(clause))
    if context.homework.known_in(study):
        return read_of_figures(clause)
    asks_of_the_rows = study.size and clause.sentence.has("request_form") and clause.sentence.spans
    if study.unnamed and study.has_roles and could_be_a_name(text) and not asks_of_the_rows:
        return read_names(text, study)
    return read_message(clause)


def _read_slash(slash: Slash, study: Study, context: Context, is_file: Callable[[str], bool]) -> Reading:
    if not slash.entry:
        return (Tell("no_such_command", {"name": slash.name[:40]}),)
    intent, clause = slash.entry.get("intent"), clause_of(slash.phrase or slash.name, study, context)
    usage = (Tell("usage", {"name": slash.name, "usage": slash.entry.get("usage", "")}),)
    if not slash.argument and intent in ("predict", "solve") and study.has_roles:
        return (commands.AskCase({}, "y" if intent == "solve" else "x"),)
    if slash.lacks_argument:
        return usage
    match intent:
        case None:
            return read_message(clause)
        case "guess" if slash.argument:
            return read_guess(replace(clause, context=replace(context, guessing=True))) or usage
        case "summary":
            return read_exercise(slash.phrase, study, context) or usage
        case "file":
            return read_path(slash.phrase, is_file) or usage
        case "derive" | "define" if clause.sentence.of_kind("figure") or clause.sentence.has("of_a_prediction"):
            return read_message(clause)
        case "predict" | "solve" if context.homework.known_in(study):
            return read_of_figures(clause, intent)
    return read_as(clause, intent) or usage
