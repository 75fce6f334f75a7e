"""HTTP/1.1, whatever other protocol a client offers."""

import re

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

UPGRADE = re.compile(rb"(?i)\r\nupgrade:")  # which no body of JSON can hold


class PlainHttp(HttpToolsProtocol):
    """Java's client and `curl --http2` offer an upgrade, at which httptools drops the body.

    h11 does not, but takes twice as long over a count. So the header gets another name.
    """

    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(UPGRADE.sub(b"\r\nignored:", data))
