import gc
import io
import json
import os
import resource
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest

from leastwise_assistant.cli import line_mode, main
from support import CSV, LEASTWISE, rows_of, run


def test_fit_answers_on_standard_output_and_says_what_it_read_on_standard_error():
    done = run("fit", "-", "--at", 15, "--target", 200, "--at", -30, stdin=CSV)
    assert done.returncode == 0
    assert all(
        words in done.stdout for words in ("sold = 51.67 + 8.326", "176.6", "18 salesmen", "probably impossible")
    )
    assert "I read 6 rows" in done.stderr


def test_fit_as_json_holds_the_estimates_too():
    table = "a,b,y\n1,2,9\n2,1,8\n3,5,22\n4,4,21\n"
    result = json.loads(run("fit", "-", "--x", "a", "--x", "b", "--at", "5;5", "--json", stdin=table).stdout)
    assert ([c["exact"] for c in result["coefficients"]], result["estimates"][0]["y"]) == (["1", "2", "3"], 26)


@pytest.mark.parametrize(
    ("words", "stdin", "status", "message"),
    [
        (["fit", "absent.csv"], "", 1, "no file at absent.csv"),
        (["fit", "-"], "d,v\n01/02/2024,1\n03/02/2024,2", 1, "--date-order"),
        (["fit", "-", "--model", "wiggly"], CSV, 2, "invalid choice"),
        (["call", "fit_regression", "--root", "absent"], "{}", 2, "not a folder"),
        (["report", "-"], CSV, 2, "required"),
    ],
)
def test_a_failure_has_its_own_status_and_no_output(words, stdin, status, message):
    done = run(*words, stdin=stdin)
    assert (done.returncode, done.stdout, message in done.stderr) == (status, "", True)


def test_a_failed_call_prints_its_json():
    done = run("call", "fit_regression", stdin="{oops")
    assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (1, "invalid_arguments")


def test_a_report_replaces_a_file_only_by_force():
    Path("out.csv").write_text("mine")
    assert "--force" in run("report", "-", "-o", "out.csv", stdin=CSV).stderr
    assert Path("out.csv").read_text() == "mine"
    assert run("report", "-", "-o", "out.csv", "--force", stdin=CSV).returncode == 0
    assert "fitted" in Path("out.csv").read_text()


@pytest.mark.parametrize(("style", "words"), [("text", "Σxy"), ("markdown", "```math"), ("latex", r"\end{document}")])
def test_derive_writes_each_format(style, words, capsys):
    assert main.run(["derive", "--format", style]) == 0
    assert words in capsys.readouterr().out


def test_a_conversation_collects_its_old_fits_as_often_as_usual(monkeypatch):
    usual = gc.get_threshold()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))
    assert (main.run(["chat", "--json"]), gc.get_threshold()) == (0, usual)


def test_json_lines_answers_every_line_even_a_bad_one():
    lines = ['{"text": "a"}', "nonsense", '{"text": 3}', '{"text": "b"}', json.dumps({"text": "1\t2\n2\t5"})]
    replies = [json.loads(line) for line in run("chat", "--json", stdin="\n".join(lines)).stdout.splitlines()]
    assert [reply["blocks"][-1]["data"]["about"] for reply in replies] == ["x_name", *["y_name"] * 3, "pairs", "pairs"]
    assert replies[-1]["study"] == {
        "x_names": ["a"],
        "y_name": "b",
        "model": "linear",
        "n": 2,
        "rows": [[1, 2], [2, 5]],
    }


def test_an_ascii_locale_gets_ascii_stand_ins():
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = run(stdin="/examples diet\nat month 60\n/plot\n/steps\n", env=env).stdout
    assert output.isascii()
    assert all(words in output for words in ("weight = 200 - 5 * month", "!! -100 lb", "Sum x^2"))


def test_a_closed_pipe_and_ctrl_c_end_quietly():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([LEASTWISE, "tools"], **pipes) as closed:
        closed.stdout.close()
        assert (closed.stderr.read(), closed.wait()) == (b"", 141)
    with subprocess.Popen(
        [LEASTWISE], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes
    ) as chat:
        chat.stdout.readline()
        chat.send_signal(signal.SIGINT)
        assert (chat.stderr.read(), chat.wait()) == (b"", 130)


