"""Cutting a run of tokens out of a text without splitting a grapheme or joining two words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

import regex

from ...index.records.document_window import Spelled
from ...support.arrays import Array
from ...text.rules import Rules

SIGNS = re.compile(rb"[!-/:-@\[-`{-~]*")  # if it is no token, punctuation is cut with its word
BLANKS = b" \t\r\n"


class Seams:
    def __init__(self, spelled: Spelled, zeros: Array, rules: Rules, are_ids: bool) -> None:
        self._documents, self._text = spelled.documents, spelled.documents.data.tobytes()
        self._starts, self._ends = (column.copy().data for column in spelled.places.T)
        self._zeros, self._are_ids, self._is_prose = zeros, are_ids, rules.traits.is_prose
        self._graphemes = lru_cache(1)(self._grapheme_bounds)

    def ranges(self, documents: Array, stretches: Array) -> Iterator[tuple[int, int, int]]:
        """Yield the index and the byte range of each stretch of positions that loses any text."""
        for number, (document, run) in enumerate(
            zip(documents.tolist(), stretches.tolist(), strict=True)
        ):
            first, stop = self._shrunk(document, *run)
            if first < stop:
                yield number, *self._with_a_gap(document, first, stop)

    def _shrunk(self, document: int, first: int, stop: int) -> tuple[int, int]:
        while first < stop:
            if not self._is_between_graphemes(document, self._starts[first]):
                first += 1
            elif not self._is_between_graphemes(document, self._ends[stop - 1]):
                stop -= 1
            elif self._is_prose and self._would_join(document, first, stop):
                first += 1
            else:
                break
        return first, stop

    def _with_a_gap(self, document: int, first: int, stop: int) -> tuple[int, int]:
        """Return the byte range to cut, so that only the blanks on one side of it remain.

        Those before the cut remain, unless those after it have more line ends.
        """
        text, start, end = self._text, self._starts[first], self._ends[stop - 1]
        low, high = int(self._documents.starts[document]), int(self._documents.ends[document])
        is_first = not first or (document > 0 and first == self._zeros[document - 1] + 1)
        before = text[low if is_first else self._ends[first - 1] : start]
        if self._are_ids:
            return (start, end + 1) if end < high else (start - len(before), end)
        end = SIGNS.match(text, end, self._starts[stop]).end()  # type: ignore[union-attr]
        after = text[end : self._starts[stop]]
        left, right = (
            before[len(before.rstrip(BLANKS)) :],
            after[: len(after) - len(after.lstrip(BLANKS))],
        )
        if start - len(left) == low:
            return low, end + len(right)
        if end + len(right) == high or not left or right.count(b"\n") > left.count(b"\n"):
            return start - len(left), end
        return start, end + len(right)

    def _would_join(self, document: int, first: int, stop: int) -> bool:
        start, end = self._with_a_gap(document, first, stop)
        around = self._text[max(start - 4, 0) : start], self._text[end : end + 4]
        before, after = (some.decode(errors="ignore") for some in around)
        return regex.fullmatch(r"[\w']{2}", before[-1:] + after[:1]) is not None

    def _is_between_graphemes(self, document: int, at: int) -> bool:
        pair = self._text[max(at - 1, 0) : at + 1]
        return (pair.isascii() and pair != b"\r\n") or at in self._graphemes(document)

    def _grapheme_bounds(self, document: int) -> set[int]:
        start, end = int(self._documents.starts[document]), int(self._documents.ends[document])
        graphemes = regex.findall(r"\X", self._text[start:end].decode(errors="surrogateescape"))
        sizes = (len(each.encode(errors="surrogateescape")) for each in graphemes)
        return set(accumulate(sizes, initial=start))
