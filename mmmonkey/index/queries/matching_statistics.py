"""Matching a long text against the corpus, to find which of its spans occur there."""

from array import array
from collections.abc import Hashable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...suffixes._matching_statistics import Matcher
from ...support.arrays import Array, Symbols
from ...support.threads import slices
from ...text.originals.token_alignment import as_shown, character_ranges, token_places
from ...text.rules import newest
from ...text.units import TextOrIds
from ...text.units.codec import EncodedPassage
from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import FileReader
from ..readers.query_forms import forms_of_spelling, text_search
from ..readers.results import Matches
from .occurrences import COMMON, Occurrences
from .phrase import PhraseHits

STEP = 1 << 16  # tokens
NONE = np.empty(0, np.int64)


class MatchedSpan(NamedTuple):
    """A span of a passage that occurs in the corpus.

    Its text is cut from the passage if the corpus keeps its original text, and is otherwise decoded
    from the tokens.
    """

    text: str
    found: PhraseHits
    char_start: int | None = None
    char_end: int | None = None


class Passage:
    """Some texts to match against a corpus, tokenized for each of the corpus's files.

    Their tokens lie end to end, with one between each two that matches nothing. Text i has
    `sizes[i]` of them, from `starts[i]`.
    """

    def __init__(self, reader: CorpusReader, *texts: TextOrIds) -> None:
        self._reader, self._texts = reader, texts
        each = [_InFile(member, texts) for member in reader.members]
        self._newest = latest = newest(each, lambda own: own.member.rules)
        self._each = [own if own.is_cut_like(latest) else _Realigned(own, latest) for own in each]
        self.starts, self.sizes, self.tokens = latest.starts, latest.sizes, len(latest.symbols)
        self.has_unknown = [encoded.has_unknown for encoded in latest.encoded]

    def text_at(self, places: Array) -> Array:
        return np.asarray(self.starts.searchsorted(places, "right") - 1)

    def matches(self, step: int | None = None) -> Iterator[Matches]:
        """Yield the matching statistics, for `step` tokens at a time or for all at once."""
        streams = [each.matches(step) for each in self._each]
        for first in streams[0]:
            yield reduce(_longer, map(next, streams[1:]), first)

    def stretches(self, ranges: list[tuple[int, int]]) -> Iterator[MatchedSpan]:
        """Yield a `MatchedSpan` for each range of tokens, all of which must be in the corpus."""
        places = self._places(np.array(ranges)) if ranges and self._reader.has_originals else {}
        for number, (start, end) in enumerate(ranges):
            each = [Occurrences(each.member, each.forms(start, end)) for each in self._each]
            found, totals = PhraseHits(self._reader, each), [some.total for some in each]
            if number in places:
                shown, first, last = places[number]
                yield MatchedSpan(shown[first:last], found, first, last)
            else:
                yield MatchedSpan(self._each[totals.index(max(totals))].text(start, end), found)

    def _places(self, ranges: Array) -> dict[int, tuple[str, int, int]]:
        """Map each range's number to its text and its characters there, unless that is ids."""
        owners = self.text_at(ranges[:, 0])
        each = ((number, self._texts[number]) for number in np.unique(owners).tolist())
        if not (texts := {n: text for n, text in each if isinstance(text, (str, bytes))}):
            return {}
        chosen = np.flatnonzero(np.isin(owners, list(texts)))
        which = np.searchsorted(list(texts), owners[chosen])
        rows = np.column_stack([which, (ranges - self.starts[owners, None])[chosen]])
        found = character_ranges(self._newest.member.codec, list(texts.values()), rows).tolist()
        shown = list(map(as_shown, texts.values()))
        columns = zip(chosen.tolist(), which.tolist(), found, strict=True)
        return {number: (shown[text], first, last) for number, text, (first, last) in columns}

    def runs(self, starts: range, length: int, asked: set[Hashable] | None = None) -> PhraseHits:
        """Return the hits of the passage's n-grams of `length` tokens that begin at `starts`.

        N-grams that are in `asked` are skipped, and frequent ones are added to it.
        """
        found = []
        for file, each in enumerate(self._each):
            forms = [form for start in starts for form in each.forms(start, start + length)]
            if asked:
                forms = [form for form in forms if (file, form.tobytes()) not in asked]
            found.append(some := Occurrences(each.member, forms))
            if asked is not None and some.total > COMMON * len(some.forms):
                asked.update((file, form.tobytes()) for form in some.forms)
        return PhraseHits(self._reader, found)


def maximal_matches(passage: Passage, least: int) -> tuple[Array, Array, Array]:
    """Return the starts and ends of the maximal matches, and each text's longest match.

    A match must have `least` tokens, or else be the whole of its text.
    """
    starts, ends, longest, done = [NONE], [NONE], np.zeros_like(passage.sizes), 0
    needed = passage.sizes.clip(1, least)
    for lengths, _ in passage.matches(STEP):
        lasts = np.flatnonzero((lengths > 0) & (np.diff(lengths, append=0) <= 0))
        np.maximum.at(longest, owners := passage.text_at(done + lasts), lengths[lasts])
        lasts = lasts[lengths[lasts] >= needed[owners]]
        starts.append(done + lasts + 1 - lengths[lasts])
        ends.append(done + lasts + 1)
        done += len(lengths)
    every_start = np.concatenate(starts)
    ended = np.diff(every_start, append=done) > 0  # drop those cut off by the end of a block
    return every_start[ended], np.concatenate(ends)[ended], longest


