"""Splitting a long text into overlapping pieces for a tokenizer."""

import re
from collections.abc import Iterator
from itertools import islice

from .tokenizer import Tokenizer

PIECE = 1 << 14  # characters; a tokenizer takes about 100 bytes of memory for each
CONTEXT = 256
CUTS_AT_ONCE = 16
WORD_END = re.compile(r"(?<=\S)(?=\s)|(?<=\w)(?=[^\w\s])")

# Text to tokenize, and how many of its ids belong to the piece before.
TextPiece = tuple[str, int]


class Splitter:
    """A splitter of long text into pieces that tokenize to the same ids as the whole.

    It cuts at the end of a word, after testing that the ids before the cut do not depend on the
    text after it. The next piece starts with some text from before the cut, as context.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.held, self._skip, self._tried = "", 0, PIECE
        self._at_once = 1

    def pieces(self, text: str, unfinished: bool) -> Iterator[TextPiece]:
        text, start = self.held + text, 0
        for cut, skip in self._cuts(text):
            yield text[start:cut], self._skip
            start, self._skip = cut - CONTEXT, skip
        if unfinished:
            self.held, self._tried = text[start:], max(self._tried, len(text) - CONTEXT) - start
        else:
            yield text[start:], self._skip
            self.held, self._skip, self._tried = "", 0, PIECE

    def _cuts(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield each safe cut, with the number of ids in the context before it.

        For as long as the candidates pass the test, more of them are tested in each call.
        """
        while cuts := list(islice(self._likely_cuts(text), self._at_once)):
            tests = [text[cut - CONTEXT : cut + after] for cut in cuts for after in (0, CONTEXT)]
            encoded = self._tokenizer.encode(tests)
            self._at_once = min(2 * self._at_once, CUTS_AT_ONCE)
            for cut, alone, joined in zip(cuts, encoded[::2], encoded[1::2], strict=True):
                if not alone or joined[: len(alone)] != alone:
                    self._tried, self._at_once = cut + CONTEXT // 4, 1
                    break
                self._tried = cut + PIECE
                yield cut, len(alone)

    def _likely_cuts(self, text: str) -> Iterator[int]:
        start = self._tried
        while found := WORD_END.search(text, start, max(len(text) - CONTEXT, 0)):
            yield found.start()
            start = found.start() + PIECE
