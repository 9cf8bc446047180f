import errno
import json
import os
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

from leastwise_assistant.commands import Saved
from leastwise_assistant.conversation import Conversation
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
        ("study.json", lambda text: text.replace('"format": 1', '"format": 2'), "newer leastwise"),
        ("rows-*.json", lambda text: text.replace("195,", ""), "damaged"),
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
    assert (study.columns[1].variable.limits.high, study.asked) == (Fraction(25, 2), (("y", (Fraction(10),)),))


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
    assert ("cannot be brought back" in reply, conversation.study.size) == (True, 5)
