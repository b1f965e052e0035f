"""Which request goes where."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

import leastline as ll
from leastline.onscreen import STYLESHEET
from leastline.web import fits, questions
from leastline.web.guard import MAX_BODY, guarded
from leastline.web.messages import Asked, Download, Reply, problem

STATIC = Path(__file__).with_name("static")
# Not `mimetypes`, which on Windows may call a script plain text, so that browsers refuse it.
MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".json": "application/json",
}
Action = Callable[[Asked], Reply | Download]
ACTIONS: dict[str, Action] = {
    "choices": lambda _: {**ll.choices(), "max_body": MAX_BODY, "max_rows": fits.MAX_ROWS},
    "fit": fits.fit,
    "fit-file": fits.take_away,
    "pairs": fits.pairs,
    "by-eye": fits.by_eye,
    "solve": questions.solve,
    "check": questions.check,
    "solution-file": questions.solution_file,
    "practice": questions.practice,
    "worksheet": questions.worksheet,
    "worksheet-file": questions.worksheet_file,
}


def create_app() -> ASGIApp:
    """Every route is fixed here and every file read now, so no request can name a path."""
    files = {f"/{path.relative_to(STATIC).as_posix()}": path for path in STATIC.rglob("*.*")}
    files |= {"/": STATIC / "index.html", "/css/document.css": STYLESHEET}
    routes = [_file_route(address, path) for address, path in files.items() if path.suffix in MEDIA]
    routes += [_action_route(name, action) for name, action in ACTIONS.items()]
    return guarded(Starlette(routes=routes))


def _file_route(address: str, path: Path) -> Route:
    content = path.read_bytes()

    async def send(_: Request) -> Response:
        return Response(content, media_type=MEDIA[path.suffix])

    return Route(address, send)


def _action_route(name: str, action: Action) -> Route:
    async def act(request: Request) -> Response:
        try:
            body = await request.body()
        except ClientDisconnect:
            # The page drops a request when a newer one replaces it.
            return Response(status_code=400)
        return await run_in_threadpool(_answer, action, body)

    return Route(f"/api/{name}", act, methods=["POST"])


def _answer(action: Action, body: bytes) -> Response:
    """Bad input is an ordinary outcome of typing, so it is a reply like any other, holding `error`."""
    try:
        reply = action(Asked.parse(body))
    except ll.InputError as error:
        reply = problem(error)
    if isinstance(reply, Download):
        attached = {"content-disposition": f'attachment; filename="{reply.name}"'}
        return Response(reply.content, headers=attached, media_type="application/octet-stream")
    return Response(json.dumps(reply, allow_nan=False), media_type="application/json")
