"""Keeping to HTTP/1.1, even if a client offers to upgrade to another protocol."""

import re

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

UPGRADE = re.compile(rb"(?i)\r\nupgrade:")  # cannot occur in a JSON body


class PlainHttp(HttpToolsProtocol):
    """Renames the Upgrade header, because httptools drops the body of a request that has one.

    Java's client and `curl --http2` send it. h11 keeps the body, but takes twice as long per count.
    """

    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(UPGRADE.sub(b"\r\nignored:", data))
