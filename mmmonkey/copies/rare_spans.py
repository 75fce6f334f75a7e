"""Choosing the spans of a text that say most about its sources, after Liu and others (2025)."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from ..index import CorpusReader
from ..index.queries.matching_statistics import MatchedSpan, Passage, maximal_matches
from ..support.arrays import Array, spread, totals
from ..text.originals.token_alignment import as_written, token_places
from ..text.units import TextOrIds
from .words import WORD

SHARE = 0.05  # spans for each token
FEWEST, MOST = 5, 200  # the bounds of that allowance


def rare_spans(
    reader: CorpusReader, text: TextOrIds, least: int
) -> Iterator[tuple[int, int, MatchedSpan]]:
    """Yield the start and the end of each in tokens, and the span with its hits.

    They are the maximal matches, cut back to whole words, whose tokens are least likely one by one.
    """
    passage = Passage(reader, text)
    spans = np.column_stack(maximal_matches(passage, least)[:2])
    places = None
    if len(spans) and isinstance(text, (str, bytes)):
        places = token_places(reader.codec, text, passage.tokens)
        shown = as_written(text)
        places[:, 0] = [end - len(shown[start:end].lstrip()) for start, end in places.tolist()]
        spans = _whole_words(spans, places, shown)
    if not len(spans := spans[spans[:, 1] - spans[:, 0] >= least]):
        return
    counts = reader.counts_of_symbols(np.asarray(reader.codec.encode_passage(text).symbols))
    surprise = totals(np.log(reader.tokens / counts.clip(1)), spans)
    chosen, is_taken = [], np.zeros(passage.tokens, bool)
    for start, end in spans[np.argsort(-surprise, kind="stable")].tolist():
        # A span that adds little to rarer ones is only their chance continuation.
        if 2 * is_taken[start:end].sum() <= end - start:
            chosen.append((start, end))
            is_taken[start:end] = True
            if len(chosen) == np.clip(ceil(SHARE * passage.tokens), FEWEST, MOST):
                break
    chosen.sort()
    for (start, end), span in zip(chosen, passage.stretches(chosen), strict=True):
        if places is not None:  # even if the corpus has no original text
            first, last = places[[start, end - 1], [0, 1]].tolist()
            span = MatchedSpan(shown[first:last], span.found, first, last)
        yield start, end, span


def _whole_words(spans: Array, places: Array, text: str) -> Array:
    """Move each span's start up to that of a word, and its end back to that of a word or a sign."""
    words = np.array([word.span() for word in WORD.finditer(text)], np.int64).reshape(-1, 2)
    is_inside, starts_a_word = np.zeros((2, len(text) + 1), bool)
    is_inside[spread(words[:, 0] + 1, words[:, 1] - words[:, 0] - 1)] = True
    starts_a_word[words[:, 0]] = True
    is_blank = places[:, 0] == places[:, 1]
    is_split = places[1:, 0] < places[:-1, 1]  # two tokens share a character
    starts = np.flatnonzero(starts_a_word[places[:, 0]] & np.append(True, ~is_split))
    ends = 1 + np.flatnonzero(~is_inside[places[:, 1]] & ~is_blank & np.append(~is_split, True))
    firsts = np.append(starts, len(places))[starts.searchsorted(spans[:, 0])]
    return np.column_stack([firsts, np.append(0, ends)[ends.searchsorted(spans[:, 1], "right")]])
