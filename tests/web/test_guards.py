"""Who gets in, and what they can reach."""

import os
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from leastwise.problems import LeastwiseError
from leastwise.progress import advance
from leastwise_assistant.commands import Answered, Retitle, Tell
from leastwise_assistant.dialogue import turn as turns
from leastwise_assistant.saving import Store
from leastwise_assistant.web import serving as listening
from leastwise_assistant.web.app import build_app
from leastwise_assistant.web.guard import Tokens
from leastwise_assistant.web.limits import Limits
from leastwise_assistant.web.seats import Setup
from leastwise_assistant.web.tray import File
from support import CSV, LEASTWISE, run, talk
from web_server import Server, serving

PATHS = ["", "static/main.js", "state", "rows", "studies", "progress", "download/1", "turn", "upload", "stop"]


def test_every_request_needs_the_token(server):
    token = server.tokens.owner
    for wrong in ("/", f"/{token[:-1]}/", f"/{token}x/", f"/{token.upper()}/", "/%C3%A9/", "/None/"):
        for path in PATHS:
            body = b"{}" if path in ("turn", "upload", "stop") else None
            answer = server.request(f"{wrong}{path}?token={token}", body, x_browser="a" * 32)
            assert answer.status == 403, (wrong, path)
    assert server.request(f"/{token}/").status == 200
    assert Tokens().owner != token and len(token) >= 26


def test_a_foreign_host_or_origin_is_refused_even_with_the_token(server):
    page, port = f"/{server.tokens.owner}/", server.port
    for host in (f"evil.example:{port}", f"127.0.0.1.evil.example:{port}", "127.0.0.1", "localhost:1", ""):
        assert server.request(page, host=host).status == 403, host
    for origin in ("http://evil.example", "null", "http://127.0.0.1:1", f"https://127.0.0.1:{port}"):
        assert server.request(page + "stop", b"", origin=origin, x_browser="a" * 32).status == 403, origin
    assert server.request(page, host=f"localhost:{port}", origin=f"http://localhost:{port}").status == 200


def test_every_response_has_the_strict_policy(server):
    for path in ("/", f"/{server.tokens.owner}/", f"/{server.tokens.owner}/state", f"/{server.tokens.owner}/none"):
        headers = server.request(path).headers
        assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in headers["content-security-policy"]
        assert (headers["cache-control"], headers["x-content-type-options"]) == ("no-store", "nosniff")


def test_the_address_given_to_the_browser_works_once(server):
    address = f"/{server.tokens.launch}/"
    assert server.request(address).headers["location"] == f"/{server.tokens.owner}/"
    assert server.request(address).status == 403


async def test_only_the_guests_link_works_from_another_machine():
    tokens = Tokens(guest="class")
    app = build_app(Setup(), tokens)

    async def status(token):
        headers = [(b"host", b"192.0.2.1:8637"), (b"x-forwarded-for", b"127.0.0.1")]
        scope = {"type": "http", "method": "GET", "path": f"/{token}/", "query_string": b"", "headers": headers}
        sent = []

        async def send(message):
            sent.append(message)

        await app(scope | {"server": ("192.0.2.1", 8637), "client": ("192.0.2.2", 1)}, None, send)
        return sent[0]["status"]

    assert [await status(token) for token in (tokens.guest, tokens.owner, tokens.launch)] == [200, 403, 403]


def test_only_the_pages_own_files_are_served(server):
    for name in ("..%2Fapp.py", "../app.py", "%2Fetc%2Fpasswd", "..%5Capp.py"):
        assert server.request(f"/{server.tokens.owner}/static/{name}").status == 404


@pytest.mark.parametrize(
    "body", ["", "[]", '{"do": "run"}', '{"do": "say"}', '{"do": "new", "example": "a.b"}', "\ud800"]
)
def test_a_malformed_request_is_refused_and_costs_nothing(server, body):
    client = server.guest()
    assert client.exchange("turn?", body.encode(errors="surrogatepass")).startswith("400")
    assert "salesman" in client.do("new", example="salesmen")


