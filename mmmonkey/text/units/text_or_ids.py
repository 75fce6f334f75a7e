"""The type of a query or a document as a caller passes it, and grouping them for threads."""

from collections.abc import Iterable, Iterator, Sequence
from operator import length_hint
from typing import TypeAlias

from ...support.argument_checks import several
from ...support.arrays import Array
from ..batch import in_groups

TextOrIds: TypeAlias = str | bytes | Sequence[int] | Array

BUNDLE_SIZE = 1 << 16  # characters or ids


def bundles(texts: Iterable[TextOrIds], size: int = BUNDLE_SIZE) -> Iterator[list[TextOrIds]]:
    """Group texts into lists that are each large enough to be worth a task."""
    return in_groups(several("texts", texts), lambda text: length_hint(text) + 1, size)
