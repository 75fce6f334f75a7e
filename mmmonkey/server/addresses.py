"""The names by which a server is reached."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import quote


def is_loopback(name: str) -> bool:
    """By the name alone: what another name resolves to is up to whoever owns it."""
    with suppress(ValueError):
        return ip_address(name).is_loopback
    return name.lower() == "localhost"


def url_of(host: str, address: str, port: int, token: str | None) -> str:
    """The token is in the fragment, which a browser sends to no server."""
    name = socket.gethostname() if ip_address(address).is_unspecified else host
    fragment = "" if token is None else f"#token={quote(token, safe='')}"
    return f"http://{f'[{name}]' if ':' in name else name}:{port}/{fragment}"
