"""Matching a long text against the corpus, to find which of its spans occur there."""

from array import array
from collections.abc import Hashable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...suffixes._matching_statistics import Matcher
from ...support.arrays import Array, Symbols
from ...support.threads import slices
from ...text.originals.token_alignment import as_shown, character_ranges
from ...text.rules import newest
from ...text.units import TextOrIds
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
    """A text to match against a corpus, tokenized for each of the corpus's files."""

    def __init__(self, reader: CorpusReader, text: TextOrIds) -> None:
        self._reader, self._text = reader, text
        each = [_InFile(member, text) for member in reader.members]
        self._newest = latest = newest(each, lambda own: own.member.rules)
        self._each = [own if own.is_cut_like(latest) else _Realigned(own, latest) for own in each]
        self.tokens, self.has_unknown = len(latest.symbols), latest.has_unknown

    def matches(self, step: int | None = None) -> Iterator[Matches]:
        """Yield the matching statistics, for `step` tokens at a time or for all at once."""
        streams = [each.matches(step) for each in self._each]
        for first in streams[0]:
            yield reduce(_longer, map(next, streams[1:]), first)

    def stretches(self, ranges: list[tuple[int, int]]) -> Iterator[MatchedSpan]:
        """Yield a `MatchedSpan` for each range of tokens, all of which must be in the corpus."""
        text, places = self._text, None
        if ranges and self._reader.has_originals and isinstance(text, (str, bytes)):
            codec = self._newest.member.codec
            places, shown = character_ranges(codec, text, np.array(ranges)).tolist(), as_shown(text)
        for number, (start, end) in enumerate(ranges):
            each = [Occurrences(each.member, each.forms(start, end)) for each in self._each]
            found, totals = PhraseHits(self._reader, each), [some.total for some in each]
            if places:
                yield MatchedSpan(shown[slice(*places[number])], found, *places[number])
            else:
                yield MatchedSpan(self._each[totals.index(max(totals))].text(start, end), found)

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


def maximal_matches(passage: Passage, least: int) -> tuple[Array, Array, int]:
    """Return the starts and ends of maximal matches >= `least`, and the longest match's length."""
    starts, ends, longest, done = [NONE], [NONE], 0, 0
    for lengths, _ in passage.matches(STEP):
        if (most := int(lengths.max(initial=0))) >= least:
            lasts = np.flatnonzero((lengths >= least) & (np.diff(lengths, append=0) <= 0))
            starts.append(done + lasts + 1 - lengths[lasts])
            ends.append(done + lasts + 1)
        longest, done = max(longest, most), done + len(lengths)
    if len(starts) == 1:
        return NONE, NONE, longest
    every_start = np.concatenate(starts)
    ended = np.diff(every_start, append=done) > 0  # drop those cut off by the end of a block
    return every_start[ended], np.concatenate(ends)[ended], longest


def _longer(one: Matches, other: Matches) -> Matches:
    lengths = np.maximum(one.lengths, other.lengths)
    counts = (np.where(each.lengths == lengths, each.counts, 0) for each in (one, other))
    return Matches(lengths, np.add(*counts))


class _InFile:
    """The passage, tokenized for one file."""

    def __init__(self, member: FileReader, text: TextOrIds) -> None:
        self.member, self._text = member, text
        self.symbols, self._spelling, self._ends, self.has_unknown = member.codec.encode_passage(
            text
        )
        # The passage's edges lack their context, so a tokenizer may have split them differently
        # from the corpus. `opening` counts each prefix whose text the file has, however split.
        self.opening = self._ends[:0]
        if self._spelling:
            search = text_search(member)
            counts = search.count_beginnings(self._spelling)
            reached = np.flatnonzero(counts)
            counts = counts[self._ends[: self._ends.searchsorted(reached.max(initial=-1), "right")]]
            # Where the file's tokens end elsewhere, use the count at the next shared boundary.
            common = np.flatnonzero(counts)
            self.opening = np.repeat(counts[common], np.diff(common, prepend=-1))

    def is_cut_like(self, other: "_InFile") -> bool:
        """Return whether the tokens line up. Newer rules only ever add splits to ASCII text."""
        rules, text = self.member.rules, self._text
        if rules.has_edition_of(other.member.rules) or rules.traits.is_numeric:
            return True
        return len(self.symbols) == len(other.symbols) and str(text).isascii()

    def places(self) -> Array:
        """Return the character offsets at which the tokens start, and those at which they end."""
        each = np.arange(len(self.symbols))[:, None] + [0, 1]
        return character_ranges(self.member.codec, str(self._text), each).T if len(each) else each.T

    def matches(self, step: int | None) -> Iterator[Matches]:
        size = max(len(self.symbols), 1)
        matcher = Matcher(self.member.lookup.parts, self.symbols)
        for some in slices(size, step or size):
            lengths, counts = matcher.take(some.stop - some.start)
            if len(opening := self.opening[some]):
                lengths[: len(opening)] = np.arange(len(opening)) + some.start + 1
                counts[: len(opening)] = opening
            yield Matches(lengths, counts)

    def forms(self, start: int, end: int) -> list[Symbols]:
        if start == 0 and end <= len(self.opening):
            return forms_of_spelling(self.member, self._spelling[: self._ends[end - 1]], False)
        return [self.symbols[start:end]]

    def text(self, start: int, end: int) -> str:
        """Decode a range of the passage's tokens, which must occur in the file."""
        symbols = np.asarray(self.symbols)[start:end]
        if start == 0 and end <= len(self.opening) and not symbols.all():
            return self._spelling[: self._ends[end - 1]].decode(errors="replace")
        return self.member.codec.text(symbols)


class _Realigned:
    """The passage in a file with older rules, indexed by the tokens that the newest rules make."""

    def __init__(self, own: _InFile, newest: _InFile) -> None:
        self.member, self._own = own.member, own
        (starts, ends), (new_starts, new_ends) = own.places(), newest.places()
        # For each new token, the range of the file's tokens that it overlaps.
        self._firsts = ends.searchsorted(new_starts, "right")
        self._stops = starts.searchsorted(new_ends)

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
