"""A line of JSON for each document that went, and for each passage that was cut."""

import json
from collections.abc import Iterator
from heapq import merge
from operator import itemgetter
from typing import Any, BinaryIO

import numpy as np

from ..index.places import document_bounds, places_at
from ..index.remains import Copies, Remains
from ..index.results import Hit
from ..index.streaming import Window, through
from ..storage.guard import Kind
from ..storage.packed import opens_unpacked_with
from ..support.arrays import Array
from ..support.threads import slices
from .verdicts import BY_COPIES, REASONS, Verdicts

STEP = 1 << 12  # removals
OPENING = rb'\{"reason": "(%b)", "document": ' % "|".join(REASONS).encode()
LOG = Kind(
    "a log of removals",
    (".jsonl", ".ndjson", ".json", ".log", ".txt"),
    opens_unpacked_with(OPENING),
    packs=True,
)

Entry = dict[str, Any]


def write_log(verdicts: Verdicts, file: BinaryIO) -> None:
    """In the order of the corpus. It has none of the text."""
    for entry in merge(_documents(verdicts), _cuts(verdicts.remains), key=itemgetter("document")):
        file.write(json.dumps(entry).encode() + b"\n")


def _documents(verdicts: Verdicts) -> Iterator[Entry]:
    contents = verdicts.remains.contents
    for some in slices(len(verdicts.reasons), STEP):
        documents = np.flatnonzero(verdicts.reasons[some]) + some.start
        reasons, causes = verdicts.reasons[documents] - 1, verdicts.causes[documents]
        originals = map(_original, places_at(contents, causes[reasons >= BY_COPIES]))
        starts, stops = document_bounds(contents, documents)
        columns = (column.tolist() for column in (reasons, stops - starts - 1, causes))
        for hit, reason, tokens, cause in zip(places_at(contents, starts), *columns, strict=True):
            match = next(originals) if reason >= BY_COPIES else verdicts.matches[cause]
            yield _entry(REASONS[reason], hit, tokens, match, whole=True)


def _cuts(remains: Remains) -> Iterator[Entry]:
    contents, copies = remains.contents, remains.cuts
    if not copies or not remains.tokens_cut:
        return
    for starts, stops in through(remains, Window.cuts, 1, lambda _: None):
        hits, originals = places_at(contents, starts), places_at(contents, _firsts(copies, starts))
        for hit, tokens, original in zip(hits, (stops - starts).tolist(), originals, strict=True):
            yield _entry("cut-repeats", hit, tokens, _original(original), whole=False)


def _firsts(copies: Copies, starts: Array) -> Array:
    """A cut starts a little inside its repeat if it has spared a character."""
    repeats = copies.positions.searchsorted(starts, "right") - 1
    return np.asarray(copies.firsts[repeats] + starts - copies.positions[repeats]).clip(0, starts)


def _entry(reason: str, hit: Hit, tokens: int, match: Entry, *, whole: bool) -> Entry:
    extent = {"tokens": tokens, "whole": whole}
    return {"reason": reason, **_place(hit), **extent, "metadata": hit.metadata, "match": match}


def _original(hit: Hit) -> Entry:
    return _place(hit) | {"metadata": hit.metadata}


def _place(hit: Hit) -> Entry:
    return {"document": hit.document, "source": hit.source, "line": hit.line, "start": hit.start}
