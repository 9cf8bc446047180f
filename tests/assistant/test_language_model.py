import json
import os
import threading

import pytest

from leastwise_assistant.cli import main
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.llm.helper import Helper
from scripted_server import SILENCE, scripted
from support import rows_of, run, said, talk

ODD = "zorp 40 blarg wibble"


def reading(action, *numbers, row=None):
    return json.dumps({"action": action, "numbers": numbers, "row": row})


def dieting(server, **settings):
    conversation = Conversation(helper=Helper("ollama:tiny", server.url, **settings))
    assert f"to tiny at 127.0.0.1:{server.server_port}" in said(conversation.start())
    talk(conversation, "/examples diet")
    return conversation


def test_the_model_is_asked_only_when_needed_and_the_usual_warnings_follow():
    with scripted(reading("predict_y", 40)) as server:
        conversation = dieting(server)
        talk(conversation, "what about month 4?")
        assert not server.requests
        reply = talk(conversation, ODD)
    assert "puts weight at 0 lb" in reply
    assert "probably impossible" in reply
    assert server.requests[0]["response_format"]["type"] == "json_schema"


def test_units_are_converted_by_our_rules():
    with scripted(reading("predict_y", 2)) as server:
        assert "At month 24" in talk(dieting(server), "zorp two years blarg wibble")


def test_a_change_waits_for_a_yes():
    with scripted(reading("change_y", 40, row=2)) as server:
        conversation = dieting(server)
        assert "Shall I change row 2 to weight 40 lb?" in talk(conversation, ODD)
        assert rows_of(conversation.study)[1] == [1, 195]
        talk(conversation, "yes")
        assert rows_of(conversation.study)[1] == [1, 40]


@pytest.mark.parametrize(
    "replies",
    [
        [reading("predict_y", 41)],
        [reading("answer"), "You will weigh 163 lb by summer."],
        [reading("answer"), "You lose about seventeen pounds."],
        [reading("answer"), "You will weigh -195 lb."],
    ],
)
def test_an_invented_figure_is_never_shown(replies):
    with scripted(*replies) as server:
        reply = talk(dieting(server), ODD)
    assert "neither your words nor the results" in reply
    assert not any(figure in reply for figure in ("41", "163", "seventeen"))


def test_an_open_answer_keeps_the_warnings_that_the_model_left_out():
    with scripted(reading("answer"), "You lose 5 lb each month, so all is well.") as server:
        reply = talk(dieting(server), "at month 40", ODD)
    assert "all is well" in reply
    assert "probably impossible" in reply


@pytest.mark.parametrize(
    ("reply", "why"),
    [("not json", "made no sense"), (reading("explode"), "made no sense"), (401, "error 401"), (SILENCE, "too long")],
)
def test_a_failing_server_leaves_the_conversation_offline_and_the_key_unseen(reply, why):
    with scripted(reply) as server:
        conversation = dieting(server, key="hush-hush", patience=0.5 if reply is SILENCE else 30)
        answer = talk(conversation, ODD)
        assert (why in answer, "did not follow" in answer, "hush" in answer) == (True, True, False)
        assert "180 lb" in talk(conversation, "at month 4")
    assert not any(b"hush" in path.read_bytes() for path in conversation.store.folder.rglob("*.json"))


def test_no_cell_beyond_the_first_20_rows_is_sent():
    cells = {29: "Jane off sick", 34: 987_654}
    with scripted(reading("answer"), "It rises.") as server:
        conversation = dieting(server)
        talk(conversation, "/new", "a,b\n" + "\n".join(f"{i},{cells.get(i, i * 2 + i % 3)}" for i in range(40)), ODD)
    assert len(server.requests) == 2
    assert not any(cell in json.dumps(server.requests) for cell in ("Jane", "987,654", "987654"))


def test_a_server_that_has_gone_is_reported():
    with scripted("") as server:
        conversation = dieting(server)
    assert "could not get a reply" in talk(conversation, ODD)


def test_a_wait_can_be_cancelled():
    with scripted(SILENCE) as server:
        conversation = dieting(server)
        threading.Timer(0.5, conversation.helper.cancel).start()
        assert "I stopped waiting" in talk(conversation, ODD)


def test_a_key_in_the_environment_turns_nothing_on_and_goes_to_no_other_server():
    with scripted(reading("nothing")) as server:
        env = os.environ | {"OPENAI_API_KEY": "hosted-key", "OPENAI_BASE_URL": server.url}
        assert "did not follow" in run(stdin=f"/examples diet\n{ODD}\n", env=env).stdout
        assert not server.requests
        run("--llm", "openai:tiny", "--llm-url", server.url, stdin=f"/examples diet\n{ODD}\n", env=env)
        assert [request["key"] for request in server.requests] == ["Bearer none"]


