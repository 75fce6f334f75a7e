"""Units whose tokens are words."""

import re
import sys
import threading
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from ...arrays import Array, Symbols
from ...kernel.lexicon import Lexicon
from ...kernel.words import Vocabulary, number_words
from ..batch import Batch
from ..rules import Rules
from .base import Codec, Cutter, Query

OTHER, SPACE, LETTER, MARK, APOSTROPHE = range(5)
CLASS_BITS = 3
CHARACTERS = sys.maxunicode + 1
PATTERNS = {
    "word": {LETTER: r"\w+", MARK: r"\p{M}+", APOSTROPHE: "['’]", SPACE: r"[\s\x1c-\x1f]+"},
    "whitespace": {LETTER: r"[^\s\x1c-\x1f]+", SPACE: r"[\s\x1c-\x1f]+"},
}

QUOTATION = r'" ([^"]+?) "'
NEEDLESS_SPACE = r" (?:(?=[-/,.;:!?%…)\]}'’”»、。，！？।؟،])|(?<=[-/(\[{‘“«¿¡$£#] ))"


@cache
def class_runs(unit: str) -> Array:
    """Where each run of characters of one class starts, with the class in the low bits.

    The index stores this, so that a later Unicode cannot cut a query unlike the corpus.
    """
    import regex

    characters = str(np.arange(CHARACTERS, dtype="<u4").data, "utf-32-le", "surrogatepass")
    classes = np.full(CHARACTERS, OTHER, np.uint8)
    for kind, pattern in PATTERNS[unit].items():
        for run in regex.finditer(pattern, characters):
            classes[run.start() : run.end()] = kind
    starts = np.append(0, np.flatnonzero(classes[1:] != classes[:-1]) + 1)
    return np.asarray(starts << CLASS_BITS | classes[starts], np.uint32)


def class_table(runs: Array) -> Array:
    starts = np.minimum(runs >> CLASS_BITS, CHARACTERS).astype(np.int64)
    classes = (runs % (1 << CLASS_BITS)).astype(np.uint8)
    return np.repeat(classes, np.diff(starts, append=CHARACTERS))


class WordCutter(Cutter):
    def __init__(self, unit: str) -> None:
        self._runs = class_runs(unit)
        self._classes = class_table(self._runs)
        self._lexicon = Lexicon()
        self._lock = threading.Lock()

    def cut(self, batch: Batch) -> Array:
        # Only the batch's distinct words go through the lock.
        own = Lexicon()
        numbers = number_words(batch.data, batch.starts, batch.ends, self._classes, own)
        with self._lock:
            shared_numbers = self._lexicon.add(*own.words())
        return shared_numbers.take(numbers)

    def vocabulary(self, seen: Array) -> tuple[Array, dict[str, Array]]:
        numbers, spellings, bounds = self._lexicon.sorted_words()
        symbols = np.empty_like(numbers)
        symbols[numbers - 1] = np.arange(1, len(numbers) + 1)
        return symbols, {"spellings": spellings, "spelling_bounds": bounds, "classes": self._runs}


class WordCodec(Codec):
    def __init__(self, rules: Rules, arrays: Mapping[str, Array], symbols: int) -> None:
        super().__init__(rules, arrays, symbols)
        classes = class_table(arrays["classes"])
        self._vocabulary = Vocabulary(arrays["spellings"], arrays["spelling_bounds"], classes)

    def encode(self, query: Any) -> Symbols:
        if not isinstance(query, str):
            raise self.wrong_type(query, "text")
        return self._vocabulary.of_text(self.rules.apply(query).encode(errors="surrogatepass"))

    def spell(self, symbols: Array) -> list[str]:
        return self._vocabulary.spell(symbols.astype(np.uint32, copy=False))

    def text(self, symbols: Array) -> str:
        return " ".join(self.spell(symbols))

    def passage(self, symbols: Array, prompt: Query | None) -> str:
        before = str(prompt or "").rstrip()
        # The prompt stays as typed: only its last character has a say in the spacing.
        text = f"{before[-1:]} {self.text(symbols)}".strip(" ")
        if self.rules.unit == "word":
            text = re.sub(NEEDLESS_SPACE, "", re.sub(QUOTATION, r'"\1"', text))
        return before[:-1] + text
