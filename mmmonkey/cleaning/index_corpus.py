"""A corpus that is read back from its index."""

import json
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from ..errors import UsageError
from ..index import Index, reader_of
from ..index.readers.metadata_fields import source_names
from ..index.records.document_window import DocumentWindow, headers, windows
from ..sources.formats import FORMAT_BY_SUFFIX, ID_FORMATS, MARKUP_FORMATS
from ..sources.record_shapes import IDS, MIXED, check_header
from ..sources.source_file import Source
from ..storage._outline import filled_in
from ..storage.outline import UNKNOWN
from ..support.arrays import Array, spread
from ..support.threads import in_parallel
from ..text.batch import Given
from ..text.document_cutter import too_long
from .block import Block, BlockRecords, Documents, framing_among, parsed, taking_apart
from .record_source import RecordSource, Result, Workspace

UNKNOWN_IDS = b'{"ids":true}'  # the header of a block whose ids came from an older index


class IndexCorpus(RecordSource):
    gives_records = False  # if true, documents whose records cannot be restored are refused

    def __init__(self, index: Index) -> None:
        self._index, self.reader = index, reader_of(index)
        self.name, self.rules = self.reader.name, self.reader.rules
        self.tokenizer = self.reader.tokenizer()
        self.paths = list(self.reader.file_paths)

    @property
    def has_original_text(self) -> bool:
        reader, traits = self.reader, self.rules.traits
        are_ids = traits.takes_ids and (self.rules.keeps_original_text or not traits.takes_text)
        return reader.is_as_given or are_ids or traits.is_raw

    def each(
        self, work: Callable[[Block], Result], space: Workspace, stage: str
    ) -> Iterator[Result]:
        def on_window(task: tuple[DocumentWindow, bytes, bytes]) -> tuple[int, Result]:
            with taking_apart(self.name):
                block = _block_of(*task, self.name)
                if self.gives_records:
                    _check_records(block, task[0])
            return task[0].positions, work(block)

        reader, threads = self.reader, space.budget.reading_threads
        if reader.longest_document > space.longest:
            raise too_long(self.name, space.longest)
        space.progress.stage(stage, reader.tokens + reader.documents)
        for positions, result in in_parallel(on_window, windows(reader), threads):
            yield result
            space.progress.advance(positions)

    def index(self, space: Workspace) -> Index:
        return self._index

    def sources(self) -> list[str]:
        return source_names(self.reader)

    def schemas(self) -> list[Any]:
        from ..sources.arrow_values import schema_from

        with taking_apart(self.name):
            texts = [parsed(header).get("schema") for header in headers(self.reader)]
            return [schema_from(text) if text else None for text in texts]

    def has_key(self, key: str) -> bool:
        return self.reader.has_key(key)


class StoredTokens:
    def __init__(self, window: DocumentWindow, numbers: Array) -> None:
        """`numbers` holds each document's index in the window, or -1 if it has no token."""
        self.window, self._numbers = window, numbers

    def counts(self) -> Array:
        return np.append(self.window.lengths, 0)[self._numbers]

    def keys(self, documents: Array) -> tuple[Array, Array]:
        positions, places, zeros = self.layout(documents)
        keys = np.zeros(len(positions) + len(zeros), np.uint64)
        keys[places] = self.window.token_keys(positions)
        return keys, zeros

    def layout(self, documents: Array) -> tuple[Array, Array, Array]:
        """Plan how to gather some documents into a new array, with a 0 after each.

        Return their tokens' positions in the window, their positions in the new array, and the
        positions of the 0s.
        """
        counts = self.counts()[documents]
        ends, zeros = (
            np.append(self.window.zeros, 0)[self._numbers[documents]],
            (counts + 1).cumsum() - 1,
        )
        return spread(ends - counts, counts), spread(zeros - counts, counts), zeros

    def line_breaks(self, documents: Array, zeros: Array) -> Array:
        """Return the line breaks of these documents once gathered, with their 0s at `zeros`."""
        numbers, breaks = self._numbers[documents], self.window.line_breaks()
        new_zeros = np.full(len(self.window), -1)
        new_zeros[numbers[numbers >= 0]] = zeros[numbers >= 0]
        holders = self.window.zeros.searchsorted(breaks)
        return np.asarray(
            (breaks + (new_zeros - self.window.zeros)[holders])[new_zeros[holders] >= 0]
        )