def sparse_file():
    with Path("big").open("wb") as file:
        file.truncate(1_000_000_001)


def workbook_that_unpacks_huge():
    with (
        zipfile.ZipFile("big", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(101):
            part.write(bytes(10**7))


def repeated_rows():
    cells = '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="16000"/>'
    rows = f'<table:table-row table:number-rows-repeated="1000000">{cells}</table:table-row>'
    with zipfile.ZipFile("big", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="s">{rows}</table:table></office:spreadsheet>'
        )


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (sparse_file, []),
        (workbook_that_unpacks_huge, []),
        (repeated_rows, []),
        (lambda: Path("big").write_text("1,2\n" * 20_000_100), []),
        (lambda: Path("big").write_text(("1," * 30_000 + "\n") * 70), []),
        (lambda: Path("big").write_text("x,y\n1,1e999999999\n2,3"), []),
        (lambda: Path("big").write_text(CSV), ["--degree", "13"]),
        (lambda: Path("big").write_text(CSV), ["--x", "salesmen"] * 51),
        (
            lambda: Path("big").write_text("x,y\n1e-100,1\n" + "".join(f"{i}e98,{i}\n" for i in range(1, 20))),
            ["--degree", "12"],
        ),
        (lambda: Path("big").write_text(CSV), ["--formula", "sold ~ " + "salesmen + " * 100]),
        (
            lambda: Path("big").write_text("x,y\n" + "".join(f"{i},{i}\n" for i in range(300))),
            ["--formula", "y ~ factor(x)"],
        ),
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(make, options):
    make()
    done = run("fit", "big", *options, preexec_fn=capped)
    assert (done.returncode, "[too_large]" in done.stderr) == (1, True), done.stderr


def test_a_message_past_the_limit_is_refused_and_the_conversation_goes_on():
    huge = json.dumps({"text": "1,2\n" * 3_000_000})
    assert "too_large" in run("call", "fit_regression", stdin=huge, preexec_fn=capped).stdout
    replies = io.StringIO(
        run("chat", "--json", stdin=huge + '\n{"text": "age"}\n', preexec_fn=capped).stdout
    ).readlines()
    assert ("more than 10 MB" in replies[1], "predict from age" in replies[2]) == (True, True)


def test_line_mode_at_a_terminal_takes_a_paste_with_tabs_as_one_table():
    ours, theirs = os.openpty()
    with subprocess.Popen([LEASTWISE, "--plain"], stdin=theirs, stdout=subprocess.PIPE, text=True) as chat:
        os.write(ours, b"a\tb\n7\t99\n12\t152\n3\t81\n\x04\x04")
        assert "I read 3 rows" in chat.communicate(timeout=60)[0]
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("source", ["link.csv", "-"])
def test_not_even_force_writes_over_the_source(source):
    Path("own.csv").write_text(CSV)
    Path("link.csv").symlink_to("own.csv")
    with Path("own.csv").open() as piped:
        words = [LEASTWISE, "report", source, "-o", "own.csv", "--force"]
        done = subprocess.run(words, stdin=piped, capture_output=True, text=True)
    assert (done.returncode, "came from" in done.stderr, Path("own.csv").read_text()) == (1, True, CSV)


def test_an_interrupt_in_line_mode_stops_the_request_and_no_more(conversation, monkeypatch, capsys):
    typed = iter(["/examples diet", "add 4, 181", "add 5, 170", None])
    monkeypatch.setattr(line_mode, "_typed", lambda: next(typed))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    hear = conversation._understand

    def interrupted(text, *state):
        if text == "add 4, 181":
            signal.raise_signal(signal.SIGINT)
        return hear(text, *state)

    monkeypatch.setattr(conversation, "_understand", interrupted)
    line_mode.run_plain(conversation, [])
    assert "I stopped" in capsys.readouterr().out
    assert rows_of(conversation.study)[4:] == [[5, 170]]
