"""Finding the words of a sorted vocabulary that match a shape (wildcards), such as `un*able`."""

import numpy as np

from ..support.arrays import Array
from ._words import Vocabulary
from .cases import in_any_case
from .pattern_parser import is_shape

CASES = 4  # as in _word_shapes.pxd
FEW = 64  # words; with so few, matching each is faster than narrowing the range further


def symbols_of_shape(vocabulary: Vocabulary, shape: str, any_case: bool) -> Array:
    """Return the symbols that match a shape. Only words with its literal prefix are scanned."""
    letters = [in_any_case(letter) if any_case else (letter,) for letter in shape]
    signs = np.array([[*map(ord, cases * CASES)][:CASES] for cases in letters], np.uint32)
    found, waiting = [np.empty(0, np.uint32)], [(b"", 0)]
    while waiting:
        prefix, done = waiting.pop()
        first, stop = vocabulary.starting_with(prefix)
        if done == len(shape):
            stop = min(stop, first + 1)
        if stop - first > FEW and not is_shape(shape[done]):
            cases = (case.encode(errors="surrogatepass") for case in reversed(letters[done]))
            waiting += [(prefix + case, done + 1) for case in cases]
        elif first < stop:
            found.append(vocabulary.of_shape(first, stop, len(prefix), signs[done:]))
    return np.concatenate(found)
