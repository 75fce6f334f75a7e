"""Corpora of numbers, and how each unit spells them."""

import random

from hypothesis import strategies as st

LETTERS = "abcé𐌰"
WORDS = ["a", "ab", "b", "isn't", "überlänglich"]


class Spelling:
    """Turns a tuple of numbers into tokens, and tokens into what the library takes and gives."""

    def __init__(self, unit, token):
        self.unit, self.token = unit, token

    def tokens(self, numbers):
        return tuple(map(self.token, numbers))

    def query(self, tokens):
        if self.unit in ("id", "byte"):
            return list(tokens) if self.unit == "id" else bytes(tokens)
        return self.text(tokens)

    def text(self, tokens):
        if self.unit == "byte":
            return bytes(tokens).decode(errors="backslashreplace")
        return ("" if self.unit == "char" else " ").join(map(str, tokens))


def _letter(n):
    return LETTERS[n] if n < 5 else chr(0x4E00 + n if n < 1000 else 0xF0000 + n)


def _word(n):
    return WORDS[n] if n < 5 else f"longprefix{n}"


SPELLINGS = {
    "char": Spelling("char", _letter),
    "word": Spelling("word", _word),
    "whitespace": Spelling("whitespace", lambda n: _word(n) + "."),
    "byte": Spelling("byte", lambda n: -n % 256),
    "id": Spelling("id", lambda n: n),
    "sparse id": Spelling("id", lambda n: n * 0x9E3779B97F4A7C15 % 2**63),
}


def _random(seed, length, symbols, skew=1):
    rng = random.Random(seed)
    return tuple(int(symbols * rng.random() ** skew) for _ in range(length))


def _with_every_symbol(symbols, repeats):
    every = list(range(symbols))
    random.Random(1).shuffle(every)
    return [tuple(every), _random(2, repeats, symbols, skew=12), _random(2, 300, symbols, skew=12)]


NAMED = {
    "one token": lambda: [(0,)],
    "a run of one letter": lambda: [(1,) * 700],
    "runs that end": lambda: [(1,) * n for n in (1, 2, 126, 127, 128, 129, 300, 300)],
    "periodic": lambda: [(0, 1, 2) * 250 + (3,)],
    "long duplicates": lambda: [
        _random(3, 400, 3) * 2,
        _random(3, 400, 3),
        _random(3, 290, 3) + _random(4, 50, 3),
    ],
    "many tiny documents": lambda: [_random(i, 1 + i % 4, 3) for i in range(900)],
    "several levels of keys": lambda: [_random(5, 6000, 4, skew=3)],
    "255 symbols": lambda: _with_every_symbol(255, 500),
    "256 symbols": lambda: _with_every_symbol(256, 500),
    "more than 255 symbols": lambda: _with_every_symbol(700, 3000),
    "more than 65,535 symbols": lambda: _with_every_symbol(66_000, 3000),
}

numbers = st.lists(st.integers(0, 3), min_size=1, max_size=12).map(tuple)
documents = st.one_of(
    numbers,
    st.builds(lambda a, b, times: a + b * times, numbers, numbers, st.integers(1, 25)),
    st.builds(_random, st.integers(0, 3), st.integers(1, 300), st.sampled_from([2, 5, 400])),
)
corpora = st.lists(documents, min_size=1, max_size=6)


def queries_for(corpus, spelling, rng, how_many):
    """Pieces of the corpus, some of them changed, run together, or with an unknown token."""
    for _ in range(how_many):
        document = rng.choice(corpus)
        start = rng.randrange(len(document))
        query = list(document[start : start + rng.choice([1, 2, 3, 4, 5, 9, 40, 127, 128, 280])])
        match rng.randrange(6):
            case 0:
                query[rng.randrange(len(query))] = rng.choice(document)
            case 1:
                query += rng.choice(corpus)[:2]
            case 2:
                query.insert(rng.randrange(len(query) + 1), spelling.token(70_000))
        yield tuple(query)
