"""A corpus that is read from its own files, as often as the rules need."""

import shutil
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..building.input_batches import files_behind
from ..building.pipeline import Recipe, write_index
from ..errors import EmptyCorpusError
from ..index import Index
from ..sources.formats import COLUMNAR_FORMATS
from ..sources.input_finder import FoundInputs, Input
from ..sources.left_out import LeftOut
from ..sources.parquet_reader import schema_of
from ..sources.readers import read_inputs
from ..sources.source_file import STANDARD_INPUT
from ..support.arrays import Array
from ..support.failures import file_errors
from ..support.threads import in_parallel
from ..text._integer_symbols import number_spans
from ..text._scanner import Scanner
from ..text._words import count_words, hash_words
from ..text.batch import Batch, Given
from ..text.batch_drafts import Draft
from ..text.rules import Rules
from ..text.units.character_classes import class_sections, scanner_for
from .block import Block, BlockRecords, Documents, framing_among, parsed
from .record_source import RecordSource, Result, Workspace


class FileCorpus(RecordSource):
    def __init__(self, given: list[str], found: FoundInputs, recipe: Recipe) -> None:
        self.name, self.given, self.found, self.recipe = " and ".join(given), given, found, recipe
        self.rules, self.tokenizer = recipe.rules, recipe.tokenizer
        self.paths = files_behind(found.inputs, recipe.options, Path())
        self._index: Index | None = None

    def each(
        self, work: Callable[[Block], Result], space: Workspace, stage: str
    ) -> Iterator[Result]:
        def on_draft(draft: Draft) -> list[Result]:
            batches = draft() if callable(draft) else [draft]
            return [work(_block_of(batch, self.rules, scanner)) for batch in batches]

        scanner, drafts = self._scanner, self._drafts(space, stage, space.longest)
        return chain.from_iterable(in_parallel(on_draft, drafts, space.budget.reading_threads))

    def index(self, space: Workspace) -> Index:
        if self._index is None:
            path = space.folder / f"{id(self)}.mmk"
            drafts = self._drafts(space, "Indexing", None)
            try:
                write_index(drafts, self.recipe, path, space.budget, space.progress, self.paths)
            except EmptyCorpusError:
                self.found.complain_if_all_left_out()
                raise
            self._index = Index(path)
        return self._index

    def sources(self) -> list[str]:
        return [item.source.name for item in self.found.inputs]

    def schemas(self) -> list[Any]:
        return [
            schema_of(source, form) if form in COLUMNAR_FORMATS else None
            for source, form, *_ in self.found.inputs
        ]

    def _drafts(self, space: Workspace, stage: str, longest: int | None) -> Iterator[Draft]:
        def leave_out(file: LeftOut) -> None:
            if file not in self.found.left_out:
                self.found.left_out.append(file)

        inputs, progress = self.found.inputs, space.progress
        progress.stage(stage, sum(item.source.size() for item in inputs))
        reading = self.rules, self.recipe.options, progress.advance, leave_out
        return read_inputs(inputs, *reading, longest=longest, room=space.block if longest else 0)

    @cached_property
    def _scanner(self) -> Scanner | None:
        return (
            scanner_for(self.rules, class_sections(self.rules)) if self.rules.is_spelled else None
        )


def save_pipes(inputs: list[Input], folder: Path) -> None:
    """Copy piped inputs to files, so that they can be read more than once."""
    for number, item in enumerate(inputs):
        if (source := item.source).piped:
            copy = folder / f"{id(inputs)}-{number}"
            is_standard = source.path == STANDARD_INPUT
            with (
                file_errors("read", source),
                open(
                    sys.stdin.fileno() if is_standard else source.path,
                    "rb",
                    closefd=not is_standard,
                ) as pipe,
                copy.open("wb") as file,
            ):
                shutil.copyfileobj(pipe, file)
            inputs[number] = item._replace(source=source._replace(location=copy))


class TextTokens:
    def __init__(self, tidied: Given, scanner: Scanner | None, is_raw: bool) -> None:
        self._tidied, self._scanner, self._is_raw = tidied, scanner, is_raw
        self._zeros: Array | None = None  # every document's end, once `keys` has hashed them all

    def counts(self) -> Array:
        if self._zeros is not None:
            return np.diff(self._zeros, prepend=-1) - 1
        if self._scanner:
            return count_words(*self._tidied[:3], self._scanner)
        return np.diff(self._numbers(slice(None))[1], prepend=-1) - 1

    def keys(self, documents: Array) -> tuple[Array, Array]:
        data, starts, ends, _ = self._tidied
        if self._scanner:
            keys, zeros = hash_words(data, starts[documents], ends[documents], self._scanner)
            self._zeros = zeros if len(documents) == len(starts) else None
            return keys, zeros
        numbers, zeros = self._numbers(documents)
        return numbers.astype(np.uint64), zeros

    def _numbers(self, documents: Array | slice) -> tuple[Array, Array]:
        data, starts, ends, _ = self._tidied
        numbers = number_spans(data, starts[documents], ends[documents], not self._is_raw)
        return numbers, np.flatnonzero(numbers == 0)


def _block_of(batch: Batch, rules: Rules, scanner: Scanner | None) -> Block:
    given, records = batch.given, batch.records
    assert given and records
    # The spans that are not blank, and an empty one for each record that has no other.
    spans = np.flatnonzero(batch.ends > batch.starts)
    rows = np.stack([*given[1:3], records.owners, batch.lines, batch.starts, batch.ends])[:, spans]
    blank = np.flatnonzero(np.bincount(rows[2], minlength=len(records.starts)) == 0)
    if len(blank):
        start = records.starts[blank]
        empty = [start, start, blank, records.lines[blank], 0 * blank, 0 * blank]
        rows = np.insert(rows, rows[2].searchsorted(blank), empty, axis=1)
    starts, ends, owners, lines, *bounds = np.ascontiguousarray(rows, np.int64)
    is_blank, no, each = starts == ends, np.zeros(len(starts), bool), owners.tolist()
    documents = Documents(
        *(starts, ends, owners, lines, is_blank),
        is_framing=framing_among(parsed(records.header), records.shapes, owners, is_blank),
        is_lacking=no,
        originals=np.arange(len(starts)),
        sources=[records.sources[n] for n in each] if records.sources else [batch.source] * len(no),
        metadata=list(map(records.metadata.__getitem__, each)),
    )
    text, tidied = given.data.tobytes(), Given(batch.data, *bounds)
    is_uncut = np.zeros(len(records.starts), bool)
    return Block(
        records.header,
        text,
        BlockRecords(records.starts, records.ends, is_uncut, records.shapes, records.raw),
        documents,
        TextTokens(tidied, scanner, rules.traits.is_raw),
        files=list(records.sources) or [batch.source],
        is_raw=rules.traits.is_raw,
        is_continued=records.is_continued,
        tidied=tidied if rules.tidies_as_usual(text) else None,
    )
