"""Tidying (normalizing) text without holding the GIL.

The rules treat most characters the same in any context. A table caches what `Rules.apply` does to
each character met so far, and text with any other character falls back to `Rules.apply`.
"""

import sys
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import regex

from ..support.arrays import Array
from ._tidy_table import Fate, tidy_spans
from .batch import BLANK_LINE, Given
from .characters import code_points
from .rules import BYTE_ORDER_MARK, Rules


def tidy_all(
    spans: Given, rules: Rules, otherwise: Callable[[str, int], bytes], *, are_documents: bool
) -> Given:
    """Tidy the spans, and put a blank line between them if they `are_documents`.

    A span that the table cannot handle goes to `otherwise(text, index)`.
    """
    table, between = _table(rules), BLANK_LINE if are_documents else b""

    def hand_back(span: int) -> bytes:
        some = str(spans.data[spans.starts[span] : spans.ends[span]].data, errors="surrogatepass")
        points = code_points(some)
        for point in set(points[table.take(points) == 0].tolist()):
            table[point] = _entry(chr(point), rules)
        return otherwise(some, span)

    trims = are_documents and not rules.verbatim
    data, starts, sizes = tidy_spans(*spans[:3], table, trims, between)
    tidied = Given(data, starts, starts + sizes)
    if not (hard := np.flatnonzero(sizes < 0).tolist()):
        return tidied
    texts = tidied.texts()
    for span in hard:
        texts[span] = hand_back(span)
    return Given.of(texts, between)


@lru_cache(2)
def _table(rules: Rules) -> Array:
    table = np.zeros(sys.maxunicode + 1, np.uint32)
    table[:0x80] = [_entry(chr(point), rules) for point in range(0x80)]
    return table


def _entry(old: str, rules: Rules) -> int:
    new = rules.apply(old)
    if not new:
        return Fate.DROPPED
    blank = Fate.BLANK if rules.apply(old + "\n") == "\n" else 0
    is_settled = (
        len(new) == 1
        and new not in ("\n", BYTE_ORDER_MARK)
        and _is_inert(old + new)
        and len(new.encode()) <= len(old.encode())
        and rules.apply("a" + old) == "a" + new
    )
    if not is_settled:
        return Fate.UNSETTLED + blank
    return ord(new) + Fate.KEPT + blank + (Fate.MARK if _is_mark(new) else 0)


def _is_inert(text: str) -> bool:
    """Return whether NFC changes this only if two marks meet, by the quick check of UAX #15."""
    return text.isascii() or not regex.search(r"[\P{NFC_QC=Y}\p{Cs}]", text)


def _is_mark(character: str) -> bool:
    return not (character.isascii() or regex.match(r"\p{ccc=0}", character))
