"""The list of saved studies: showing, reopening, deleting and restoring them."""

from collections.abc import Sequence

from leastwise.data.text import match_key, one_line
from leastwise.document.table import TextTable
from leastwise.problems import LeastwiseError
from leastwise_assistant import commands
from leastwise_assistant.commands import Context, Tell
from leastwise_assistant.dialogue.turn import Turn
from leastwise_assistant.saving import KEPT_FOR, Entry, Store
from leastwise_assistant.study import Study
from leastwise_assistant.understand.text.patterns import pattern
from leastwise_prompts import listing, lookup, say


def all_entries(store: Store) -> list[Entry]:
    """As they are listed and numbered: the deleted ones last."""
    return [*store.entries(), *store.deleted_entries()]


def manage_saved(store: Store, turn: Turn, command: commands.Saved) -> None:
    entries = all_entries(store)
    if not entries:
        turn.say("studies.none")
    elif command.action == "open" and command.which:
        _open(store, turn, _find(entries, command.which))
    elif command.action == "open" and (latest := _latest(entries, store.folder_name(turn.study))):
        _open(store, turn, latest)
    elif command.action == "delete":
        own = store.folder_name(turn.study) if command.which in lookup("lexicon.this_study") else None
        _ask_to_delete(turn, _find(entries, own or command.which))
    elif command.action == "delete_confirmed":
        _delete(store, turn, _find(entries, command.which))
    elif command.action == "erase_confirmed":
        entry = _find(entries, command.which)
        store.erase(entry.folder_name)
        turn.note(just_deleted=(entry.folder_name,))  # so that undo says it is gone, and takes nothing else
        turn.say("studies.erased", title=entry_title(entry))
    else:
        turn.cues.list_studies = True
        has_deleted = any(entry.kept_until for entry in entries)
        turn.show("table", studies_table(entries), turn.words("studies.how_deleted" if has_deleted else "studies.how"))


def undo_deletion(store: Store, turn: Turn) -> None:
    *earlier, last = turn.context.just_deleted
    turn.note(just_deleted=tuple(earlier))
    store.restore(last)
    if entry := next((entry for entry in store.entries() if entry.folder_name == last), None):
        turn.say("studies.restored", title=entry_title(entry))
    else:
        turn.say("studies.gone")


def context_of(store: Store, study: Study) -> Context:
    """Where the conversation stands on coming back to a study."""
    return Context(entering=not study.analysis_if_any(), begun_rows=store.begun_rows(study))


def _latest(entries: Sequence[Entry], own_folder: str | None) -> Entry | None:
    """The latest study other than the open one, if there is another."""
    kept = [entry for entry in entries if not entry.kept_until]
    return min(kept, key=lambda entry: entry.folder_name == own_folder, default=None)


def _open(store: Store, turn: Turn, entry: Entry) -> None:
    if entry.kept_until:
        store.restore(entry.folder_name)
    try:
        turn.study = store.open(entry.folder_name)
    except LeastwiseError as problem:
        raise LeastwiseError(problem.code, problem.reason, path=turn.files.mention(problem.facts["path"])) from None
    turn.context = context_of(store, turn.study)
    turn.say(
        "studies.reopened_deleted" if entry.kept_until else "studies.opened", title=entry_title(entry), n=entry.rows
    )
    if not turn.context.entering:
        turn.do(commands.Show("fit"))


def _ask_to_delete(turn: Turn, entry: Entry) -> None:
    facts = {"title": entry_title(entry), "n": entry.rows, "days": KEPT_FOR.days}
    if entry.kept_until:
        step, question = commands.Saved("erase_confirmed", entry.folder_name), "studies.confirm_erase"
    else:
        step, question = commands.Saved("delete_confirmed", entry.folder_name), "studies.confirm_delete"
    turn.do(commands.Confirm((step,), Tell(question, facts)))


def _delete(store: Store, turn: Turn, entry: Entry) -> None:
    store.delete(entry.folder_name)
    turn.say("studies.deleted", title=entry_title(entry), days=KEPT_FOR.days)
    if entry.folder_name == store.folder_name(turn.study):
        # Undo steps back to the study, and saving it brings its folder back.
        turn.study, turn.context = Study(), Context()
    else:
        turn.note(just_deleted=(*turn.context.just_deleted, entry.folder_name))


def by_title(store: Store, text: str) -> commands.Reading:
    """ "Open Diet" is a request only if a study has that title: "open rate" is a fine name for a variable."""
    if not (found := pattern("opening_by_title").fullmatch(text[:300].lower().strip(" .!"))):
        return ()
    titles = [e.title for e in all_entries(store) if e.title and match_key(e.title) == match_key(found["title"])]
    return (commands.Saved("open", titles[0]),) if titles else ()


def entry_title(entry: Entry) -> str:
    if not entry.x_names:
        return say("dialogue.studies.unknown")
    key = "untitled" if entry.y_name else "unchosen"
    return entry.title or say(f"dialogue.studies.{key}", x=listing(list(entry.x_names[:4])), y=entry.y_name)


def _listed_title(entry: Entry) -> str:
    title = entry_title(entry)
    if entry.problem:
        title = say(f"dialogue.studies.{entry.problem.reason}", title=title)
    if entry.kept_until:
        title = say("dialogue.studies.kept_until", title=title, day=f"{entry.kept_until.astimezone():%Y-%m-%d}")
    return title


def studies_table(entries: Sequence[Entry]) -> TextTable:
    rows = [
        [str(place), _listed_title(entry), f"{entry.rows:,}", f"{entry.changed.astimezone():%Y-%m-%d %H:%M}"]
        for place, entry in enumerate(entries, 1)
    ]
    return TextTable(lookup("dialogue.studies.header"), rows, text_columns=(0, 1))


def _find(entries: Sequence[Entry], which: str) -> Entry:
    wanted = match_key(which)
    exact = [
        e for place, e in enumerate(entries, 1) if wanted in (str(place), e.folder_name, match_key(entry_title(e)))
    ]
    found = exact or [entry for entry in entries if wanted and wanted in match_key(entry_title(entry))]
    found = [entry for entry in found if not entry.kept_until] or found
    if len(found) != 1:
        raise LeastwiseError("invalid_arguments", "which_study", name=one_line(which))
    return found[0]
