"""The rule for `--cut-repeats`, which cuts passages that an earlier document also has."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ...index import CorpusReader
from ...index.readers.positions import places_at
from ...index.records.document_window import Spelled, window_of
from ...index.records.kept_positions import KeptPositions, LaterRuns
from ...support.arrays import Array
from ..deletions import Range, within, without_passages
from ..ledger import REASONS, Judged, changed
from ..record_source import RecordSource, Workspace
from ._line_spans import passages_of
from .seams import Seams

CUT_AT = ("line", "paragraph", "token")
INK = re.compile(rb"\S")


class Cut(NamedTuple):
    document: int  # its index in the block
    start: int  # the first token that is cut
    tokens: int
    repeat: int  # the first token of the repeat that contains the cut
    ranges: list[Range]  # the bytes to delete from the block's text


class CutRepeats:
    def __init__(
        self,
        corpus: RecordSource,
        together: CorpusReader,
        gone: Iterable[Array],
        length: int,
        cut_at: str,
        space: Workspace,
        *,
        traced: bool,
    ) -> None:
        """Find the repeats, ignoring `gone`. `together` is the `seen` corpora, then this one."""
        self._corpus, self._together, self._cut_at = corpus, together, cut_at
        self._reader = corpus.index(space).reader
        self._seen = together.documents - self._reader.documents
        remains = KeptPositions(together, space.scratch)
        for documents in gone:
            remains.remove(documents + self._seen)
        space.progress.stage("Searching")
        threads, tick = space.budget.threads, space.progress.advance
        self._runs = LaterRuns(remains, length, threads, tick, traced=traced)

    def cuts(self, judged: Judged) -> list[Cut]:
        """Return the cuts to make in a block.

        A document that they would leave blank is marked as removed, and gets one cut of all of it.
        """
        documents = np.flatnonzero(judged.is_kept & (judged.numbers >= 0))
        if len(documents) and judged.numbers[documents[-1]] >= self._reader.documents:
            raise changed(self._corpus)
        stretches = self._runs.stretches(judged.numbers[documents] + self._seen)
        if not len(stretches):
            return []
        cuts = self._cuts(judged, documents[stretches[:, 0]], stretches[:, 1:])
        return [cut for own in _by_document(cuts) for cut in _unless_blank(judged, own)]

    def first_copies(self, judged: Judged, cuts: list[Cut]) -> Iterator[dict[str, Any]]:
        """Yield, for the log, the location where each cut's repeat first occurs."""
        documents = judged.numbers[[cut.document for cut in cuts]] + self._seen
        positions = self._runs.first_copies(documents, np.array([cut.repeat for cut in cuts]))
        for hit in places_at(self._together, positions):
            is_seen = hit.document < self._seen
            place = {"document": hit.document - self._seen * (not is_seen), "source": hit.source}
            place |= {"line": hit.line, "start": hit.start, "metadata": hit.metadata}
            yield place | ({"seen": True} if is_seen else {})

    def _cuts(self, judged: Judged, holders: Array, stretches: Array) -> Iterator[Cut]:
        """Convert token ranges to byte ranges, using the index's own copy of the same text."""
        block, numbers = judged.block, judged.numbers[holders]
        window = window_of(self._reader, int(numbers[0]), int(numbers[-1]))
        as_ids, own = bool(block.header.get("ids")), numbers - numbers[0]
        spelled = window.spelled(as_ids=as_ids, with_places=True)
        text, origins = spelled.documents, (window.zeros - window.lengths)[own]
        starts, ends = block.documents.starts[holders], block.documents.ends[holders]
        if not np.array_equal(ends - starts, (text.ends - text.starts)[own]):
            raise changed(self._corpus)
        positions, token_starts = stretches + origins[:, None], spelled.places[:, 0].copy()
        found: Iterable[Sequence[int]]
        if as_ids or self._cut_at == "token":
            seams = Seams(spelled, window.zeros, window.rules, as_ids)
            found = seams.ranges(own, positions)
        else:
            found = _passages(spelled, own, positions, self._cut_at == "paragraph")
        rows = np.column_stack(
            [holders, starts, ends, starts - text.starts[own], origins, stretches[:, 0]]
        )
        for stretch, start, end in found:
            document, low, high, shift, origin, repeat = rows[stretch].tolist()
            with block.taking_apart():
                pieces = block.pieces(block.documents.owners[document])
            fields = list(within(pieces, low, high))
            span = [(start + shift, end + shift)]
            if as_ids or self._cut_at == "token":
                ranges = [each for field in fields for each in within(span, *field)]
            else:
                ranges = list(without_passages(block.text, span, fields, self._cut_at))
            if ranges:
                bounds = token_starts.searchsorted(
                    [at - shift for each in ranges for at in each]
                ).tolist()
                tokens = sum(bounds[1::2]) - sum(bounds[::2])
                yield Cut(document, bounds[0] - origin, tokens, repeat, ranges)


def _passages(
    spelled: Spelled, documents: Array, stretches: Array, paragraphs: bool
) -> list[list[int]]:
    """Return the stretch, start and end of each run of fully covered lines or paragraphs."""
    text, touched = spelled.documents, np.unique(documents)
    rows = passages_of(text.data, text.starts[touched], text.ends[touched], paragraphs)
    holders, starts, ink_starts, ink_ends, ends = rows.T
    firsts = spelled.places[:, 1].searchsorted(ink_starts, "right")
    stops = spelled.places[:, 0].searchsorted(ink_ends)
    own = stretches[:, 0].searchsorted(firsts, "right") - 1
    cut = np.flatnonzero((firsts < stops) & (own >= 0) & (stops <= stretches[own, 1]))
    # Within a stretch, the text between two cut passages has no token, so it is cut too.
    goes_on = (np.diff(holders[cut]) == 0) & ((np.diff(cut) == 1) | (np.diff(own[cut]) == 0))
    first, last = (
        cut[~np.append(False, goes_on)[: len(cut)]],
        cut[~np.append(goes_on, False)[: len(cut)]],
    )
    return list(np.column_stack([own[first], starts[first], ends[last]]).tolist())


def _by_document(cuts: Iterable[Cut]) -> Iterator[list[Cut]]:
    return (list(same) for _, same in groupby(cuts, attrgetter("document")))


def _unless_blank(judged: Judged, cuts: list[Cut]) -> list[Cut]:
    block, document = judged.block, cuts[0].document
    edges = [at for cut in cuts for each in cut.ranges for at in each]
    edges = [block.documents.starts[document], *edges, block.documents.ends[document]]
    if any(INK.search(block.text, *rest) for rest in zip(edges[::2], edges[1::2], strict=True)):
        return cuts
    judged.reasons[document] = REASONS.index("cut-repeats")
    return [Cut(document, 0, int(judged.tokens[document]), cuts[0].repeat, [])]
