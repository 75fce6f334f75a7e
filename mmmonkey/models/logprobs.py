"""Log-probabilities as arrays indexed by token id, for use alongside a neural model."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..errors import WrongTypeError
from ..index import Index
from ..index.queries.next_tokens import contexts_of, tasks_of
from ..index.readers.token_ids import numbering_of, vocabulary_size
from ..support.argument_checks import as_array, as_batch, true_or_false, whole_number
from ..support.arrays import Array, ArrayLike
from ..support.threads import Lender, in_parallel, slices
from ..text.units import TextOrIds
from ._logprobs import Logprobs
from ._predictor import Predictor, Scorer
from ._smoothed_scorer import SmoothedScorer

LEAST_TASK = 16  # rows of log-probabilities
TOKENS_A_TASK = 1 << 14


class ById:
    def __init__(self, index: Index, threads: int) -> None:
        self._index, self._threads = index, threads
        self._numbering, self._writers = numbering_of(index.reader), Lender[Logprobs]()

    def logprobs(
        self,
        predictor: Callable[[], Predictor],
        contexts: Iterable[TextOrIds] | ArrayLike,
        size: int | None,
        end: int | None,
        start: bool,
    ) -> Array:
        reader = self._index.reader
        true_or_false("start", start)
        end = -1 if end is None else whole_number("id of the end", end, 0)
        size = vocabulary_size(reader, size, end)
        batch = as_batch("contexts", contexts)
        symbols, bounds = reader.codec.encode_many(batch) if start else contexts_of(reader, batch)
        has_end = end >= 0 and reader.counts.of([end]) > 0
        table = np.empty((len(batch), size), np.float32)

        def fill(rows: Array) -> None:
            with self._writers.lent(
                lambda: Logprobs(predictor(), self._numbering, reader.vocabulary)
            ) as writer:
                writer.fill(table, rows, symbols, bounds, start, end, has_end)

        # Contexts with the same last token share their largest tables, so give them to one thread.
        rows = np.argsort(np.append(0, symbols)[bounds[1:]], kind="stable")
        tasks = (rows[some] for some in tasks_of(len(rows), self._threads, LEAST_TASK))
        list(in_parallel(fill, tasks, self._threads))
        return table

    def score(self, scorer: Callable[[], Scorer | SmoothedScorer], ids: Any, start: bool) -> Array:
        true_or_false("start", start)
        reader, ids = self._index.reader, as_array(ids)
        if ids.dtype.kind in "OU":
            raise WrongTypeError(f"Expected a 2-D array of whole numbers, not one of {ids.dtype}.")
        encoded, _ = reader.codec.encode_many(ids)
        # A leading unknown token leaves the model with no context, not even a document's start.
        lead = 0 if start else 1
        symbols = np.pad(np.asarray(encoded).reshape(ids.shape), [(0, 0), (lead, 0)])
        width = symbols.shape[1]

        def score(some: slice) -> Array:
            text = symbols[some].ravel()
            reader.read_ahead(text)
            probabilities, _ = scorer().take(text, np.arange(1, some.stop - some.start + 1) * width)
            with np.errstate(divide="ignore"):
                return np.log(probabilities.reshape(-1, width + 1)[:, lead:-1]).astype(np.float32)

        tasks = slices(len(ids), TOKENS_A_TASK // (width + 1) + 1)
        none = np.empty((0, ids.shape[1]), np.float32)
        return np.concatenate([none, *in_parallel(score, tasks, self._threads)])
