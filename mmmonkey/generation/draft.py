"""Drafting tokens for a larger model to verify, in speculative decoding."""

from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Any

from ..index import Index, reader_of
from ..index.queries.next_tokens import drafts_of
from ..support.argument_checks import as_array, as_batch, is_tensor, whole_number
from ..support.arrays import ArrayLike
from ..support.threads import thread_count
from ..text.units import TextOrIds


def draft(
    index: Index,
    ids: TextOrIds | Iterable[TextOrIds] | ArrayLike,
    length: int = 5,
    *,
    threads: int | None = None,
) -> Any:
    """Draft up to `length` ids by repeatedly taking the commonest token after the longest match.

    The array is shorter if the corpus has no continuation. A batch of contexts returns a list of
    arrays.
    """
    reader, length = reader_of(index), whole_number("length", length, 0)
    given: Any = as_array(ids) if is_tensor(ids) else ids
    if isinstance(given, Iterator):
        given = list(given)
    is_one = _is_one_context(given)
    batch = [given] if is_one else as_batch("contexts", given)
    drafts = drafts_of(reader, batch, length, thread_count(threads))
    return drafts[0] if is_one else drafts


def _is_one_context(ids: Any) -> bool:
    if hasattr(ids, "ndim"):
        return bool(ids.ndim < 2)
    return not isinstance(ids, (list, tuple)) or not ids or isinstance(ids[0], Integral)
