"""Units whose tokens are integers: code points, bytes and ids."""

import copy
import re
from abc import abstractmethod
from array import array
from codecs import iterdecode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from typing import Any, Self, TypeGuard

import numpy as np

from ...errors import UsageError, WrongTypeError
from ...support._pages import Checked
from ...support.arrays import Array, Symbols, bounds_of, narrowest
from ...support.spool import Scratch
from ...support.threads import slices
from .._integer_symbols import Numbering, mark, number_spans
from ..batch import Batch
from ..batch_drafts import Draft, worked_on
from ..characters import are_stray_bytes, code_points, utf8_sizes
from ..rules import Rules
from ..traits import Traits
from ..vocabulary import Words
from .codec import Codec, Numbered
from .cutter import Alphabet, Cutter
from .spellings import Spellings
from .text_or_ids import TextOrIds

SMALL = 0x110000  # a value below this is numbered value + 1; larger ones go in a hash table


def out_of_range() -> UsageError:
    return UsageError("An id is out of range: ids run from 0 to 2^63 - 1.")


def parse_ids(text: str) -> list[int]:
    ids = re.findall(r"[^\s,\[\]]+", text)
    if not all(re.fullmatch("[0-9]{1,30}", token) for token in ids):
        raise UsageError(f"An index of ids takes queries such as '15 496 11', not {text!r}.")
    return list(map(int, ids))


def is_table_of_ids(queries: object) -> TypeGuard[Array]:
    """Return whether this is an array of ids, and not of strings or lists to encode one by one."""
    return isinstance(queries, np.ndarray) and queries.dtype.kind not in "OU"


class IntegerCutter(Cutter):
    def __init__(self, scratch: Scratch, memory: int, traits: Traits) -> None:
        super().__init__(scratch, memory)
        self._traits = traits
        self._seen = np.zeros(SMALL + 1, np.uint8)

    def cut(self, drafts: Iterable[Draft], threads: int) -> Iterator[tuple[Batch, Array]]:
        for batch, numbers in worked_on(drafts, self._number_small, threads):
            if batch.holds_ids and numbers.max(initial=0) > SMALL:
                large = batch.data >= SMALL
                spellings = batch.data[large].astype(">u8").view(np.uint8)
                words = Words(spellings, np.arange(0, len(spellings) + 1, 8, dtype=np.uint64))
                numbers[large] = SMALL + self._gatherer.number(words)[1:]
            yield batch, numbers

    def alphabet(self) -> Alphabet:
        small = np.flatnonzero(self._seen[1:])
        large, places = self._gatherer.finish()
        size, distinct = int(small.max(initial=0)) + 1, len(small) + large.size
        dense = size <= 4 * distinct and narrowest(size) == narrowest(distinct) and not large.size
        if dense and self._traits.takes_ids:
            # Unused ids get symbols too, so that a query needs no table.
            table = np.arange(size + 1, dtype=np.uint32)
            return Alphabet(table, size, distinct, {"values": np.empty(0, np.uint64)})
        table = np.zeros((SMALL if large.size else size) + 1, np.uint32)
        table[small + 1] = np.arange(1, len(small) + 1)
        table = self._joined([table], (some + len(small) for some in places), dtype=np.uint32)
        large_values = (large.spellings.view(">u8")[some] for some in slices(large.size, 1 << 18))
        values = self._joined([small], large_values, dtype=np.uint64)
        return Alphabet(table, distinct, distinct, {"values": values})

    def _number_small(self, batch: Batch) -> tuple[Batch, Array]:
        if batch.holds_ids:
            numbers = np.minimum(batch.data, SMALL).astype(np.uint32) + 1
            numbers[batch.ends] = 0
            zeros = batch.ends
        else:
            numbers = number_spans(batch.data, batch.starts, batch.ends, not self._traits.is_raw)
            zeros = np.flatnonzero(numbers == 0)
            if batch.counts_lines:
                batch = batch._replace(breaks=np.flatnonzero(numbers == ord("\n") + 1) + 1)
        mark(numbers, self._seen)
        narrow = numbers.astype(narrowest(int(numbers.max(initial=0))), copy=False)
        return batch._replace(zeros=zeros), narrow


