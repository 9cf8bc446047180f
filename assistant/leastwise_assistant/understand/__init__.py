"""From text to commands, offline. It reads the study and never changes it."""

from dataclasses import replace

from leastwise_assistant import commands
from leastwise_assistant.commands import Context, Reading, Tell
from leastwise_assistant.study import Study
from leastwise_assistant.understand.corrections import amend_story
from leastwise_assistant.understand.data_entry import read_data, read_path
from leastwise_assistant.understand.homework import read_homework
from leastwise_assistant.understand.replies import could_be_a_name, read_names, read_reply
from leastwise_assistant.understand.request import Request
from leastwise_assistant.understand.requests import read_as, read_request
from leastwise_assistant.understand.stories import read_story
from leastwise_assistant.understand.tagging import tag, written_out
from leastwise_assistant.understand.words import pattern
from leastwise_prompts import lookup

_LONGEST_REQUEST, _LONGEST_STORY = 600, 4000  # characters; anything longer can only be data


def understand(text: str, study: Study, context: Context) -> Reading:
    text = text.strip("\n") if "\n" in text.strip() else text.strip()
    if not text:
        return (context.pending,) if context.pending else ()
    if len(text) > _LONGEST_STORY:
        return read_data(text, study, _awaited(context)) or (Tell("too_long"),)
    if "\n" not in text and (reading := _read_command(text, study, context) or read_path(text)):
        return reading
    request = Request(text, tag(text[:_LONGEST_REQUEST], study), study, context)
    return _read_answer(request) or read_homework(text, study, context) or _read_data(request) or _read_prose(request)


def _read_answer(request: Request) -> Reading:
    answer, rest = read_reply(request)
    if not (answer and rest):
        return answer
    # "Yes, remove row 3" agrees once; it does not ask for a second removal.
    again = understand(rest, request.study, replace(request.context, pending=None))
    repeats = {type(command) for command in again} & {type(command) for command in answer} - {
        commands.Ask,
        commands.Name,
    }
    return answer if repeats else (*answer, commands.Then(rest))


def _read_data(request: Request) -> Reading:
    sentence, context = request.sentence, request.context
    if context.quiz_item is not None and sentence.numbers and not sentence.has("editing"):
        return (Tell("quiz.one_number"),)
    if not context.entering and sentence.tagged == "NUM → NUM":
        return ()
    is_follow_up = sentence.tagged == "and NUM" or (sentence.tagged == "NUM" and context.last_was in ("x", "y"))
    if is_follow_up and not context.entering and not context.begun_rows:
        return read_as(request, "ask")
    if slip := pattern("slip_in_a_pair").fullmatch(request.typed.lower()):
        return read_data(f"{slip['first']}, {slip['meant']}", request.study, 0)
    typed = request.typed
    if "\n" not in typed and (plainer := written_out(typed.lower(), request.study)) != typed.lower():
        typed = plainer
    elif pattern("yearless_pair").fullmatch(typed.lower()) and len(request.study.chosen) == 2:
        return (Tell("which_year"),)
    elif not request.study.unnamed and (found := pattern("pair_with_a_clock").fullmatch(typed)):
        return (Tell("minutes_and_seconds", {"text": found["clock"]}),)
    if order := pattern("add_these").match(typed.lower()):
        listed = read_data(typed[order.end() :], request.study, 0)
        return listed if listed and isinstance(listed[-1], commands.AddRows | commands.Choose) else ()
    reading = read_data(typed, request.study, _awaited(context))
    is_one_value = reading and isinstance(last := reading[-1], commands.AddValues) and len(last.values) == 1
    return (Tell("not_a_name"),) if is_one_value and request.study.unnamed else reading


def _awaited(context: Context) -> int:
    return len(context.begun_rows[0]) if context.begun_rows else 0


def _read_prose(request: Request) -> Reading:
    text, sentence, study = request.typed, request.sentence, request.study
    stands_alone = len(sentence.numbers) >= 6 and not any(map(sentence.has, ("adding", "editing", "only_a_list")))
    if (not study.size or stands_alone) and (story := read_story(text, study)):
        # Pairs in this study's own units, with no question, are more of its rows.
        in_own_units = any(evidence.unit > 4 for found in request.options.values() for _, evidence in found.values())
        if not (study.size and in_own_units and not sentence.has("story_question")):
            return story
    if len(text) > _LONGEST_REQUEST:
        return (Tell("too_long"),)
    if isinstance(waiting := request.context.pending, commands.Confirm) and waiting.prompt.key == "story.confirm":
        return amend_story(waiting, read_request(request))
    if study.unnamed and study.has_roles and not request.context.summary and could_be_a_name(text):
        return read_names(text, study)
    return read_request(request)


def _read_command(text: str, study: Study, context: Context) -> Reading:
    """A slash command, or a bare word that stands for one."""
    known = lookup("commands")
    name, _, rest = text.removeprefix("/").partition(" ")
    if not text.startswith("/"):
        bare = text.lower().replace(",", "").strip(" .!") or text
        name, rest = next((key for key, entry in known.items() if bare in entry.get("words", [])), ""), ""
        if not name:
            return ()
    if not (entry := known.get(name.lower())):
        return (Tell("no_such_command", {"name": name[:40]}),) if name.isalpha() else ()
    usage = Tell("usage", {"name": name.lower(), "usage": entry.get("usage", "")})
    if not rest and entry["intent"] in ("predict", "solve") and study.has_roles:
        return (commands.AskCase({}, "y" if entry["intent"] == "solve" else "x"),)
    if not rest and not entry.get("usage", "[").startswith("["):
        return (usage,)
    phrase = entry.get("phrase", "{}").format(rest).strip()
    if entry["intent"] in ("guess", "summary") and (
        reading := read_homework(phrase, study, replace(context, guessing=True))
    ):
        return reading
    request = Request(phrase, tag(phrase[:_LONGEST_REQUEST], study), study, context)
    reading = read_path(phrase) if entry["intent"] in ("file", "summary") else read_as(request, entry["intent"])
    return reading or (usage,)
