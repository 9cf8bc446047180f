"""The list of saved studies: showing, reopening and deleting them."""

from collections.abc import Sequence

from leastwise.data.text import match_key, one_line
from leastwise.document.table import TextTable
from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.commands import Context, Tell
from leastwise_assistant.dialogue.turn import Turn
from leastwise_assistant.saving import Entry, Store
from leastwise_assistant.study import Study
from leastwise_assistant.understand.words import pattern
from leastwise_prompts import listing, lookup, say


def manage_saved(store: Store, turn: Turn, command: commands.Saved) -> None:
    entries = store.entries()
    if not entries:
        turn.say("studies.none")
    elif command.action == "list":
        turn.cues.list_studies = True
        turn.show("table", studies_table(entries), turn.words("studies.how"))
    elif command.action == "open":
        mine = store.folder_name(turn.study)
        others = [entry for entry in entries if entry.folder_name != mine] or entries
        entry = _find(entries, command.which) if command.which else others[0]
        turn.study = store.open(entry.folder_name)
        turn.context = Context(entering=not turn.study.analysis_if_any())
        turn.say("studies.opened", title=entry_title(entry), n=entry.rows)
        turn.do(*[commands.Show("fit")] * (not turn.context.entering))
    elif command.action == "delete":
        own = store.folder_name(turn.study) if command.which in lookup("language.this_study") else None
        entry = _find(entries, own or command.which)
        question = Tell("studies.confirm_delete", {"title": entry_title(entry), "n": entry.rows})
        turn.do(commands.Confirm((commands.Saved("delete_confirmed", entry.folder_name),), question))
    else:
        entry = _find(entries, command.which)
        store.delete(entry.folder_name)
        turn.note(last_was="deletion")
        turn.say("studies.deleted", title=entry_title(entry))
        if entry.folder_name == store.folder_name(turn.study):
            turn.study, turn.context = Study(), Context()


def by_title(store: Store, text: str) -> commands.Reading:
    """ "Open Diet" is a request only if a study has that title: "open rate" is a fine name for a variable."""
    if not (found := pattern("opening_by_title").fullmatch(text[:300].lower().strip(" .!"))):
        return ()
    titles = [e.title for e in store.entries() if e.title and match_key(e.title) == match_key(found["title"])]
    return (commands.Saved("open", titles[0]),) if titles else ()


def entry_title(entry: Entry) -> str:
    if entry.problem:
        return say(f"dialogue.studies.{entry.problem.reason}")
    key = "untitled" if entry.y_name else "unchosen"
    return entry.title or say(f"dialogue.studies.{key}", x=listing(list(entry.x_names[:4])), y=entry.y_name)


def studies_table(entries: Sequence[Entry]) -> TextTable:
    rows = [
        [str(place), entry_title(entry), f"{entry.rows:,}", f"{entry.changed.astimezone():%Y-%m-%d %H:%M}"]
        for place, entry in enumerate(entries, 1)
    ]
    return TextTable(lookup("dialogue.studies.header"), rows, text_columns=(0, 1))


def _find(entries: Sequence[Entry], which: str) -> Entry:
    wanted = match_key(which)
    exact = [
        e for place, e in enumerate(entries, 1) if wanted in (str(place), e.folder_name, match_key(entry_title(e)))
    ]
    found = exact or [entry for entry in entries if wanted and wanted in match_key(entry_title(entry))]
    if len(found) != 1:
        raise LeastwiseError("invalid_arguments", "which_study", name=one_line(which))
    return found[0]
