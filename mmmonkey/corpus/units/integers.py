"""Units whose tokens are integers: code points, bytes and ids."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...arrays import Array, Symbols, narrowest
from ...errors import UsageError, WrongTypeError
from ...kernel.lexicon import Lexicon
from ...kernel.numbering import Numbering, number_spans
from ..batch import Batch
from ..rules import Rules
from .base import Codec, Cutter, Query

GREATEST_ID = 2**63 - 1
SMALL_IDS = 1 << 22  # these are numbered by their value, larger ones through a hash table


def out_of_range() -> UsageError:
    return UsageError("An id is out of range: ids run from 0 to 2^63 - 1.")


class LetterCutter(Cutter):
    def __init__(self, *, utf8: bool) -> None:
        self._utf8 = utf8

    def cut(self, batch: Batch) -> Array:
        return number_spans(batch.data, batch.starts, batch.ends, self._utf8)

    def vocabulary(self, seen: Array) -> tuple[Array, dict[str, Array]]:
        return np.arange(1, len(seen) + 1), {"values": (seen - 1).astype(np.uint64)}


class IdCutter(Cutter):
    def __init__(self) -> None:
        self._large_ids = Lexicon()
        self._lock = threading.Lock()

    def cut(self, batch: Batch) -> Array:
        numbers = np.add(batch.data, 1, dtype=np.uint32, casting="unsafe")
        if batch.data.max() >= SMALL_IDS:
            large = batch.data >= SMALL_IDS
            spellings = batch.data[large].view(np.uint8)
            with self._lock:
                places = self._large_ids.add(spellings, np.arange(0, len(spellings) + 1, 8))
            numbers[large] = SMALL_IDS + places[1:]
        numbers[batch.ends] = 0
        return numbers

    def vocabulary(self, seen: Array) -> tuple[Array, dict[str, Array]]:
        ids, large = seen - 1, seen > SMALL_IDS
        ids[large] = self._large_ids.words()[0].view(np.int64)[ids[large] - SMALL_IDS]
        size = int(ids.max()) + 1
        if size <= 4 * len(ids) and narrowest(size) == narrowest(len(ids)):
            # Unused ids get symbols too, so that a query needs no table.
            return ids + 1, {"values": np.empty(0, np.uint64)}
        values = np.sort(ids)
        return np.searchsorted(values, ids) + 1, {"values": values.astype(np.uint64)}


class IntegerCodec(Codec):
    def __init__(self, rules: Rules, arrays: Mapping[str, Array], symbols: int) -> None:
        super().__init__(rules, arrays, symbols)
        self._numbering = Numbering(arrays["values"], symbols)
        self._values = arrays["values"].view(np.int64)

    def values(self, symbols: Array) -> Array:
        places = np.subtract(symbols, 1, dtype=np.int64)
        return self._values.take(places, mode="clip") if len(self._values) else places


class CharCodec(IntegerCodec):
    def encode(self, query: Any) -> Symbols:
        if not isinstance(query, str):
            raise self.wrong_type(query, "text")
        return self._numbering.of_text(self.rules.apply(str(query)))

    def text(self, symbols: Array) -> str:
        return str(self.values(symbols).astype("<u4").data, "utf-32-le", "replace")

    def spell(self, symbols: Array) -> list[str]:
        return list(self.text(symbols))


class IdCodec(IntegerCodec):
    def encode(self, query: Any) -> Symbols:
        try:
            if isinstance(query, (list, tuple, range)):
                return self._numbering.of_list(query)
        except TypeError:
            raise WrongTypeError("An id must be a whole number.") from None
        except OverflowError:
            raise out_of_range() from None
        if isinstance(query, np.ndarray):
            return self._encode_array(query, dimensions=1)
        return self._encode_text(query)

    def encode_many(self, queries: Sequence[Query] | Array) -> tuple[Symbols, Array]:
        if isinstance(queries, np.ndarray) and queries.dtype.kind not in "OU":
            symbols = self._encode_array(queries, dimensions=2)
            return symbols, np.arange(len(queries) + 1) * queries.shape[1]
        return super().encode_many(queries)

    def spell(self, symbols: Array) -> list[str]:
        return list(map(str, self.values(symbols).tolist()))

    def text(self, symbols: Array) -> str:
        return " ".join(self.spell(symbols))

    def tokens(self, symbols: Array, asked: Query | None) -> list[str] | Array:
        return self.spell(symbols) if self._wants_text(asked) else self.values(symbols)

    def passage(self, symbols: Array, prompt: Query | None) -> str | Array:
        if self._wants_text(prompt):
            return super().passage(symbols, prompt)
        before = np.fromiter([] if prompt is None else prompt, np.int64)
        return np.concatenate([before, self.values(symbols)])

    def _wants_text(self, asked: Query | None) -> bool:
        return self.rules.unit != "id" and (asked is None or isinstance(asked, str))

    def _encode_text(self, query: object) -> Symbols:
        raise self.wrong_type(query, "a list or an array of ids")

    def _encode_array(self, ids: Array, dimensions: int) -> Symbols:
        if ids.ndim != dimensions or (ids.size and ids.dtype.kind not in "iu"):
            raise WrongTypeError(
                f"Expected a {dimensions}-D array of whole numbers,"
                f" not a {ids.ndim}-D array of {ids.dtype}."
            )
        try:
            return self._numbering.of_array(ids.astype(np.int64, copy=False).ravel())
        except OverflowError:
            raise out_of_range() from None


class ByteCodec(IdCodec):
    """Takes text as UTF-8, and shows bytes that are not UTF-8 as \\xNN."""

    def spell(self, symbols: Array) -> list[str]:
        return [self.text(symbols[i : i + 1]) for i in range(len(symbols))]

    def text(self, symbols: Array) -> str:
        return str(self.values(symbols).astype(np.uint8).data, "utf-8", "backslashreplace")

    def _encode_text(self, query: object) -> Symbols:
        if isinstance(query, str):
            try:
                query = query.encode(errors="surrogateescape")
            except UnicodeError:
                raise UsageError("The query holds half of a surrogate pair.") from None
        if not isinstance(query, (bytes, bytearray)):
            raise self.wrong_type(query, "text or bytes")
        return self._numbering.of_list(query)
