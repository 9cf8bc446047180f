"""The addresses that the page calls. All lie under the token, which the guard has checked by now."""

from functools import partial
from importlib.resources import files
from itertools import groupby
from typing import Annotated

from jinja2 import Environment, StrictUndefined
from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from leastwise.document.html import stylesheet
from leastwise.limits import MOST
from leastwise.report.forms import every_form
from leastwise_assistant.background import in_background
from leastwise_assistant.web.gestures import GESTURES, Short
from leastwise_assistant.web.guard import Guard, Tokens
from leastwise_assistant.web.guessing import Share
from leastwise_assistant.web.limits import MEGABYTE, RefusalError
from leastwise_assistant.web.presenting import grid_json, studies_json
from leastwise_assistant.web.seat import Seat
from leastwise_assistant.web.seats import Seats, Setup
from leastwise_assistant.web.tray import File, bare_name
from leastwise_prompts import lookup

# Named here, since Windows' own list of types often calls a script plain text.
_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_LONG_MESSAGE = 10_000  # bytes; a shorter one cannot fill a guest's space


class Query(BaseModel):
    after: int = 0  # the last exchange that the page has
    first: Annotated[int, Field(ge=0, le=MOST["rows"])] = 0
    name: Short = ""
    left: Share = 0
    right: Share = 0


def _query(request: Request) -> Query:
    return Query.model_validate(dict(request.query_params))


def _browser_key(request: Request) -> str:
    return request.headers.get("x-browser", "")


async def _body(request: Request, most: int, reason: str) -> bytes:
    refusal = RefusalError(413, reason, most=most // MEGABYTE)
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > most:
            raise refusal
    return bytes(body)


class Site:
    def __init__(self, setup: Setup) -> None:
        self._seats, self._limits = Seats(setup), setup.limits
        home = files("leastwise_assistant.web")
        self._assets = {asset.name: asset.read_bytes() for asset in (home / "static").iterdir()}
        self._assets["parts.css"] = stylesheet().encode()
        template = Environment(autoescape=True, undefined=StrictUndefined).from_string(
            (home / "page.html").read_text(encoding="utf-8")
        )
        self._page = template.render(
            words=lookup("web.page"),
            screen=lookup("screen"),
            examples=lookup("examples"),
            downloads=[(label, list(forms)) for label, forms in groupby(every_form(), lambda form: form.label)],
            settings={
                "words": lookup("web.script") | lookup("web.refusals"),
                "upload_bytes": self._limits.upload_bytes,
                "message_bytes": MOST["message_bytes"],
            },
        )

    def _seat(self, request: Request) -> Seat:
        return self._seats.seat_of(request.scope["role"], _browser_key(request))

    async def page(self, request: Request) -> Response:
        return HTMLResponse(self._page)

    async def asset(self, request: Request) -> Response:
        if (name := request.path_params["name"]) not in self._assets:
            raise RefusalError(404, "malformed")
        return Response(self._assets[name], media_type=_MEDIA_TYPES[name.rpartition(".")[2]])

    async def state(self, request: Request) -> Response:
        return JSONResponse(await self._seat(request).state(_query(request).after))

    async def turn(self, request: Request) -> Response:
        seat, body = self._seat(request), await _body(request, MOST["message_bytes"], "long_message")
        if len(body) > _LONG_MESSAGE:
            self._seats.check_space(request.scope["role"], _browser_key(request))
        return JSONResponse(await seat.act(GESTURES.validate_json(body), _query(request).after))

    async def upload(self, request: Request) -> Response:
        seat, query = self._seat(request), _query(request)
        content = await _body(request, self._limits.upload_bytes, "large_upload")
        self._seats.check_space(request.scope["role"], _browser_key(request))
        return JSONResponse(await seat.upload(File(bare_name(query.name), content), query.after))

    async def progress(self, request: Request) -> Response:
        return JSONResponse(self._seat(request).progress)

    async def stop(self, request: Request) -> Response:
        self._seat(request).stop()
        return JSONResponse(None)

    async def rows(self, request: Request) -> Response:
        view = self._seat(request).shown.view
        return JSONResponse(await in_background(partial(grid_json, view, _query(request).first)))

    async def score(self, request: Request) -> Response:
        query, game = _query(request), self._seat(request).shown.game
        return JSONResponse(game and game.score((query.left, query.right)))

    async def studies(self, request: Request) -> Response:
        return JSONResponse(await in_background(partial(studies_json, self._seat(request).store)))

    async def download(self, request: Request) -> Response:
        if not (file := self._seat(request).downloads.get(request.path_params["number"])):
            raise RefusalError(410, "download_gone")
        return Response(file.content, media_type="application/octet-stream")


def _refused(request: Request, fault: Exception) -> Response:
    refusal = fault if isinstance(fault, RefusalError) else RefusalError(400, "malformed")
    return JSONResponse({"reason": refusal.reason, "message": str(refusal)}, refusal.status)


def build_app(setup: Setup, tokens: Tokens) -> ASGIApp:
    site = Site(setup)
    routes = [
        Route("/", site.page),
        Route("/static/{name}", site.asset),
        Route("/state", site.state),
        Route("/progress", site.progress),
        Route("/rows", site.rows),
        Route("/score", site.score),
        Route("/studies", site.studies),
        Route("/download/{number:int}", site.download),
        Route("/turn", site.turn, methods=["POST"]),
        Route("/upload", site.upload, methods=["POST"]),
        Route("/stop", site.stop, methods=["POST"]),
    ]
    handlers = dict.fromkeys([RefusalError, ValidationError, ClientDisconnect], _refused)
    return Guard(Starlette(routes=[Mount("/{token}", routes=routes)], exception_handlers=handlers), tokens)
