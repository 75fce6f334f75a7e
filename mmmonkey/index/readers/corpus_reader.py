"""The reader that presents the files of an index as one corpus."""

import os
import shlex
from bisect import bisect_right
from collections.abc import Iterator, Sequence, Sized
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import numpy as np

from ...errors import CompactIndexError, DamagedIndexError, ReplacedIndexError
from ...storage.collection import open_files
from ...storage.schema import USUAL_ORDER
from ...suffixes._batched_search import read_ahead
from ...suffixes._part import Parts
from ...support._pages import is_cold
from ...support.argument_checks import whole_number
from ...support.arrays import Array, Symbols
from ...support.failures import parsing
from ...support.threads import in_parallel, slices
from ...text.rules import newest, oldest
from ...text.units import Codec, TextOrIds
from ._counter import Counts, count_many
from ._token_windows import Windows
from .file_reader import FileReader, Layer
from .query_forms import count_text, forms_of

BLOCK = 1 << 20  # positions

RowRanges = tuple[list[int], list[int]]  # where a range of rows starts and stops in each part


class CorpusReader:
    """The interface through which analyses read an index.

    It presents one corpus, with one numbering of tokens and of positions, and one suffix array,
    which only kernels look inside. `members`, and everything about parts, is only for `index/` and
    `building/`.
    """

    def __init__(self, paths: list[str]) -> None:
        self.name, self.paths = " and ".join(paths), list(map(os.path.abspath, paths))
        self.given_paths = paths
        self.members: list[FileReader] = []
        self.documents = positions = 0
        for file in open_files(paths):
            self.members.append(FileReader(file, self.documents, positions))
            self.documents += self.members[-1].documents
            positions += len(self.members[-1].lookup.tokens)
        first = self.members[0]
        self.counts = Counts(
            ((m.lookup.parts, m.codec, m.codec.encode, m.codec.id_numbering) for m in self.members),
            None if first.rules.traits.is_small else partial(count_text, self.members),
            first.rules.traits.is_subword,
        )
        # Use the oldest edition of the rules, since every file's normalization includes its own.
        self.rules = first.rules.in_edition_of(oldest(m.rules for m in self.members))
        self.order = first.settings.order
        self.has_originals = any(member.has_originals for member in self.members)
        self.tokens = sum(member.tokens for member in self.members)
        self.size = sum(member.file.size for member in self.members)  # in bytes
        self.longest_document = max(member.settings.longest_document for member in self.members)
        ids = [member.file.directory.content_id for member in self.members]
        self.content_id = ids[0] if len(ids) == 1 else sha256("".join(ids).encode()).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return reopened, (self.paths, self.content_id)

    @cached_property
    def codec(self) -> Codec:
        """The codec. For several files it merges vocabularies in memory, so counts avoid it."""
        return self._union[0]

    @cached_property
    def tables(self) -> Sequence[Array | None]:
        """For each file, a map from its symbols to the codec's, or None if they are the same."""
        return self._union[1]

    @cached_property
    def suffix_array(self) -> Parts:
        return self._in_one_numbering([member.lookup for member in self.members])

    @cached_property
    def suffix_array_to_scan(self) -> Parts:
        """The suffix array through mappings with read-ahead, for scans of the stored columns."""
        self.require_full_form()
        return self._in_one_numbering([member.scan for member in self.members])

    @cached_property
    def compact_members(self) -> list[FileReader]:
        return [member for member in self.members if member.file.is_compact]

    @property
    def file_paths(self) -> list[Path]:
        """The files on disk, which count as the sources of anything made from the index."""
        return [Path(member.location) for member in self.members]

    @property
    def is_compact(self) -> bool:
        """Whether any of the files is compact."""
        return bool(self.compact_members)

    def require_full_form(self) -> None:
        """Raise `CompactIndexError` if any file is compact. All such refusals come from here."""
        if self.compact_members:
            order = [] if self.order == USUAL_ORDER else ["-n", str(self.order)]
            command = shlex.join(["mmmonkey", "build", *self.given_paths, "full.mmk", *order])
            raise CompactIndexError(
                f"{self.compact_members[0].file.path} is compact, and this needs the full form;"
                f" expand it with `{command}`."
            )

    @cached_property
    def _union(self) -> tuple[Codec, Sequence[Array | None]]:
        codec = newest(self.members, lambda member: member.rules).codec
        if len(self.members) == 1:
            return codec, [None]
        with parsing(self.name, "a vocabulary"):
            return codec.union([member.codec for member in self.members])

    def _in_one_numbering(self, layers: list[Layer]) -> Parts:
        each = zip(layers, self.tables, strict=True)
        tables = [table for layer, table in each for _ in layer.each_part]
        return Parts([part for layer in layers for part in layer.each_part], tables)

    def read_ahead(self, text: "Symbols | Array") -> None:
        """If the index is cold, request the pages that a pass over the text will need."""
        read_ahead(self.suffix_array, text)

    def read_ahead_in_each_file(self, query: TextOrIds) -> None:
        """If the index is cold, load a query's pages in all files at once, by counting it."""
        if len(self.part_sizes) > 1 and is_cold():
            self.counts.of(query)

    def tokenizer(self) -> str | None:
        """Return the JSON of the tokenizer that the files share, if they have one."""
        return self.members[0].file.tokenizer()

    @property
    def is_as_given(self) -> bool:
        """Whether every document has its original text."""
        return all(m.originals and not m.originals.lacking for m in self.members)

    @property
    def has_one_edition(self) -> bool:
        return all(member.rules.has_edition_of(self.rules) for member in self.members)

    def tokens_like(self, symbols: Array, query: Any) -> list[str] | Array:
        """Decode symbols as ids if the query was given as ids, and otherwise as text."""
        is_ids = isinstance(query, Sized) and not isinstance(query, str)
        return self.codec.tokens(symbols, cast(TextOrIds, query) if is_ids else None)

    def has_tokens_for(self, text: str) -> bool:
        """Return whether the text rules make any token of the text, known or not."""
        return bool(self.members[0].codec.encode(text))

    def ids_of_context(self, context: TextOrIds) -> list[list[int]]:
        """Return the token ids of each form that the context has in each file."""
        return [
            member.codec.sort_keys(np.asarray(form)).tolist()
            for member in self.members
            for form in forms_of(member, context, closed=True)
            if all(form)
        ]

    def has_key(self, key: str) -> bool:
        """Return whether any document's metadata has this key at its top level."""
        return any(member.has_key(key) for member in self.members)

    def differs_from(self, other: "CorpusReader") -> str | None:
        """Name a text rule by which the two corpora would tokenize differently, or return None."""
        return self.members[0].file.differs_from(other.members[0].file)

    @cached_property
    def windows(self) -> Windows:
        return Windows(self.suffix_array, self.part_offsets()[0])

    @cached_property
    def vocabulary(self) -> int:
        """The number of different tokens."""
        if len(self.members) == 1:
            return self.members[0].settings.vocabulary
        return int(np.count_nonzero(self.symbol_counts()))

    def counts_of_symbols(self, symbols: Array) -> Array:
        """Return the count of each of the given symbols, with one look-up for each."""
        counts = np.zeros(len(symbols), np.int64)
        count_many(self.suffix_array, symbols, np.arange(len(symbols) + 1), counts)
        return counts

    def symbol_counts(self) -> Array:
        """Return the count of every symbol of the codec. Index 0 stands for no token."""
        tables = [
            np.arange(member.settings.symbols + 1) if table is None else table
            for member, table in zip(self.members, self.tables, strict=True)
        ]
        counts = np.zeros(max(int(table.max()) for table in tables) + 1, np.int64)
        for member, table in zip(self.members, tables, strict=True):
            for part in member.scan.columns:
                counts[table] += np.diff(part["first_rows"][:]).astype(np.int64)
        if counts[0] or counts.min() < 0 or counts.sum() != self.tokens:
            raise DamagedIndexError(self.name, "its rows do not fit its tokens")
        return counts

    def holder_of(self, document: int) -> tuple[FileReader, int]:
        """Return the file that holds a document, and the document's number in that file."""
        document = whole_number("document number", document, 0, self.documents - 1)
        after = bisect_right(self.members, document, key=lambda member: member.first_document)
        return self.members[after - 1], document - self.members[after - 1].first_document

    def part_offsets(self) -> tuple[Array, int]:
        """Return each part's offset in the files' concatenated tokens, and the total length."""
        offsets = [
            member.first_position + first
            for member in self.members
            for first, _ in member.lookup.stretches
        ]
        last = self.members[-1]
        return np.array(offsets, np.int64), last.first_position + len(last.lookup.tokens)

    def symbol_blocks(self, tokens: int | None = None, threads: int = 1) -> Iterator[Array]:
        """Yield the corpus, or its first `tokens`, as the codec's symbols. 0 ends a document."""
        left = self.tokens + 1 if tokens is None else tokens
        for member, table in zip(self.members, self.tables, strict=True):
            # No document is empty, so at least every other position has a token.
            blocks = slices(min(member.tokens + member.documents, 2 * left), BLOCK)
            for stored in in_parallel(member.scan.tokens.__getitem__, blocks, threads):
                block = stored.astype(np.uint32)
                if block.max() > member.settings.symbols:
                    raise member.damage("it has a token that its vocabulary lacks")
                if (count := int(np.count_nonzero(block))) >= left:
                    block = block[: np.flatnonzero(block)[left - 1] + 1]
                yield block if table is None else table[block]
                if (left := left - count) <= 0:
                    return

    @cached_property
    def part_sizes(self) -> list[int]:
        return [len(part) for member in self.members for part in member.lookup.each_part]

    def symbol_cuts(self, count: int) -> list[int]:
        """Return symbols that split the rows into up to `count` ranges of about equal size."""
        parts, rows = self.suffix_array_to_scan, max(self.part_sizes)
        largest = self.part_sizes.index(rows)
        firsts = (parts.symbols(largest, rows * i // count, 1) for i in range(1, count))
        return sorted({int(symbol) for first in firsts for symbol in first})

    def tokens_below(self, symbol: int) -> int:
        """Count the corpus's tokens that sort before a symbol."""
        return sum(self.suffix_array_to_scan.rows_before(symbol))

    def row_ranges(self, count: int) -> list[RowRanges]:
        """Split the rows at `symbol_cuts`, and return each range's bounds in every part."""
        inner = map(self.suffix_array_to_scan.rows_before, self.symbol_cuts(count))
        sizes = self.part_sizes
        cuts = np.maximum.accumulate([[0] * len(sizes), *inner, sizes])
        return list(zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True))


def reopened(paths: list[str], content_id: str) -> CorpusReader:
    reader = CorpusReader(paths)
    if reader.content_id != content_id:
        raise ReplacedIndexError(f"{reader.name} has been replaced since this index was pickled.")
    return reader
