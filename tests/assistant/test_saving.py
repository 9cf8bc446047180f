import errno
import json
import os
import shutil
import subprocess
import time
from fractions import Fraction
from pathlib import Path

import pytest

from leastwise.progress import Stopped, watching
from leastwise_assistant.commands import Export, Load, Saved
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.files import FileName
from leastwise_assistant.saving import Store
from support import LEASTWISE, rows_of, run, said, talk


def resumed():
    conversation = Conversation()
    return conversation, said(conversation.start([Saved("open")]))


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.json")}


@pytest.mark.parametrize("acknowledged", [1, 9, 30])
def test_a_kill_in_mid_turn_loses_no_acknowledged_pair(acknowledged):
    texts = ["a", "b", *(f"{i}, {i * i}" for i in range(200))]
    with subprocess.Popen(
        [LEASTWISE, "chat", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as chat:
        print(*(json.dumps({"text": text}) for text in texts), sep="\n", file=chat.stdin, flush=True)
        replies = [chat.stdout.readline() for _ in range(3 + acknowledged)]
        chat.kill()
        replies += [line for line in chat.stdout if line.endswith("\n")]
    promised = json.loads(replies[-1])["study"]["rows"]
    assert acknowledged <= len(promised) < 200
    assert json.loads(run("chat", "--json", "--resume").stdout)["study"]["rows"][: len(promised)] == promised


def test_a_study_outlives_its_file_and_keeps_every_digit(conversation):
    Path("d.csv").write_text("a,b\n1,0.1234567890123456789012345\n2,n/a\n3,7\n")
    talk(conversation, "d.csv")
    Path("d.csv").unlink()
    assert resumed()[0].study.columns[1].values() == [Fraction("0.1234567890123456789012345"), None, 7]


def test_two_running_copies_never_overwrite_each_other(conversation):
    talk(conversation, "/examples diet")
    other, _ = resumed()
    talk(conversation, "add 4, 181")
    assert "saved yours as a separate one" in talk(other, "add 5, 170")
    talk(conversation, "add 6, 172")
    store = Store()
    assert sorted(rows_of(store.open(entry.folder_name))[4:] for entry in store.entries()) == [
        [[4, 181], [6, 172]],
        [[5, 170]],
    ]


def test_a_full_disk_is_reported_and_the_conversation_goes_on(conversation, monkeypatch):
    talk(conversation, "/examples diet")

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left" in talk(conversation, "add 4, 181")
        assert resumed()[0].study.size == 4
    assert "Saving works again" in talk(conversation, "at month 5")
    assert resumed()[0].study.size == 5


def test_a_home_that_cannot_be_made_is_reported(tmp_path):
    (tmp_path / "file").touch()
    reply = talk(Conversation(Store(tmp_path / "file")), "/examples diet")
    assert "could not save" in reply
    assert "weight = 200" in reply


@pytest.mark.parametrize(
    ("file", "damage", "words"),
    [
        ("study.json", lambda text: text[:40], "damaged"),
        ("study.json", lambda text: text.replace('"y": 1', '"y": 7'), "damaged"),
        ("study.json", lambda text: text.replace('"format": 2', '"format": 3'), "newer leastwise"),
        ("study.json", lambda text: text.replace('"rows": 4', '"rows": 5'), "damaged"),
        ("rows-*.json", lambda text: text.replace("195,", ""), "damaged"),
        ("rows-*.json", lambda text: text.replace("195", "196"), "damaged"),
        ("rows-*.json", lambda text: text.replace("195", '"195"'), "damaged"),
    ],
)
def test_a_damaged_or_newer_study_is_reported_and_left_untouched(conversation, file, damage, words):
    talk(conversation, "/examples diet")
    folder = conversation.store.folder
    (path,) = folder.glob(f"*/{file}")
    path.write_text(damage(path.read_text()))
    before = everything(folder)
    other, reply = resumed()
    assert words in reply
    assert words.split()[0] in talk(other, "my studies")
    talk(other, "a", "b", "1, 2")
    assert before.items() <= everything(folder).items()


def test_studies_are_readable_by_their_owner_only(conversation):
    talk(conversation, "/examples diet")
    folder = conversation.store.folder
    assert {path.stat().st_mode & 0o077 for path in [folder, *folder.rglob("*")]} == {0}


def test_studies_can_be_named_listed_reopened_and_deleted(conversation):
    listed = talk(conversation, "/examples diet", "call this study Spring", "/examples town", "my studies")
    assert "1 A growing town 4" in listed
    assert "2 Spring 4" in listed
    assert "weight = 200" in talk(conversation, "open study spring")
    talk(conversation, "delete study 1", "no")
    assert len(conversation.store.entries()) == 2
    talk(conversation, "delete study 1", "yes")
    assert [entry.title for entry in conversation.store.entries()] == ["Spring"]


def test_a_study_in_the_first_format_opens_whole():
    store = Store()
    shutil.copytree(Path(__file__).parent / "format-1", store.folder / "old")
    study = store.open("old")
    assert (study.title, study.model.name, study.confidence, study.lettering) == ("Pond", "quadratic", 0.9, "mx+b")
    assert rows_of(study) == [[19_783, 1.5], [19_790, None], [19_797, 2.25], [19_811, 4], [19_825, 7.5]]
    assert (study.columns[0].variable.kind, study.columns[1].unread) == ("date", {1: "n/a"})
    assert (study.columns[1].variable.limits.high, study.asked) == (Fraction(25, 2), (("y", (Fraction(10),), ()),))


def test_neither_reopening_nor_a_question_elsewhere_splits_a_study(conversation):
    talk(conversation, "/examples diet")
    talk(resumed()[0], "at month 5")
    talk(conversation, "add 4, 181", "open study 1", "add 5, 170", "undo", "undo", "undo")
    assert [entry.rows for entry in conversation.store.entries()] == [4]


def test_undo_never_writes_an_older_state_over_another_copys_work(conversation):
    talk(conversation, "/examples diet")
    talk(resumed()[0], "add 4, 181")
    talk(conversation, "open study 1", "undo", "add 9, 150")
    assert sorted(rows_of(Store().open(e.folder_name))[-1] for e in Store().entries()) == [[4, 181], [9, 150]]


def test_a_study_deleted_elsewhere_is_saved_again_before_goodbye(conversation):
    talk(conversation, "/examples diet")
    talk(Conversation(), "delete study 1", "yes")
    assert "is saved" in talk(conversation, "quit")
    assert resumed()[0].study.size == 4


def test_a_study_that_was_left_unsaved_is_saved_once_the_disk_allows(tmp_path):
    (blocked := tmp_path / "blocked").touch()
    conversation = Conversation(Store(blocked))
    talk(conversation, "/examples diet", "/new")
    blocked.unlink()
    talk(conversation, "quit")
    assert [entry.rows for entry in conversation.store.entries()] == [4]


def test_undo_after_a_deletion_takes_nothing_else(conversation):
    reply = talk(conversation, "/examples town", "/examples diet", "add 4, 181", "delete study 2", "yes", "undo")
    assert ('brought back "A growing town"' in reply, conversation.study.size) == (True, 5)
    assert (len(conversation.store.entries()), conversation.store.deleted_entries()) == (2, [])


def test_undo_after_a_deletion_and_a_change_takes_the_change(conversation):
    talk(conversation, "/examples town", "/examples diet", "delete study 2", "yes", "/model quadratic", "undo")
    assert (conversation.study.model.name, len(conversation.store.deleted_entries())) == ("linear", 1)


def test_undo_brings_back_the_open_study_as_itself(conversation):
    talk(conversation, "/examples diet", "delete this study", "yes")
    assert conversation.store.entries() == []
    talk(conversation, "undo")
    assert ([entry.rows for entry in Store().entries()], Store().deleted_entries()) == ([4], [])


def test_a_deleted_study_is_listed_and_can_be_opened_later(conversation):
    assert "within 30 days" in talk(conversation, "/examples diet", "delete study 1", "yes")
    later, reply = resumed()
    assert ("(deleted; kept until" in reply, later.study.size) == (True, 0)
    assert "weight = 200" in talk(later, "open study 1")
    assert (len(Store().entries()), Store().deleted_entries()) == (1, [])


@pytest.mark.parametrize(("days", "kept"), [(29, 1), (31, 0)])
def test_a_deleted_study_is_erased_after_thirty_days(conversation, days, kept):
    talk(conversation, "/examples diet", "delete study 1", "yes")
    (folder,) = conversation.store.folder.glob("deleted/*")
    os.utime(folder, (time.time() - days * 86_400,) * 2)
    talk(conversation, "/examples town")
    assert len(list(folder.parent.iterdir())) == kept


def test_deleting_a_deleted_study_erases_it(conversation):
    assert "for good?" in talk(conversation, "/examples diet", "delete study 1", "yes", "delete study 1")
    talk(conversation, "yes")
    assert everything(conversation.store.folder) == {}
    assert "cannot be brought back" in talk(conversation, "undo")


@pytest.mark.parametrize("opening", [[], ["hours", "score"]])
def test_half_entered_rows_come_back_and_can_be_finished(conversation, opening):
    assert "is saved" in talk(conversation, *opening, "x = 1, 2, 3.5", "quit")
    later, _ = resumed()
    talk(later, "y = 2, 4, 7")
    assert rows_of(later.study) == [[1, 2], [2, 4], [3.5, 7]]
    assert resumed()[0].context.begun_rows == ()


def test_a_study_in_the_first_format_is_saved_in_the_present_one():
    shutil.copytree(Path(__file__).parent / "format-1", Store().folder / "old")
    before = resumed()[0].study
    talk(resumed()[0], "call this study Lake")
    assert json.loads((Store().folder / "old/study.json").read_text())["format"] == 2
    after = resumed()[0].study
    assert (rows_of(after), after.model, after.asked) == (rows_of(before), before.model, before.asked)


def test_a_long_study_whose_rows_are_damaged_is_listed_so(conversation):
    talk(conversation, "a,b\n" + "".join(f"{i},{i % 7}\n" for i in range(10_001)))
    (path,) = conversation.store.folder.glob("*/rows-*")
    path.write_bytes(path.read_bytes()[:-9])
    assert "b from a (damaged)" in talk(Conversation(), "my studies")


def test_an_old_rows_file_that_cannot_be_removed_is_no_failed_save(conversation, monkeypatch):
    talk(conversation, "/examples diet")
    unlink = Path.unlink

    def held_open(path, missing_ok=False):
        if path.name.startswith("rows-"):
            raise PermissionError(errno.EACCES, "in use by another process")
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", held_open)
    assert "could not save" not in talk(conversation, "add 4, 181")
    assert resumed()[0].study.size == 5


@pytest.mark.parametrize("name", ["d.csv", os.fsdecode(b"caf\xe9 100%41.csv")])
def test_a_study_remembers_its_source_and_never_exports_over_it(conversation, name):
    Path(name).write_text(original := "a,b,note\n1,2,new\n2,5,old\n3,7,worn\n")
    Path("soft.csv").symlink_to(name)
    Path("hard.csv").hardlink_to(name)
    conversation.perform([Load(FileName("soft.csv"))])
    later, _ = resumed()
    for target in (name, "soft.csv", "hard.csv"):
        assert "will not write over it" in said(later.perform([Export(FileName(target), replace=True)]))
    assert Path(name).read_text() == Path("soft.csv").read_text() == original


def test_a_request_that_is_stopped_changes_nothing(conversation):
    def stop(stage, share):
        raise Stopped

    talk(conversation, "/examples town", "/examples diet")
    with watching(stop):
        assert "nothing was changed" in talk(conversation, "add 4, 181")
        assert "nothing was changed" in talk(conversation, "undo")
        assert "nothing was changed" in talk(conversation, "/export d.csv")
    assert rows_of(conversation.study)[-1] == rows_of(resumed()[0].study)[-1] == [3, 185]
    assert not Path("d.csv").exists()
