"""Listening, saying where, and running until Ctrl+C."""

import gc
import socket
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import ifaddr
import uvicorn

from leastwise.problems import LeastwiseError
from leastwise_assistant.conversation import Conversation
from leastwise_assistant.saving import Store
from leastwise_assistant.view import view_of
from leastwise_assistant.web.app import build_app
from leastwise_assistant.web.guard import Tokens, new_token
from leastwise_assistant.web.seats import Setup
from leastwise_assistant.web.tray import Tray
from leastwise_assistant.web.turns import keep_threads_apart
from leastwise_prompts import lookup, say

LOOPBACK = "127.0.0.1"
# A browser keeps its key for one port, so the same port brings a guest back to the same studies.
_USUAL_PORT = 8637
_GUEST_TOKEN_LENGTH = 16


def network_addresses() -> list[str]:
    """This machine's own. A public one counts only where there is no private one, as on some campuses."""
    found = [ip_address(str(entry.ip)) for adapter in ifaddr.get_adapters() for entry in adapter.ips if entry.is_IPv4]
    outward = [address for address in found if not (address.is_loopback or address.is_link_local)]
    return [str(address) for address in [address for address in outward if address.is_private] or outward]


def listen(addresses: Sequence[str], port: int | None) -> list[socket.socket]:
    """A socket at each address, all on one port. With none asked for, it is the usual one if that is free."""
    if port is None:
        with suppress(LeastwiseError):
            return listen(addresses, _USUAL_PORT)
    port, sockets = port or 0, []
    with ExitStack() as opened:
        for address in addresses:
            try:
                sockets.append(opened.enter_context(socket.create_server((address, port))))
            except OSError as error:
                raise LeastwiseError("invalid_arguments", "cannot_listen", port=port, why=error.strerror) from None
            # A reply's head and body are sent apart, and the body would wait 40 ms for the head to be acknowledged.
            sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port = sockets[-1].getsockname()[1]
        opened.pop_all()
    return sockets


def build_server(setup: Setup, tokens: Tokens) -> uvicorn.Server:
    keep_threads_apart()
    config = uvicorn.Config(
        build_app(setup, tokens),
        lifespan="off",
        ws="none",
        proxy_headers=False,  # nobody may claim another's address
        server_header=False,
        access_log=False,  # every path holds the token
        log_level="error",
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def rehearse() -> None:
    """Loads what loads on first use, so that a class does not queue behind whoever asks first."""
    with TemporaryDirectory() as home:
        conversation = Conversation(Store(Path(home)), files=Tray())
        for text in lookup("web.rehearsal"):
            view_of(conversation.hear(text), conversation)
    gc.freeze()


def serve(setup: Setup, port: int | None, share: bool, open_browser: bool) -> None:
    shared = network_addresses() if share else []
    if share and not shared:
        raise LeastwiseError("invalid_arguments", "no_network")
    tokens = Tokens(guest=new_token(_GUEST_TOKEN_LENGTH) if share else None)
    server, sockets = build_server(setup, tokens), listen([LOOPBACK, *shared], port)
    port = sockets[0].getsockname()[1]
    lines = [f"http://{LOOPBACK}:{port}/{tokens.owner}/", say("web.terminal.own")]
    if share:
        links = "\n".join(f"http://{address}:{port}/{tokens.guest}/" for address in shared)
        lines.append(say("web.terminal.shared", links=links, most=setup.limits.browsers))
    print(*lines, say("web.terminal.stop"), sep="\n", flush=True)
    if open_browser:
        threading.Thread(
            target=webbrowser.open, args=[f"http://{LOOPBACK}:{port}/{tokens.launch}/"], daemon=True
        ).start()
    with suppress(KeyboardInterrupt):
        if share:
            rehearse()
        server.run(sockets)