def _block_of(window: DocumentWindow, header_text: bytes, outline: bytes, index_name: str) -> Block:
    if header_text == UNKNOWN and window.was_given_as_ids:
        header_text = UNKNOWN_IDS
    check_header(header := parsed(header_text))
    as_ids = bool(header.get(IDS))
    own = window.spelled(as_ids=as_ids).documents
    text, bounds, heads, spans = filled_in(outline, *own[:3])
    starts, ends, owners, numbers = np.ascontiguousarray(spans.T)
    shapes = [head.partition(b"\n")[0] if head else b"" for head in heads]
    labels = window.sources(), window.lines(), window.metadata()
    if len(numbers) > len(window):
        labels = _with_tokenless(labels, heads, text, spans, header.get("format") == "text")
    sources, lines, metadata = labels
    is_blank = (numbers < 0) & (starts == ends)
    documents = Documents(
        *(starts, ends, owners, lines, is_blank),
        is_framing=framing_among(header, shapes, owners, is_blank),
        is_lacking=np.isin(numbers, own.lacking),
        originals=np.arange(len(starts)),
        sources=sources,
        metadata=metadata,
    )
    spelled = None
    if as_ids and window.rules.traits.takes_text:
        data, *places, _ = window.spelled(as_ids=False).documents
        spelled = Given(data, *(np.append(each, 0)[numbers] for each in places))
    return Block(
        header_text,
        text,
        BlockRecords(
            bounds[:, 0].copy(), bounds[:, 1].copy(), np.zeros(len(heads), bool), shapes, ()
        ),
        documents,
        StoredTokens(window, numbers),
        files=[name for name, _ in groupby(sources)],
        is_raw=window.rules.traits.is_raw,
        is_continued=heads[0] is None,
        spelled=spelled,
        index_name=index_name,
    )


def _with_tokenless(
    labels: tuple[list[str], Array, list[bytes]],
    heads: list[bytes | None],
    text: bytes,
    spans: Array,
    counts_lines: bool,
) -> tuple[list[str], Array, list[bytes]]:
    """Label each span that has no token from its record's head, or else from its neighbours."""
    own = list(zip(labels[0], labels[1].tolist(), labels[2], strict=True))
    of_records = {
        record: own[number] for _, _, record, number in spans[::-1].tolist() if number >= 0
    }
    found: list[tuple[str, int, bytes]] = []
    last_record = last_start = -1
    for start, _, record, number in spans.tolist():
        if number >= 0:
            found.append(own[number])
        elif record == last_record:
            source, line, metadata = found[-1]
            found.append(
                (source, line + counts_lines * text.count(b"\n", last_start, start), metadata)
            )
        elif b"\n" in (head := heads[record] or b""):
            _, place, metadata = head.split(b"\n")
            source, line = json.loads(place)
            found.append((str(source), int(line), metadata))
        else:
            source, line, metadata = of_records[record]
            found.append((source, 1 if counts_lines else line, metadata))
        last_record, last_start = record, start
    sources, lines, all_metadata = zip(*found, strict=True)
    return list(sources), np.array(lines), list(all_metadata)


def _check_records(block: Block, window: DocumentWindow) -> None:
    """Raise if the block's records cannot be restored from the index.

    Without an outline, a document can be written only if it surely never was part of a record.
    """
    if MIXED in block.records.shapes:
        raise UsageError(
            f"{window.path} has records with both text and ids, which it cannot give back;"
            " index one kind of field."
        )
    if "format" in block.header:
        return
    if any(block.documents.metadata) or not all(map(_holds_no_records, block.files)):
        raise cannot_give_back(window.path)
    if block.documents.is_lacking.any() and not (block.header.get(IDS) or window.is_literal):
        raise UsageError(
            f"{window.path} lacks original text, as every index of format version 1 does, and its"
            " tokens would not spell what was indexed; build it again from the corpus, or write"
            " a .mmk."
        )


def _holds_no_records(name: str) -> bool:
    suffix = Source(name, name).suffix
    is_plain = (
        FORMAT_BY_SUFFIX.get(suffix, "npy") in (*ID_FORMATS, *MARKUP_FORMATS) and suffix != ".jl"
    )
    return is_plain and PurePosixPath(name).name not in ("", "-")


def cannot_give_back(path: str) -> UsageError:
    return UsageError(
        f"{path} has documents from an older index, which did not keep the shape of their records"
        " and files, so it cannot give those back; clean the corpus's own files, or index them"
        " again with `mmmonkey build`. It can still be cleaned into a .mmk."
    )
