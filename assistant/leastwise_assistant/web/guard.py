"""Who may come in. Every request passes here first, and every response leaves with the same strict headers.

The token is the first part of the path. A cookie would also go to every other program's port on the same host.
"""

import secrets
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Literal

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from leastwise_assistant.web.limits import RefusalError

Role = Literal["owner", "guest"]

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types parts"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike, since a class may copy a link from the board


def new_token(length: int = 26) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


@dataclass
class Tokens:
    guest: str | None = None
    owner: str = field(default_factory=new_token)
    # For the browser that is opened unasked, whose command line other users can read. It works once.
    launch: str | None = field(default_factory=new_token)


class Guard:
    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app, self._tokens = app, tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            app = self._admit(scope)
        except RefusalError as refusal:
            app = PlainTextResponse(str(refusal), refusal.status)
        await app(scope, receive, send_guarded)

    def _admit(self, scope: Scope) -> ASGIApp:
        _check_site(scope)
        tokens, token = self._tokens, scope["path"].removeprefix("/").partition("/")[0]
        is_local = ip_address(scope["client"][0]).is_loopback
        if is_local and _matches(token, tokens.launch):
            tokens.launch = None
            return RedirectResponse(f"/{tokens.owner}/")
        if is_local and _matches(token, tokens.owner):
            scope["role"] = "owner"
        elif _matches(token, tokens.guest):
            scope["role"] = "guest"
        else:
            raise RefusalError(403, "token")
        return self._app


def _matches(given: str, token: str | None) -> bool:
    return token is not None and secrets.compare_digest(given.encode(), token.encode())


def _check_site(scope: Scope) -> None:
    """The request must be for the very address that it arrived at, and from no other site's page."""
    headers, (address, port) = Headers(scope=scope), scope["server"]
    names = [address, "localhost"] if ip_address(address).is_loopback else [address]
    hosts = names if port == 80 else [f"{name}:{port}" for name in names]
    host = headers.get("host")
    if host not in hosts or headers.get("origin") not in (None, f"http://{host}"):
        raise RefusalError(403, "foreign")
