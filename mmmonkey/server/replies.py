"""From a request's body to the status and the body of its reply."""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import to_json

from ..answers.rows import Blocks, Rows, as_json
from ..errors import (
    CollectionError,
    CompactIndexError,
    Error,
    InputError,
    MissingExtraError,
    SamplingError,
    UsageError,
)
from ..support.hints import Hint, collecting_hints
from . import limits
from .corpora import Corpora
from .verbs import VERBS, Verb

AT_ONCE = 64  # rows
OF_THE_REQUEST = UsageError, InputError, CollectionError, SamplingError, MissingExtraError

log = logging.getLogger("mmmonkey")


class Reply(NamedTuple):
    status: int
    body: bytes


def refusal(status: int, cause: str) -> Reply:
    return Reply(status, _encoded({"error": cause}))


def parsed(verb: str, body: bytes) -> Verb | Reply:
    try:
        return VERBS[verb].model_validate_json(body or b"{}")
    except ValidationError as error:
        # Of the kinds that a value may be, the one that it comes nearest to.
        errors = error.errors(include_url=False, include_input=False)
        first = max(errors, key=lambda each: len(each["loc"]))
        name = str(first["loc"][0])[:60] if first["loc"] else "The body"
        if first["type"] == "extra_forbidden":
            known = ", ".join(VERBS[verb].model_fields)
            return refusal(422, f"There is no keyword {name!r}; {verb} takes {known}.")
        return refusal(422, f"{name}: {first['msg']}.")


def reply_to(request: Verb, corpora: Corpora) -> Reply:
    try:
        pieces, size = [], 0
        with collecting_hints() as hints:
            for piece in _pieces(answer := request.answer(corpora)):
                pieces.append(piece[1:-1])
                if (size := size + len(piece)) > limits.ANSWER:
                    raise UsageError(f"An answer may have at most {limits.ANSWER >> 20} MiB.")
        more = _beside_the_rows(answer, hints)
        ending = b"," + _encoded(more)[1:] if more else b"}"
        return Reply(200, b'{"rows":[%b]%b' % (b",".join(pieces), ending))
    except OF_THE_REQUEST as error:
        return refusal(422, corpora.without_paths(str(error)))
    except CompactIndexError:  # its own message is a command for the owner, with the paths
        return refusal(422, "The index is compact, and this needs its full form to be served.")
    except MemoryError:
        return refusal(422, "The server has too little memory for this request.")
    except Error as error:
        log.error("%s", error)  # about the server's own files, of which only its owner is told
        kind = type(error).__name__
        return refusal(409, f"The index cannot answer ({kind}); the server's log says why.")


def _beside_the_rows(answer: Rows | Blocks, hints: list[Hint]) -> dict[str, Any]:
    more = dict(answer.summary) if isinstance(answer, Rows) else {}
    if hints:
        more["hints"] = [f"{hint.doubt}." for hint in hints]
        more["suggested"] = {key: value for hint in hints for key, value in hint.suggested.items()}
    return more


def _pieces(answer: Rows | Blocks) -> Iterator[bytes]:
    """JSON arrays, none of them empty."""
    if isinstance(answer, Blocks):  # its few columns hold the request's own texts, and numbers
        first, second = answer.columns
        for block in answer.blocks:
            yield to_json([{first: a, second: b} for a, b in zip(*block, strict=True)])
        return
    rows = iter(answer.rows)
    allowed = islice(rows, limits.ROWS)
    while some := list(islice(allowed, AT_ONCE)):
        yield _encoded(some)
    if next(rows, None) is not None:
        raise UsageError(f"An answer may have at most {limits.ROWS:,} rows; ask for fewer.")


def _encoded(value: Any) -> bytes:
    """Half of a surrogate pair, as a file's name may have, becomes JSON's own escape."""
    return as_json(value).encode(errors="backslashreplace")
