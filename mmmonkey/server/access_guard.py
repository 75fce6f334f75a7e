"""Access control: the checks before every endpoint, and the security headers of every reply."""

import re
from secrets import compare_digest

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .addresses import is_loopback
from .replies import Reply, refusal

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'"
)
HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]
HOST = re.compile(r"\[([^\]]*)\](?::[0-9]*)?|([^:]*)(?::[0-9]*)?")


def response_of(reply: Reply) -> Response:
    headers = {"www-authenticate": "Bearer"} if reply.status == 401 else None
    return Response(reply.body, reply.status, headers, "application/json")


class AccessGuard:
    """Checks each request's host, origin and token. With no token, the host must be a local name.

    Any other name could be an attacker's, pointed at this machine to read it through a browser (DNS
    rebinding).
    """

    def __init__(self, app: ASGIApp, token: str | None, host: str) -> None:
        self._app, self._host = app, host.lower()
        self._token = None if token is None else token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS]
            await send(message)

        refused = self._refusal(scope) if scope["type"] == "http" else None
        if scope.get("path", "").startswith("/api/"):
            scope = {**scope, "path": scope["path"].removesuffix("/")}
        await (response_of(refused) if refused else self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Reply | None:
        headers = dict(scope["headers"])
        host, origin = headers.get(b"host", b""), headers.get(b"origin")
        if self._token is None and not self._is_own(host.decode("latin-1")):
            return refusal(403, "The Host header does not name this server; use localhost.")
        if origin is not None and origin.lower() not in _origins_of(host.lower()):
            return refusal(403, "A page of another origin may not ask this server.")
        is_explorer = scope["path"] == "/" or scope["path"].startswith("/explorer/")
        if self._token is None or is_explorer:  # its files contain no corpus data
            return None
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() == b"bearer" and compare_digest(token, self._token):
            return None
        return refusal(401, "This server needs the header Authorization: Bearer TOKEN.")

    def _is_own(self, host: str) -> bool:
        found = HOST.fullmatch(host)
        name = (found[1] or found[2] or "").lower() if found else ""
        return name in ("127.0.0.1", self._host) or is_loopback(name)


def _origins_of(host: bytes) -> list[bytes]:
    """List a host's origins. A browser omits the default port, but a proxy may include it."""
    return [b"http://" + host.removesuffix(b":80"), b"https://" + host.removesuffix(b":443")]
