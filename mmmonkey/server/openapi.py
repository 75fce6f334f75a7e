"""The description of the API, as OpenAPI 3.1."""

from typing import Any

from ..support.version import __version__
from .requests import MODELS

REFUSALS = {
    401: "The token is missing or wrong.",
    403: "The request is for another host, or from another origin.",
    409: "The index is damaged or has been replaced, or the work ended early.",
    413: "The body is too large.",
    422: "The request makes no sense, or is past a limit on rows or on time.",
    503: "The server is stopping.",
}
TEXT, OBJECT = {"type": "string"}, {"type": "object"}


def description(has_token: bool) -> dict[str, Any]:
    paths = {}
    for verb, model in MODELS.items():
        schema = model.model_json_schema()
        operation = _operation(verb, schema["description"]) | {"requestBody": _json(schema)}
        paths[f"/api/{verb}"] = {"post": operation}
    paths["/api/indexes"] = {"get": _operation("indexes", "Name the indexes.")}
    whole: dict[str, Any] = {
        "openapi": "3.1.0",
        "info": {"title": "mmmonkey", "version": __version__},
        "paths": paths,
    }
    if has_token:
        whole["components"] = {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
        whole["security"] = [{"token": []}]
    return whole


def _operation(name: str, help: str) -> dict[str, Any]:
    replies = {
        str(status): _reply(cause, error=TEXT, kind=TEXT) for status, cause in REFUSALS.items()
    }
    replies["200"] = _reply(
        "The rows that the command prints as JSON, with their summary and any hints.",
        rows={"type": "array", "items": OBJECT},
        hints={"type": "array", "items": TEXT},
        suggested=OBJECT,
    )
    return {"summary": name.title(), "description": help, "operationId": name, "responses": replies}


def _reply(help: str, **keys: Any) -> dict[str, Any]:
    """Describe a JSON response, of which only the first key is required."""
    return {"description": help} | _json({**OBJECT, "properties": keys, "required": [*keys][:1]})


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
