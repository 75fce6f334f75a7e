"""Replies as Starlette sends them, and as OpenAPI describes them."""

from typing import Any

from starlette.responses import Response

from .replies import Reply

REFUSALS = {
    401: "The token is missing or wrong.",
    403: "The request is for another host, or from another origin.",
    409: "The index is damaged or has been replaced, or the work ended early.",
    413: "The body is too large.",
    422: "The request makes no sense, or is past a limit on rows or on time.",
    503: "The server is stopping.",
}


def response_of(reply: Reply) -> Response:
    headers = {"www-authenticate": "Bearer"} if reply.status == 401 else None
    return Response(reply.body, reply.status, headers, "application/json")


def described() -> dict[int | str, dict[str, Any]]:
    rows = {"type": "array", "items": {"type": "object"}}
    replies: dict[int | str, dict[str, Any]] = {
        status: _object(cause, "error", {"type": "string"}) for status, cause in REFUSALS.items()
    }
    replies[200] = _object(
        "The rows that the command prints as JSON, and its summary.", "rows", rows
    )
    replies[200]["content"]["application/json"]["schema"]["properties"] |= {
        "hints": {"type": "array", "items": {"type": "string"}},
        "suggested": {"type": "object"},
    }
    return replies


def _object(description: str, key: str, schema: dict[str, Any]) -> dict[str, Any]:
    whole = {"type": "object", "properties": {key: schema}, "required": [key]}
    return {"description": description, "content": {"application/json": {"schema": whole}}}