def test_each_browser_has_studies_of_its_own(server, conversation):
    talk(conversation, CSV, "/title Marks")
    owner, ann, bob = server.owner(), server.guest(), server.guest()
    ann.say(CSV, "/title Diet", "/export d.csv")
    assert (owner.studies, ann.studies, bob.studies) == (["Marks"], ["Diet"], [])
    assert bob.request(f"download/{ann.last['downloads'][0]['number']}").status == 410
    bob.do("new", example="salesmen")
    folders = [study["which"] for client in (owner, ann) for study in client.request("studies").json()]
    for which in ["Marks", "Diet", *folders, f"../../../studies/{folders[0]}"]:
        assert "cannot tell which" in bob.do("open", which=which)
    # The owner's key is worth nothing without the owner's address.
    assert server.guest(owner.key).studies == []


def test_a_guest_finds_their_studies_next_time_but_not_after_a_month():
    with serving() as first:
        (ann := first.guest()).say(CSV, "/title Diet")
    with serving() as second:
        assert second.guest(ann.key).studies == ["Diet"]
    for path in Store().folder.with_name("guests").rglob("*"):
        os.utime(path, (0, time.time() - 31 * 86400))
    with serving() as third:
        assert third.guest(ann.key).studies == []


def test_a_file_is_everyones_starting_point():
    with serving(first_file=File("sales.csv", CSV.encode())) as server:
        ann, bob = server.guest(), server.guest()
        ann.on_rows("remove", row=0)
        assert [len(client.rows) for client in (ann, bob, server.guest(), server.owner())] == [5, 6, 6, 6]


def test_guests_cannot_spend_the_owners_language_model():
    asked = []
    helper = SimpleNamespace(
        notice=lambda: Tell("listening"), interpret=lambda unsure, study: asked.append(unsure) or (Answered("Hm."),)
    )
    with serving(owners_helper=lambda: helper) as server:
        server.guest().say(CSV, "flibber the jabberwock sideways")
        assert not asked
        assert "Hm." in server.owner().say(CSV, "flibber the jabberwock sideways")


def test_too_much_is_refused_whether_or_not_its_size_is_declared():
    with serving(limits=Limits(upload_bytes=1_000_000)) as server:
        client = server.guest()
        declared = client.request("upload", b"", content_length="1000001")
        assert (declared.status, "larger than 1 MB" in declared.json()["message"]) == (413, True)
        assert client.upload("a.csv", iter([b"1,2\n" * 250_001])).startswith("413 That file is larger than 1 MB")
        assert "10 MB of text" in client.request("turn", b"", content_length="10000001").json()["message"]
        assert "8.326" in client.upload("a.csv", CSV)


def test_a_guest_cannot_fill_the_disk():
    with serving(limits=Limits(guest_bytes=100)) as server:
        guest, owner = server.guest(), server.owner()
        assert ["8.326" in client.upload("a.csv", CSV) for client in (guest, guest, owner, owner)] == [1, 0, 1, 1]
        assert guest.say(CSV * 300).startswith("507 Your saved studies fill")


def test_a_full_server_refuses_a_guest_but_not_the_owner():
    with serving(limits=Limits(browsers=2)) as server:
        ann, _ = server.guest(), server.guest()
        assert server.guest().greeting.startswith("503 This server takes 2 browsers")
        assert "8.326" in ann.say(CSV) and "8.326" in server.owner().say(CSV)


def test_an_idle_guest_gives_up_their_seat_and_comes_back_to_their_study():
    with serving(limits=Limits(browsers=1, idle_seconds=0)) as server:
        (ann := server.guest()).say(CSV)
        assert "pairs of numbers" in server.guest().greeting
        assert "I reopened" in ann.exchange("state?") and len(ann.rows) == 6


@dataclass
class Slow:
    """Stands for a long fit, which is worked out in a cached property as the real ones are."""

    release: threading.Event
    started: threading.Event
    listens: bool = True

    @cached_property
    def result(self):
        self.started.set()
        while not self.release.wait(0.01):
            if self.listens:
                advance("fitting", 0.5)


