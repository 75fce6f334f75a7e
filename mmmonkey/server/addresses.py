"""The names by which a server is reached."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import quote


def is_loopback(name: str) -> bool:
    """Decide from the name alone, since whoever owns any other name controls how it resolves."""
    with suppress(ValueError):
        return ip_address(name).is_loopback
    return name.lower() == "localhost"


def url_of(host: str, address: str, port: int, token: str | None) -> str:
    """Return the explorer's URL. The token goes in the fragment, which browsers never send."""
    name = socket.gethostname() if ip_address(address).is_unspecified else host
    fragment = "" if token is None else f"#token={quote(token, safe='')}"
    return f"http://{f'[{name}]' if ':' in name else name}:{port}/{fragment}"
