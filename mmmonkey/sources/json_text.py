"""Encoding values as JSON, including those that JSON has no type for."""

import json
from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from typing import Any


def plain(value: Any) -> Any:
    """Convert a value that JSON has no type for to the nearest one that it does have."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return value.tolist() if hasattr(value, "tolist") else str(value)


_encoder = partial(json.JSONEncoder, separators=(",", ":"), default=plain, check_circular=False)
_strict, _lenient = _encoder(allow_nan=False).encode, _encoder().encode


def exact_json(value: Any) -> bytes:
    """Encode as JSON, keeping NaN and the infinities as Python writes them."""
    return _lenient(value).encode()


def split_metadata(fields: Mapping[str, Any]) -> tuple[bytes, dict[str, Any]]:
    """Return strict JSON, with null for NaN and infinities, and the fields that this changed."""
    if not fields:
        return b"", {}
    try:
        return _strict(fields).encode(), {}
    except ValueError:
        text = _lenient(fields)
        exact, finite = json.loads(text), json.loads(text, parse_constant=lambda _: None)
        return _strict(finite).encode(), {k: v for k, v in exact.items() if v != finite[k]}


def as_metadata(fields: Mapping[str, Any]) -> bytes:
    return split_metadata(fields)[0]