def _longer(one: Matches, other: Matches) -> Matches:
    lengths = np.maximum(one.lengths, other.lengths)
    counts = (np.where(each.lengths == lengths, each.counts, 0) for each in (one, other))
    return Matches(lengths, np.add(*counts))


class _InFile:
    """The passage, tokenized for one file."""

    def __init__(self, member: FileReader, texts: Sequence[TextOrIds]) -> None:
        self.member, self._texts = member, texts
        self.encoded = list(map(member.codec.encode_passage, texts))
        self.symbols = array("I", bytes(4).join(each.symbols for each in self.encoded))
        self.sizes = np.array([len(each.symbols) for each in self.encoded], np.int64)
        self.starts = (self.sizes + 1).cumsum() - self.sizes - 1
        self._openings = {
            start: (each, self._opening(each))
            for start, each in zip(self.starts.tolist(), self.encoded, strict=True)
            if each.spelling
        }

    def _opening(self, text: EncodedPassage) -> Array:
        """Count each prefix of a text that the file has, however it is split there.

        A text's edges lack their context, so a tokenizer may have split them differently.
        """
        counts = text_search(self.member).count_beginnings(text.spelling)
        reached = np.flatnonzero(counts)
        counts = counts[text.ends[: text.ends.searchsorted(reached.max(initial=-1), "right")]]
        # Where the file's tokens end elsewhere, use the count at the next shared boundary.
        common = np.flatnonzero(counts)
        return np.repeat(counts[common], np.diff(common, prepend=-1))

    def is_cut_like(self, other: "_InFile") -> bool:
        """Return whether the tokens line up. Newer rules only ever add splits to ASCII text."""
        rules = self.member.rules
        if rules.has_edition_of(other.member.rules) or rules.traits.is_numeric:
            return True
        return len(self.symbols) == len(other.symbols) and all(
            str(t).isascii() for t in self._texts
        )

    def places(self, text: int) -> Array:
        """Return the characters at which a text's tokens start, and those at which they end."""
        return token_places(self.member.codec, str(self._texts[text]), self.sizes[text]).T

    def matches(self, step: int | None) -> Iterator[Matches]:
        size = max(len(self.symbols), 1)
        matcher = Matcher(self.member.lookup.parts, self.symbols)
        for some in slices(size, step or size):
            lengths, counts = matcher.take(some.stop - some.start)
            for start, (_, opening) in self._openings.items():
                first, stop = max(start, some.start), min(start + len(opening), some.stop)
                if first < stop:
                    here = slice(first - some.start, stop - some.start)
                    lengths[here] = np.arange(first, stop) + 1 - start
                    counts[here] = opening[first - start : stop - start]
            yield Matches(lengths, counts)

    def forms(self, start: int, end: int) -> list[Symbols]:
        if spelling := self._opening_spelled(start, end):
            return forms_of_spelling(self.member, spelling, False)
        return [self.symbols[start:end]]

    def text(self, start: int, end: int) -> str:
        """Decode a range of the passage's tokens, which must occur in the file."""
        symbols = np.asarray(self.symbols)[start:end]
        if not symbols.all() and (spelling := self._opening_spelled(start, end)):
            return spelling.decode(errors="replace")
        return self.member.codec.text(symbols)

    def _opening_spelled(self, start: int, end: int) -> bytes:
        if start not in self._openings:
            return b""
        text, opening = self._openings[start]
        return text.spelling[: text.ends[end - start - 1]] if end - start <= len(opening) else b""


class _Realigned:
    """The passage in a file with older rules, indexed by the tokens that the newest rules make."""

    def __init__(self, own: _InFile, newest: _InFile) -> None:
        self.member, self._own = own.member, own
        ranges = []  # for each new token, that of the file's tokens that it overlaps
        for text, (origin, size) in enumerate(zip(own.starts, own.sizes, strict=True)):
            (starts, ends), (new_starts, new_ends) = own.places(text), newest.places(text)
            tokens = ends.searchsorted(new_starts, "right"), starts.searchsorted(new_ends)
            ranges.append(origin + np.column_stack([tokens, [size, size + 1]]))
        self._firsts, self._stops = np.hstack(ranges)[:, :-1]

    def matches(self, step: int | None) -> Iterator[Matches]:
        stops, size = self._stops, max(len(self._stops), 1)
        lengths, counts = (np.append(0, each)[stops] for each in next(self._own.matches(None)))
        spanned = np.arange(1, len(stops) + 1) - self._firsts.searchsorted(stops - lengths)
        spanned = np.where(lengths > 0, spanned.clip(0), 0)
        counts[spanned == 0] = 0
        return (Matches(spanned[some], counts[some]) for some in slices(size, step or size))

    def forms(self, start: int, end: int) -> list[Symbols]:
        return [self._own.symbols[self._firsts[start] : self._stops[end - 1]] or array("I", [0])]

    def text(self, start: int, end: int) -> str:
        return self._own.text(self._firsts[start], self._stops[end - 1])
