"""`sample`, `samples` and `stream`."""

import os
from array import array
from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array, Symbols
from ..corpus.units import Query
from ..errors import UsageError, distrusting, whole_number
from ..index import Contents, Index, contents_of
from .monkey import PlainWriter

if TYPE_CHECKING:
    from ..models.base import Model

USUAL_LENGTH = 200


class Sample:
    """Gives its text in pieces, as it is written. The figures are final after the last piece."""

    def __init__(
        self, contents: Contents, blocks: Iterator[Symbols], prompt: Query | None, measure: bool
    ) -> None:
        self._contents, self._measure = contents, measure
        self._pieces = contents.whole.codec.passages(self._counted(blocks), prompt)
        self.length = 0  # in tokens, after the prompt
        self.longest_copy: int | None = None  # the longest run of them that the corpus has

    def __iter__(self) -> Iterator[Any]:
        return self._pieces

    def read(self) -> str | Array:
        """All that is left of it."""
        pieces = list(self)
        return np.concatenate(pieces) if isinstance(pieces[0], np.ndarray) else "".join(pieces)

    def _counted(self, blocks: Iterator[Symbols]) -> Iterator[Array]:
        kept = array("I")
        for block in blocks:
            self.length += len(block)
            if self._measure:
                kept += block
            yield np.frombuffer(block, np.uint32)
        if self._measure:
            from .steering import longest_copy

            self.longest_copy = longest_copy(self._contents, kept)


def sample(
    index: Index, order: float | None = None, length: int | None = None, **options: Any
) -> str | Array:
    """The prompt, then up to `length` tokens, each drawn from what follows the `order` - 1 before.

    Without a prompt it starts from a random n-gram. It stops early at a context that nothing
    follows. The order defaults to the one that the index was built with. See `stream` for the
    keywords: prompt, seed, model, temperature, top_k, top_p, whole and max_copy.
    """
    return next(stream(index, order, length, count=1, **options)).read()


def samples(
    index: Index,
    order: float | None = None,
    length: int | None = None,
    *,
    count: int,
    **options: Any,
) -> Iterator[str | Array]:
    """`count` samples from one seed. The first is the one that `sample` gives."""
    return map(Sample.read, stream(index, order, length, count=count, **options))


def stream(
    index: Index,
    order: float | None = None,
    length: int | None = None,
    *,
    count: int = 1,
    prompt: Query | None = None,
    seed: int | None = None,
    model: "str | Model | None" = None,
    temperature: float = 1,
    top_k: int | None = None,
    top_p: float = 1,
    whole: bool = False,
    max_copy: int | None = None,
    longest_copy: bool = False,
) -> Iterator[Sample]:
    """The same samples, each to be read piece by piece before the next.

    `order` may be `math.inf`. `whole` writes documents from a start to an end. With `max_copy`, no
    longer run of tokens is copied from the corpus; `longest_copy` measures the longest that is.
    """
    contents = contents_of(index)
    count = whole_number("count", count, 0)
    usual = max(2 * contents.longest_document, USUAL_LENGTH) if whole else USUAL_LENGTH
    most = usual if length is None else whole_number("length", length, 0)
    seed = (
        int.from_bytes(os.urandom(8)) if seed is None else whole_number("seed", seed, 0, 2**64 - 1)
    )
    lead = array("I") if prompt is None else contents.whole.codec.encode(prompt)
    steering = temperature, top_k, top_p, whole, max_copy
    if model is None and order != inf and steering == (1, None, 1, False, None):
        write = PlainWriter(contents, _finite(contents, order), lead, seed).write
    else:
        from .steering import SteeredWriter, Steering

        source = _finite(contents, order) if model is None else _model(index, model, order).reader()
        with distrusting(contents.name):
            write = SteeredWriter(contents, source, lead, seed, Steering(*steering)).write
    return (Sample(contents, write(most), prompt, longest_copy) for _ in range(count))


def _finite(contents: Contents, order: float | None) -> int:
    if order == inf:
        return contents.longest_document + 2
    return contents.order if order is None else whole_number("order", order, 1)


def _model(index: Index, model: "str | Model", order: float | None) -> "Model":
    from ..models.base import Model
    from ..models.choosing import model_named

    if not isinstance(model, Model):
        return model_named(index, model, order)
    if order is not None or model.index.contents.content_id != index.contents.content_id:
        raise UsageError("A model has its own index and order; call its `sample`.")
    return model
