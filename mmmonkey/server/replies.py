"""Turning a request's body into the status and the body of its reply."""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import to_json

from ..errors import (
    CollectionError,
    CompactIndexError,
    Error,
    InputError,
    MissingExtraError,
    SamplingError,
    UsageError,
)
from ..index.queries.options import as_query, is_phrase, is_plain
from ..support.strict_json import strict_json
from ..verbs.answer import Answer, Blocks
from . import limits
from .corpora import Corpora
from .requests import MODELS, Request, request_from
from .token_ids import with_ids

AT_ONCE = 64  # rows
QUICK = 16  # queries
OF_THE_REQUEST = UsageError, InputError, CollectionError, SamplingError, MissingExtraError

log = logging.getLogger("mmmonkey")


class Reply(NamedTuple):
    status: int
    body: bytes


def refusal(status: int, cause: str, kind: type[Error] = UsageError) -> Reply:
    """Make an error reply. `kind` is the exception that the library would raise."""
    return Reply(status, _encoded({"error": cause, "kind": kind.__name__}))


def parsed(verb: str, body: bytes) -> Request | Reply:
    try:
        return request_from(verb, body)
    except ValidationError as error:
        # For a union of types, report the one that the value came closest to matching.
        errors = error.errors(include_url=False, include_input=False)
        first = max(errors, key=lambda each: len(each["loc"]))
        name = str(first["loc"][0])[:60] if first["loc"] else "The body"
        if first["type"] == "extra_forbidden":
            known = ", ".join(MODELS[verb].model_fields)
            return refusal(422, f"There is no keyword {name!r}; {verb} takes {known}.")
        return refusal(422, f"{name}: {first['msg']}.")


def is_quick(request: Request) -> bool:
    """Return whether this is a few plain counts, which are quicker than a trip to a worker."""
    return _is_plain_count(request) and len(request.keywords.get("queries") or ()) <= QUICK


def reply_to(request: Request, corpora: Corpora) -> Reply:
    try:
        return Reply(200, _body(request, request.arguments(corpora)))
    except OF_THE_REQUEST as error:
        return refusal(422, corpora.without_paths(str(error)), type(error))
    except CompactIndexError:  # its own message has a command for the owner, with paths
        cause = "The index is compact, and this needs its full form to be served."
        return refusal(422, cause, CompactIndexError)
    except MemoryError:
        return refusal(422, "The server has too little memory for this request.", Error)
    except Error as error:
        log.error("%s", error)  # only the owner may see details of the server's files
        cause = f"The index cannot answer ({type(error).__name__}); the server's log says why."
        return refusal(409, cause, type(error))


def _is_plain_count(request: Request) -> bool:
    keywords = request.keywords
    return request.verb.name == "count" and is_plain(keywords) and keywords.get("by") is None


def _body(request: Request, arguments: dict[str, Any]) -> bytes:
    is_count, pieces, size = _is_plain_count(request), [], 0
    if is_count:
        arguments["threads"] = 1  # the other cores have other requests
    with request.verb.answer(arguments) as answer:
        if request.verb.gives_tokens and request.keywords.get("ids"):
            context = arguments.get("context", ()) if is_phrase(arguments) else ()
            answer = with_ids(arguments["index"], answer, as_query(context, arguments))
        for piece in _counts(answer) if is_count else _rows(answer):
            pieces.append(piece[1:-1])
            if (size := size + len(piece)) > limits.ANSWER:
                raise UsageError(f"An answer may have at most {limits.ANSWER >> 20} MiB.")
    more = dict(answer.summary)
    if hints := answer.hints:
        more["hints"] = [f"{hint.doubt}." for hint in hints]
        more["suggested"] = {key: value for hint in hints for key, value in hint.suggested.items()}
    return b'{"rows":[%b]%b' % (b",".join(pieces), b"," + _encoded(more)[1:] if more else b"}")


def _rows(answer: Answer) -> Iterator[bytes]:
    """Yield the rows as non-empty JSON arrays."""
    rows = iter(answer.rows)
    allowed = islice(rows, limits.ROWS)
    while some := list(islice(allowed, AT_ONCE)):
        yield _encoded(some)
    if next(rows, None) is not None:
        raise UsageError(f"An answer may have at most {limits.ROWS:,} rows; ask for fewer.")


def _counts(answer: Answer) -> Iterator[bytes]:
    """Yield counts with a faster encoder, which is safe for mere queries and numbers."""
    assert isinstance(answer.rows, Blocks)
    for block in answer.rows.blocks:
        yield to_json([{"query": query, "count": n} for query, n in zip(*block, strict=True)])


def _encoded(value: Any) -> bytes:
    """Encode JSON. A lone surrogate, as a file's name may have, becomes a JSON escape."""
    return strict_json(value).encode(errors="backslashreplace")