class IntegerCodec(Codec):
    def __init__(
        self, rules: Rules, arrays: Mapping[str, Checked], symbols: int, path: str
    ) -> None:
        super().__init__(rules, arrays, symbols, path)
        self._use(arrays["values"], symbols)

    def values(self, symbols: Array) -> Array:
        places = np.subtract(symbols, 1, dtype=np.int64)
        return self._values.take(places) if len(self._values) else places

    def sort_keys(self, symbols: Array) -> Array:
        return self.values(symbols)

    def alphabet_of(self, used: Array, scratch: Scratch, memory: int) -> Alphabet:
        symbols = np.flatnonzero(used) + 1
        cutter = IntegerCutter(scratch, memory, self.rules.traits)
        values, ends = np.append(self.values(symbols), 0), np.array([len(symbols)])
        if values.min() < 0:
            raise ValueError("a value is out of range")
        [(_, numbers)] = cutter.cut([Batch(values, ends, ends, ends, "").of_ids(values, ends)], 1)
        alphabet, table = cutter.alphabet(), np.zeros(len(used) + 1, np.uint32)
        table[symbols] = alphabet.table[numbers[:-1]]
        return alphabet._replace(table=table)

    def spellings_of_symbols(self) -> Spellings:
        return self._spellings_of(self.values(np.arange(1, self.symbols + 1)))

    def numbered(self, texts: Sequence[TextOrIds]) -> Numbered:
        each = self._values_of_each(texts)
        values, places = np.unique(np.concatenate(each, dtype=np.int64), return_inverse=True)
        is_spelled = self.rules.traits.takes_text and len(values)
        spellings = self._spellings_of(values) if is_spelled else None
        return Numbered((places + 1).astype(np.uint32), bounds_of(each), spellings, values)

    def symbols_for(self, numbered: Numbered) -> Array:
        return np.pad(np.array(self._numbering.of_array(numbered.values), np.uint32), (1, 0))

    def _spellings_of(self, values: Array) -> Spellings:
        raise NotImplementedError

    @abstractmethod
    def _values_of_each(self, texts: Sequence[Any]) -> list[Array]: ...

    def union(self, codecs: Sequence[Self]) -> tuple[Self, list[Array]]:
        each = [codec.values(np.arange(1, codec.symbols + 1)) for codec in codecs]
        values = reduce(np.union1d, each)
        merged = copy.copy(self)
        merged._use(Checked(values.view(np.uint64)), len(values))
        return merged, [
            np.append(0, values.searchsorted(own) + 1).astype(np.uint32) for own in each
        ]

    def _use(self, values: Checked, symbols: int) -> None:
        self._numbering = Numbering(values.unchecked, symbols, values.pages)
        self._values, self.symbols = values.view(np.int64), symbols


class CharCodec(IntegerCodec):
    def encode(self, query: Any) -> Symbols:
        if not isinstance(query, str):
            raise self._wrong_type(query, "text")
        return self._numbering.of_text(self.rules.apply(str(query)))

    def encode_many(self, queries: Sequence[TextOrIds] | Array) -> tuple[Symbols, Array]:
        texts = self._texts(queries)
        return self._numbering.of_text("".join(texts)), bounds_of(texts)

    def _spellings_of(self, values: Array) -> Spellings:
        return Spellings.of(
            [chr(point).encode(errors="surrogatepass") for point in values.tolist()]
        )

    def _values_of_each(self, texts: Sequence[Any]) -> list[Array]:
        return list(map(code_points, self._texts(texts)))

    def _text(self, symbols: Array) -> str:
        return str(self.values(symbols).astype("<u4").data, "utf-32-le", "replace")

    def spell(self, symbols: Array) -> list[str]:
        return list(self.text(symbols))

    def layout(self, query: Any) -> tuple[str, Array]:
        text = self._as_typed(query)
        return text, np.arange(len(text))


