"""A real server on loopback, in this process, and a client that speaks to it as the page does."""

import json
import secrets
import threading
from contextlib import contextmanager
from html import unescape
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import quote

from leastwise_assistant.web.guard import Tokens
from leastwise_assistant.web.seats import Setup
from leastwise_assistant.web.serving import LOOPBACK, build_server, listen


class Answer(NamedTuple):
    status: int
    headers: dict
    content: bytes

    def json(self):
        return json.loads(self.content)


class Server(NamedTuple):
    port: int
    tokens: Tokens

    @property
    def address(self):
        return f"http://{LOOPBACK}:{self.port}/{self.tokens.owner}/"

    def request(self, path, body=None, **headers):
        connection = HTTPConnection(LOOPBACK, self.port, timeout=60)
        try:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("GET" if body is None else "POST", path, body, named)
            response = connection.getresponse()
            return Answer(response.status, dict(response.getheaders()), response.read())
        finally:
            connection.close()

    def owner(self):
        return Client(self, self.tokens.owner)

    def guest(self, key=None):
        return Client(self, self.tokens.guest, key)


@contextmanager
def serving(**settings):
    tokens, sockets = Tokens(guest="class"), listen([LOOPBACK], 0)
    server = build_server(Setup(**settings), tokens)
    running = Server(sockets[0].getsockname()[1], tokens)
    thread = threading.Thread(target=server.run, args=[sockets], daemon=True)
    thread.start()
    try:
        yield running
    finally:
        server.should_exit = True
        thread.join()


class Client:
    def __init__(self, server, token, key=None):
        self.server, self.token, self.key = server, token, key or secrets.token_hex(16)
        self.seen, self.state = 0, None
        self.greeting = self.exchange("state?")

    def request(self, path, body=None, **headers):
        return self.server.request(f"/{self.token}/{path}", body, x_browser=self.key, **headers)

    def exchange(self, path, body=None):
        """What was said in reply, as HTML with its letters unescaped; or the status and the refusal."""
        answer = self.request(f"{path}&after={self.seen}", body)
        if answer.status != 200:
            return f"{answer.status} {answer.json()['message']}"
        self.state = answer.json()
        if not self.state["exchanges"]:
            return ""
        self.last = self.state["exchanges"][-1]
        self.seen = self.last["number"]
        return unescape(" ".join(part.get("html", "") for block in self.last["blocks"] for part in block["parts"]))

    def do(self, action, **details):
        return self.exchange("turn?", json.dumps({"do": action, **details}))

    def on_rows(self, action, **details):
        return self.do(action, layout=self.state["side"]["layout"], **details)

    def say(self, *texts):
        return [self.do("say", text=text) for text in texts][-1]

    def upload(self, name, content):
        return self.exchange(f"upload?name={quote(name)}", content)

    def downloaded(self):
        (file,) = self.last["downloads"]
        return file["name"], self.request(f"download/{file['number']}").content

    @property
    def rows(self):
        return [row["cells"] for row in self.state["side"]["grid"]["rows"]]

    @property
    def studies(self):
        return [study["title"] for study in self.request("studies").json()]
