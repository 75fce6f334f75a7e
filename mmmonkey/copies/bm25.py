"""Okapi BM25 (Robertson and Zaragoza, 2009), with the idf that is never negative."""

from collections import Counter
from collections.abc import Iterable
from math import log1p

from ..text.normal_forms import normalized
from .words import WORD

K1, B = 1.5, 0.75


def bm25(query: str, documents: Iterable[str]) -> list[float]:
    """Score some documents for a query, as a collection of their own."""
    texts = (normalized("NFC", text).casefold() for text in (query, *documents))
    asked, *each = map(Counter[str], map(WORD.findall, texts))
    holders = Counter(word for words in each for word in words)
    mean = max(sum(words.total() for words in each), 1) / max(len(each), 1)

    def score(words: Counter[str]) -> float:
        damping = K1 * (1 - B + B * words.total() / mean)
        return sum(
            asked[word]
            * log1p((len(each) - holders[word] + 0.5) / (holders[word] + 0.5))
            * (count * (K1 + 1) / (count + damping))
            for word, count in words.items()
            if word in asked
        )

    return list(map(score, each))
