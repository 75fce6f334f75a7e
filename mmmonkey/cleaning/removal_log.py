"""The log of removals: a line of JSON for each removed document and each cut passage."""

import json
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, BinaryIO

import numpy as np

from ..index.readers.metadata_fields import parse_metadata
from ..storage.compressed_output import opens_unpacked_with
from ..storage.output_guard import FileKind
from ..support.spool import Scratch
from .ledger import REASONS, Judged, Rule
from .rules.cut_repeats import Cut

OPENING = rb'\{"reason": "(%b)", "document": ' % "|".join(REASONS).encode()
LOG = FileKind(
    "a log of removals",
    (".jsonl", ".ndjson", ".json", ".log", ".txt"),
    opens_unpacked_with(OPENING),
    packs=True,
)

Removal = dict[str, Any]


class Log:
    """A log of removals, in corpus order. It contains none of the documents' text."""

    def __init__(self, file: BinaryIO, rules: Sequence[Rule], scratch: Scratch) -> None:
        self._file, self._rules = file, {rule.reason: rule for rule in rules}
        self._names_copies = any(rule.compares for rule in rules)
        # Any document may turn out to be a first copy, so every document's location goes to disk.
        self._places, self._ends = scratch.spool(np.uint8), scratch.spool(np.int64)
        self._ends.append(np.zeros(1))

    def noting(self, blocks: Iterable[Judged], *, are_seen: bool) -> Iterator[Judged]:
        """Record where each document is. Every block must pass through here once, in order."""
        for judged in blocks:
            if self._names_copies:
                places = list(_places(judged, are_seen))
                self._ends.append(np.cumsum(list(map(len, places))) + self._places.size)
                self._places.append(np.frombuffer(b"".join(places), np.uint8))
            yield judged

    def add(
        self, judged: Judged, listed: Iterable[int], cuts: list[Cut], copies: list[Removal]
    ) -> None:
        """Log a block. `listed` are its removed documents, except those that cuts left blank."""
        entries = []
        for document in listed:
            rule, cause = (
                self._rules[REASONS[judged.reasons[document]]],
                int(judged.causes[document]),
            )
            match = self._first_copy(cause) if rule.compares else rule.match(cause)
            entries.append((document, rule.reason, 0, int(judged.tokens[document]), True, match))
        for cut, match in zip(cuts, copies, strict=True):
            entries.append(
                (cut.document, "cut-repeats", cut.start, cut.tokens, not cut.ranges, match)
            )
        documents = judged.block.documents
        for document, reason, start, tokens, whole, match in sorted(entries, key=itemgetter(0)):
            number, [metadata] = (
                int(judged.numbers[document]),
                parse_metadata([documents.metadata[document]]),
            )
            entry = {"reason": reason, "document": None if number < 0 else number}
            entry |= {"source": documents.sources[document], "line": int(documents.lines[document])}
            entry |= {"start": start, "tokens": tokens, "whole": whole}
            self._file.write(
                json.dumps(entry | {"metadata": metadata, "match": match}).encode() + b"\n"
            )

    def _first_copy(self, document: int) -> Removal:
        start, end = self._ends.read(document, document + 2).tolist()
        [place] = parse_metadata([self._places.read(start, end).tobytes()])
        return dict(place)


def _places(judged: Judged, are_seen: bool) -> Iterator[bytes]:
    documents, mark = judged.block.documents, b',"seen":true' if are_seen else b""
    names = {name: json.dumps(name).encode() for name in judged.block.files}
    columns = (
        judged.numbers.tolist(),
        documents.sources,
        documents.lines.tolist(),
        documents.metadata,
    )
    for number, source, line, metadata in zip(*columns, strict=True):
        yield b'{"document":%b,"source":%b,"line":%d,"start":0,"metadata":%b%b}' % (
            *(
                b"null" if number < 0 else b"%d" % number,
                names[source],
                line,
                metadata or b"{}",
                mark,
            ),
        )
