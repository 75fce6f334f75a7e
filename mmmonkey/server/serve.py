"""`serve`: open the indexes, listen, and answer until interrupted."""

import logging
import os
import secrets
import socket
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Annotated, Any

from ..errors import UsageError
from ..index import Index
from ..support.argument_checks import PathLike, import_extra, real_number
from ..support.failures import file_errors
from ..terminal.console import tell
from ..verbs.option import Kind, Option
from ..verbs.signature import checked
from ..verbs.verb import AS_WORDS, verb
from .addresses import is_loopback, url_of
from .corpora import Corpora
from .limits import USUAL_SECONDS

SHORTEST_TOKEN = 8


@checked
def serve(
    indexes: Annotated[
        Index | PathLike | Iterable[Index | PathLike | list[str]],
        Option("An index to serve.", "INDEX", Kind.INDEXES, several=True, argument=True),
    ],
    host: Annotated[
        str, Option("The address to listen on. Any but loopback needs a token.", "HOST")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option("The port, or 0 for any that is free.", "PORT", least=0, most=65535)
    ] = 8000,
    *,
    token: Annotated[
        str | None,
        Option(
            "The token that requests must have.",
            "TOKEN",
            usual="$MMMONKEY_TOKEN, or a new one where it is needed",
        ),
    ] = None,
    timeout: Annotated[
        float, Option("The time that one request may take.", "SECONDS")
    ] = USUAL_SECONDS,
    announce: Callable[[str], object] = print,
) -> None:
    """Serve the API and the explorer. `announce` is given the explorer's address.

    On any address but loopback there is a token, which is made up unless one is given.
    """
    uvicorn, *_ = (
        import_extra(name, "serve") for name in ("uvicorn", "starlette", "pydantic", "httptools")
    )
    from .app import application
    from .plain_http import PlainHttp

    if real_number("timeout", timeout) <= 0:
        raise UsageError("The timeout must be more than 0 seconds.")
    if token is not None and not _is_fit(token):
        raise UsageError(f"A token needs {SHORTEST_TOKEN} or more ASCII characters, and no space.")
    corpora = Corpora.of(indexes)
    with _listening(host, port) as listener:
        address, port = listener.getsockname()[:2]
        if token is None and not is_loopback(address):
            token = secrets.token_urlsafe(24)
        app = application(corpora, token, timeout, host)
        config = uvicorn.Config(
            app,
            http=PlainHttp,
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=1,
        )
        announce(url_of(host, address, port, token))
        _run(uvicorn.Server(config), listener)


@verb("novels.mmk news.mmk", extends=serve, stand_in=AS_WORDS, formats=())
def answer(token: str | None = None, **options: Any) -> None:
    """Serve indexes to browsers and to programs."""
    token = (os.environ.get("MMMONKEY_TOKEN") or None) if token is None else token
    serve(token=token, announce=lambda url: tell(f"Serving at {url} until Ctrl-C."), **options)


def _run(server: Any, listener: socket.socket) -> None:
    """Run the server on its own thread, since a notebook's thread already has an event loop."""
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(server.run, [listener])
        try:
            while not wait([running], 0.2).done:  # on Windows, Ctrl-C needs a timed wait
                pass
        finally:
            server.should_exit = True
            logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)  # hide aborted requests
        running.result()


def _is_fit(token: object) -> bool:
    if not isinstance(token, str) or len(token) < SHORTEST_TOKEN:
        return False
    return token.isascii() and token.isprintable() and " " not in token


def _listening(host: str, port: int) -> socket.socket:
    with file_errors("listen on", f"{host}, port {port}"):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    # Connections inherit this. Without it, each answer would wait 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