def test_an_unknown_provider_is_a_clear_error(capsys):
    assert (main.run(["--llm", "nobody:nothing"]), "PROVIDER:MODEL" in capsys.readouterr().err) == (1, True)


def ask(name, url=None):
    return talk(Conversation(helper=Helper(name, url)), "/examples diet", ODD)


@pytest.mark.parametrize("by_option", [True, False])
def test_nothing_of_an_openai_account_reaches_another_server(monkeypatch, by_option):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "hush")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: hush\nAuthorization: Bearer hush")
    with scripted(reading("nothing")) as server:
        monkeypatch.setenv("OLLAMA_BASE_URL", server.url)
        ask("ollama:tiny", server.url if by_option else None)
    assert (len(server.requests), "hush" in json.dumps(server.requests)) == (1, False)
    assert os.environ["OPENAI_ORG_ID"] == "hush"


@pytest.mark.parametrize(
    ("name", "variable", "host"),
    [
        ("tiny", None, "127.0.0.1"),
        ("tiny", None, "localhost"),
        ("ollama:tiny", "OLLAMA_BASE_URL", "127.0.0.1"),
        ("openai:tiny", "OPENAI_BASE_URL", "127.0.0.1"),
        ("anthropic:tiny", "ANTHROPIC_BASE_URL", "127.0.0.1"),
    ],
)
def test_rows_for_this_machine_never_go_to_a_proxy(monkeypatch, name, variable, host):
    with scripted(400) as server, scripted(400) as proxy:
        for setting in ("http_proxy", "all_proxy", "no_proxy"):
            for spelling in (setting, setting.upper()):
                monkeypatch.setenv(spelling, "" if setting == "no_proxy" else proxy.url.removesuffix("/v1"))
        for key in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
            monkeypatch.setenv(key, "none")
        url = server.url.replace("127.0.0.1", host)
        if variable:
            monkeypatch.setenv(variable, url)
        ask(name, None if variable else url)
    assert (len(server.requests), proxy.requests) == (1, [])


def test_rows_follow_no_redirection():
    with scripted(307) as server, scripted(400) as other:
        server.redirect = other.url
        assert "did not help" in ask("tiny", server.url)
    assert (len(server.requests), other.requests) == (1, [])


def test_openai_is_told_to_keep_nothing(monkeypatch):
    with scripted(400) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        ask("openai:tiny")
    assert [request["store"] for request in server.requests] == [False]


@pytest.mark.parametrize(
    ("name", "sent"),
    [("llama3.2:3b", "llama3.2:3b"), ("ollama:llama3.2:3b", "llama3.2:3b"), ("mistral:7b", "mistral:7b")],
)
def test_a_local_server_gets_the_whole_name_and_a_limit_that_it_reads(name, sent):
    with scripted(reading("nothing")) as server:
        ask(name, server.url)
    assert [(request["model"], request["max_tokens"]) for request in server.requests] == [(sent, 2000)]


@pytest.mark.parametrize("answer", [{"content": "It is safe, unless", "finish_reason": "length"}, "It is safe. " * 200])
def test_an_answer_that_was_cut_off_is_not_shown(answer):
    with scripted(reading("answer"), answer) as server:
        reply = talk(dieting(server), ODD)
    assert ("cut off" in reply, "safe" in reply) == (True, False)


@pytest.mark.parametrize(
    ("prose", "is_shown"),
    [
        ("It rises 17% a year and will double in 12 years.", False),
        ("It rises by 17 a year.", False),
        ("It rises by seventeen a year.", False),
        ("It will double soon.", False),
        ("It rises 20% a year.", False),
        ("It will last for 20 years.", False),
        ("Row 45 is odd.", False),
        ("With 20 points, one more year adds 30.", True),
        ("In year 17 it was 610. Row 17 is on the line.", True),
        ("After 17 years it was 610.", True),
    ],
)
def test_row_numbers_and_stray_cells_vouch_for_no_figure(prose, is_shown):
    table = "year,sales\n" + "".join(f"{year},{100 + 30 * year}\n" for year in range(1, 21))
    with scripted(reading("answer"), prose) as server:
        reply = talk(Conversation(helper=Helper("tiny", server.url)), table, ODD)
    assert (prose in reply, "neither your words" in reply) == (is_shown, not is_shown)