class IdCodec(IntegerCodec):
    gap = " "

    def _use(self, values: Checked, symbols: int) -> None:
        super()._use(values, symbols)
        self.id_numbering = self._numbering

    def encode(self, query: Any) -> Symbols:
        try:
            if isinstance(query, (list, tuple, range)):
                return self._numbering.of_list(query)
        except TypeError:
            raise WrongTypeError("An id must be a whole number.") from None
        except OverflowError:
            raise out_of_range() from None
        if isinstance(query, (np.ndarray, array)):
            return self._encode_array(np.asarray(query), dimensions=1)
        return self._encode_text(query)

    def encode_many(self, queries: Sequence[TextOrIds] | Array) -> tuple[Symbols, Array]:
        if is_table_of_ids(queries):
            symbols = self._encode_array(queries, dimensions=2)
            return symbols, np.arange(len(queries) + 1) * queries.shape[1]
        return super().encode_many(queries)

    def _values_of_each(self, texts: Sequence[Any]) -> list[Array]:
        self.encode_many(texts)  # to check them
        return [np.asarray(ids, np.int64) for ids in texts]

    def names(self, symbols: Array) -> list[str]:
        return list(map(str, self.values(symbols).tolist()))

    spell = names

    def excerpt(self, symbols: Array) -> str | Array:
        return self.text(symbols) if self._wants_text(None) else self.values(symbols)

    def layout(self, query: Any) -> tuple[str, Array]:
        words = [f"{token} " for token in query]
        return "".join(words).rstrip(), np.cumsum([0, *map(len, words)])[:-1]

    def tokens(self, symbols: Array, asked: TextOrIds | None) -> list[str] | Array:
        return self.spell(symbols) if self._wants_text(asked) else self.values(symbols)

    def passages(self, blocks: Iterable[Array], prompt: TextOrIds | None) -> Iterator[str | Array]:
        if self._wants_text(prompt):
            return chain([str(prompt or "")], self._decoded(blocks, str(prompt or "")))
        before = np.fromiter([] if prompt is None else prompt, np.int64)
        return chain([before], map(self.values, blocks))

    def _decoded(self, blocks: Iterable[Array], prompt: str) -> Iterator[str]:
        """Decode blocks of tokens to text, allowing for a block that ends inside a character."""
        return map(self.text, blocks)

    def _wants_text(self, asked: TextOrIds | None) -> bool:
        return self.rules.traits.takes_text and (asked is None or isinstance(asked, str))

    def _encode_text(self, query: object) -> Symbols:
        raise self._wrong_type(query, "a list or an array of ids")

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
    """The codec for bytes. It takes text as UTF-8, and shows invalid bytes as \\xNN."""

    gap = ""

    def spell(self, symbols: Array) -> list[str]:
        return [self.text(symbols[i : i + 1]) for i in range(len(symbols))]

    def bytes_of_each(self, symbols: Array) -> list[bytes]:
        return [bytes([byte]) for byte in self.utf8(symbols)]

    def text(self, symbols: Array) -> str:
        return self.utf8(symbols).decode(errors="backslashreplace")

    def _spellings_of(self, values: Array) -> Spellings:
        return Spellings.of([bytes([byte]) for byte in values.clip(0, 255).tolist()])

    def _values_of_each(self, texts: Sequence[Any]) -> list[Array]:
        self.encode_many(texts)  # to check them
        each = (t.encode(errors="surrogateescape") if isinstance(t, str) else t for t in texts)
        return [np.array(memoryview(t) if isinstance(t, bytes) else t, np.int64) for t in each]

    def utf8(self, symbols: Array) -> bytes:
        return self.values(symbols).astype(np.uint8).tobytes()

    def _decoded(self, blocks: Iterable[Array], prompt: str) -> Iterator[str]:
        return iterdecode(map(self.utf8, blocks), "utf-8", "backslashreplace")

    def layout(self, query: Any) -> tuple[str, Array]:
        if isinstance(query, str):
            data = query.encode(errors="surrogateescape")
        elif max(query, default=0) < 256:
            data = bytes(list(query))
        else:
            return super().layout(query)
        text = data.decode(errors="surrogateescape")
        points = code_points(text)
        return text, np.repeat(np.arange(len(text)), utf8_sizes(points, are_stray_bytes(points)))

    def _encode_text(self, query: object) -> Symbols:
        if isinstance(query, str):
            try:
                query = query.encode(errors="surrogateescape")
            except UnicodeError:
                raise UsageError("The query holds half of a surrogate pair.") from None
        if not isinstance(query, (bytes, bytearray)):
            raise self._wrong_type(query, "text or bytes")
        return self._numbering.of_list(query)