@pytest.fixture
def slow(monkeypatch):
    """ "/title slow" takes until it is released, and "/title deaf" does not even listen for a stop."""
    events, retitle = SimpleNamespace(release=threading.Event(), started=threading.Event()), turns._HANDLERS[Retitle]

    def handle(turn, command):
        retitle(turn, command)
        done = threading.Event()
        done.set()
        release = events.release if command.title in ("slow", "deaf") else done
        assert Slow(release, events.started, command.title != "deaf").result is None

    monkeypatch.setitem(turns._HANDLERS, Retitle, handle)
    yield events
    events.release.set()


def test_one_slow_turn_holds_up_nobody_else_and_can_be_stopped(server, slow):
    ann, bob = server.guest(), server.guest()
    ann.say(CSV)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ann.say, "/title slow")
        assert slow.started.wait(30)
        assert "quick" in bob.say(CSV, "/title quick")
        assert ann.request("progress").json().startswith("Fitting… 50%")
        assert ann.say("undo").startswith("409 I am still working")
        ann.request("stop", b"")
        assert "I stopped, and nothing was changed" in waiting.result()
    assert ann.state["title"] == "sold from salesmen" and ann.state["side"]["plot"]


def test_a_turn_that_runs_out_of_time_changes_nothing(slow, conversation):
    talk(conversation, CSV, "/title warm")
    with serving(limits=Limits(turn_seconds=0.7)) as server:
        client = server.guest()
        reply = client.say("/title slow")
        assert "nothing was changed" in reply and "at most 0.7 seconds" in reply
        assert client.say("/title deaf").startswith("504 One request may take at most 0.7 seconds")


def test_the_command_prints_its_address_first_and_listens_on_loopback_alone():
    Path("sales.csv").write_text(CSV)
    words = [LEASTWISE, "web", "sales.csv", "--port", "0", "--no-browser"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = urlsplit(process.stdout.readline().strip())
            server = Server(address.port, Tokens(owner=address.path.strip("/")))
            assert address.hostname == "127.0.0.1" and "8.326" in server.owner().greeting
            with pytest.raises(OSError):
                socket.create_connection(("127.0.0.2", address.port), timeout=1)
            taken = run("web", "--port", address.port, "--no-browser")
            assert (taken.returncode, "cannot listen on port" in taken.stderr) == (1, True)
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=20)[1], process.returncode) == ("", 0)


def test_sharing_prints_a_link_of_its_own_and_says_that_it_is_not_encrypted(monkeypatch, capsys):
    listened = []
    monkeypatch.setattr(listening, "network_addresses", lambda: ["127.0.0.2"])
    monkeypatch.setattr(listening, "rehearse", lambda: None)
    monkeypatch.setattr("uvicorn.Server.run", lambda self, sockets: listened.extend(sockets))
    listening.serve(Setup(), 0, share=True, open_browser=False)
    printed = capsys.readouterr().out
    own, link = (urlsplit(line) for line in printed.splitlines() if line.startswith("http"))
    assert [each.getsockname() for each in listened] == [("127.0.0.1", own.port), ("127.0.0.2", link.port)]
    assert own.path != link.path and "not encrypted" in printed
    for each in listened:
        each.close()


@pytest.mark.parametrize(
    ("own", "shared"),
    [
        (["127.0.0.1", "10.0.0.5", "8.0.0.5", "169.254.0.5"], ["10.0.0.5"]),
        (["8.0.0.5"], ["8.0.0.5"]),
        (["127.0.0.1"], []),
    ],
)
def test_sharing_prefers_the_private_network(monkeypatch, own, shared):
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=address, is_IPv4=True) for address in own])
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [adapter])
    assert listening.network_addresses() == shared
    if not shared:
        with pytest.raises(LeastwiseError, match="no network"):
            listening.serve(Setup(), 0, share=True, open_browser=False)
