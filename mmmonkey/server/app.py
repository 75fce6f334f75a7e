"""The endpoints: one for each verb, the list of indexes, and the explorer's files."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from pathlib import PurePath

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive

from ..errors import Error
from ..storage.atomic_replace import temporary_folder
from ..support.strict_json import strict_json
from . import limits
from .access_guard import AccessGuard, response_of
from .corpora import Corpora
from .openapi import description
from .replies import Reply, is_quick, parsed, refusal, reply_to
from .requests import VERBS
from .worker_pool import WorkerPool

SHORT = 1 << 11  # a body of up to this many bytes is parsed in the event loop
GRACE = 0.2  # seconds to let an abandoned request finish; killing its worker costs about as much
MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

Endpoint = Callable[[Request], Awaitable[Response]]


def application(corpora: Corpora, token: str | None, seconds: float, host: str) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        with temporary_folder() as folder:
            app.state.workers = WorkerPool(corpora, folder)
            yield
            await app.state.workers.close()

    routes = [
        Route(f"/api/{verb}", _answering(verb, corpora, seconds), methods=["POST"])
        for verb in sorted(VERBS, key=lambda verb: verb != "count")  # routes are tried in turn
    ]
    for path, value in {
        "/api/indexes": {"rows": [{"index": name} for name in corpora.names]},
        "/openapi.json": description(token is not None),
    }.items():
        routes.append(Route(path, _fixed(strict_json(value).encode(), "application/json")))
    for file in files(__package__).joinpath("explorer").iterdir():
        if media := MEDIA.get(PurePath(file.name).suffix):
            path = "/" if file.name == "index.html" else f"/explorer/{file.name}"
            routes.append(Route(path, _fixed(file.read_bytes(), media)))
    app = Starlette(routes=routes, lifespan=lifespan, exception_handlers={HTTPException: _not_here})
    app.router.redirect_slashes = False  # behind a proxy, we do not know our own scheme
    for name in corpora.names:
        with suppress(Error):  # load any tokenizer now, and not while requests wait
            corpora.named(name).count("a")
    return AccessGuard(app, token, host)


def _fixed(body: bytes, media: str) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return Response(body, media_type=media)

    return endpoint


async def _not_here(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    cause = f"{error.detail}: /openapi.json lists the endpoints and their methods."
    response = response_of(refusal(error.status_code, cause))
    response.headers.update(error.headers or {})
    return response


def _answering(verb: str, corpora: Corpora, seconds: float) -> Endpoint:
    async def reply(request: Request) -> Reply:
        body = await _body_of(request)
        if isinstance(body, Reply):
            return body
        if len(body) <= SHORT:
            asked = parsed(verb, body)
            if isinstance(asked, Reply):
                return asked
            if is_quick(asked):
                return reply_to(asked, corpora)
        asking = request.app.state.workers.ask(verb, body)
        return await _while_wanted(asking, request.receive, seconds)

    async def endpoint(request: Request) -> Response:
        try:
            return response_of(await reply(request))
        except asyncio.CancelledError:  # or uvicorn would print a traceback
            return response_of(refusal(503, "The server is stopping.", Error))

    return endpoint


async def _body_of(request: Request) -> bytes | Reply:
    if "upgrade" in request.headers:  # `PlainHttp` missed it, because it came in two pieces
        return refusal(422, "This server speaks HTTP/1.1 alone; send no Upgrade header.")
    pieces, size, more = [], 0, True
    while more:
        message = await request.receive()
        pieces.append(message.get("body", b""))
        size, more = size + len(pieces[-1]), message.get("more_body", False)
        promised = int(request.headers.get("content-length", 0)) if more else 0
        if max(size, promised) > limits.BODY:
            return refusal(413, f"A request may have at most {limits.BODY >> 20} MiB.")
    return b"".join(pieces)


async def _while_wanted(work: Awaitable[Reply], receive: Receive, seconds: float) -> Reply:
    async def abandoned() -> None:
        await receive()  # after the body, the only message is that the client has left
        await asyncio.sleep(GRACE)

    working, left = asyncio.ensure_future(work), asyncio.ensure_future(abandoned())
    try:
        await asyncio.wait([working, left], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if working.done():
            return working.result()
        return refusal(422, f"The request took more than this server's limit of {seconds:g} s.")
    except (EOFError, OSError):
        return refusal(409, "The work ended early, perhaps for lack of memory.", Error)
    finally:
        working.cancel()
        left.cancel()
