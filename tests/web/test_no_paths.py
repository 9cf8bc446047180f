"""In a browser, nothing reads, writes or names a path on the server."""

import ast
import io
from pathlib import Path
from zipfile import ZipFile

import pytest

import leastwise_assistant
from leastwise_assistant.saving import Store
from leastwise_prompts import lookup
from support import CSV, OUR_FAULT

PACKAGE = Path(leastwise_assistant.__file__).parent
# The terminal's own front ends, the store of studies, the language model's settings, and the server's own start.
MAY_USE_PATHS = (
    "cli/",
    "tui/",
    "disk.py",
    "opening.py",
    "paths.py",
    "saving.py",
    "saved_format.py",
    "llm/connection.py",
)
MAY_USE_PATHS += ("web/seats.py", "web/serving.py")
MODULES_WITH_PATHS = {"os", "pathlib", "glob", "shutil", "tempfile", "subprocess", "fileinput", "sqlite3"}
NAMES_WITH_PATHS = {"open", "read_file", "write_files", "export", "Disk", "completions"}


def names_in(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Import(names=aliases):
                yield from {alias.name.partition(".")[0] for alias in aliases} & MODULES_WITH_PATHS
            case ast.ImportFrom(module=module, names=aliases):
                imported = {alias.name for alias in aliases}
                # A PurePath is only a name: it can open nothing.
                if imported != {"PurePath"}:
                    yield from ({module.partition(".")[0]} & MODULES_WITH_PATHS) | (imported & NAMES_WITH_PATHS)
            case ast.Call(func=ast.Name(id="open")):
                yield "open"


def test_the_conversation_has_no_way_to_a_path_but_the_files_that_it_is_handed():
    modules = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    found = {(name, used) for name, path in modules.items() for used in names_in(path)}
    assert ("disk.py", "read_file") in found
    # The terminal's conversation is the one that is handed none.
    assert {(name, used) for name, used in found if not name.startswith(MAY_USE_PATHS)} == {("conversation.py", "Disk")}


def test_no_text_reads_writes_or_reveals_a_file(server, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text(original := "salesmen,sold\n1,31337\n2,31338\n3,31340\n")
    client = server.owner()
    forms = ["{}", "open {}", "'{}'", "file://{}", "export {}", "predict for the values in {}", "a) plot b) export {}"]
    forms += [f"/{name} {{}}" for name, entry in lookup("commands").items() if "FILE" in entry.get("usage", "")]
    for form in forms:
        replies = []
        for name in ("secret.csv", "absent.csv"):
            client.upload("own.csv", CSV)
            reply = " ".join(client.say(text) for text in (form.format(tmp_path / name), "yes"))
            assert "31337" not in (reply + str(client.state)).replace(",", "") and OUR_FAULT not in reply, form
            replies.append(reply.replace(name, ""))
        assert replies[0] == replies[1], form
    assert secret.read_text() == original
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "secret.csv"]


@pytest.mark.parametrize("name", ["../../out.csv", "~/out.csv", "C:\\Users\\out.csv"])
def test_a_name_loses_its_folders(server, name):
    client = server.guest()
    client.upload(name, CSV)
    assert client.last["said"] == "Upload out.csv"
    client.do("export", name=name)
    assert client.downloaded()[0] == "out.csv"


def test_a_report_with_pictures_is_one_download(server):
    client = server.guest()
    client.say(CSV, "/export notes.md")
    name, content = client.downloaded()
    text, *pictures = (archive := ZipFile(io.BytesIO(content))).namelist()
    assert (name, text) == ("notes.zip", "notes.md")
    assert pictures and all(f"({picture})" in archive.read(text).decode() for picture in pictures)


def test_trouble_with_the_store_does_not_name_its_folder(server, tmp_path, monkeypatch):
    client = server.owner()
    client.say(CSV, "/new")
    next(Store().folder.glob("*/rows-*")).write_text("?")
    damaged = client.say("/resume 1")

    def full(self, *arguments):
        raise OSError(28, "No space left on device", str(self.folder))

    monkeypatch.setattr(Store, "save", full)
    unsaved = client.say(CSV)
    monkeypatch.setattr(Store, "delete", full)
    undeleted = client.say("/delete 1", "yes")
    assert "is damaged" in damaged and "could not save" in unsaved and "No space left" in undeleted
    assert tmp_path.name not in damaged + unsaved + undeleted
