"""Runs that are merged give the columns that one naive sort does."""

import random
from itertools import groupby, pairwise, takewhile
from operator import eq
from pathlib import Path

import forge
import numpy as np
import pytest

import mmmonkey
from mmmonkey.suffixes.construction import run_merge, run_sorter
from mmmonkey.suffixes.construction.prefix_code import plan_code
from mmmonkey.suffixes.construction.token_file import TokenFile
from mmmonkey.support.spool import Scratch

ONE_PART = 1 << 40


def random_corpus(rng):
    """With long duplicates, periodic text and equal documents."""
    symbols, length = rng.choice([1, 2, 4, 300, 70_000]), rng.choice([3, 40, 700])
    phrases = [rng.choices(range(symbols), k=rng.randint(1, length)) for _ in range(3)]
    phrases += [phrases[0][: rng.randint(1, 4)] * (length // 2), [rng.randrange(symbols)]]
    documents = [
        [token for phrase in rng.choices(phrases, k=rng.randint(1, 3)) for token in phrase]
        for _ in range(rng.randint(1, 4))
    ]
    return rng.choices(documents, k=rng.randint(1, 5 if length > 100 else 60))


def naive_columns(tokens, start, stop, order, symbols):
    """As formats/README.md defines them."""
    tokens = tokens.tolist()
    rows = sorted((tokens[p : tokens.index(0, p)], p - start) for p in range(start, stop))
    texts, positions = zip(*(row for row in rows if row[0]), strict=True)
    lcps = [sum(takewhile(bool, map(eq, *pair))) for pair in pairwise(([], *texts))]
    bits, key_bits = max((stop - start - 1).bit_length(), 1), symbols.bit_length()
    packed = sum(position << bits * row for row, position in enumerate(positions))
    floors = [0] * -(-(stop - start) // 64)
    for above, position, lcp in zip((0, *positions), positions, lcps, strict=False):
        if position % 64 == 0:
            floors[position // 64] = min(lcp, stop - start - above)
    signed, large = [0] * (len(texts) // 64 + 1) * 2, []
    contexts = [text[: order - 1] if len(text) >= order else None for text in texts]
    for context, group in groupby(range(len(texts)), contexts.__getitem__):
        first, *later = group
        if context is not None:
            for row in first, *later:
                signed[row // 64 * 2 + (row > first)] |= 1 << row % 64
            if any(row % 64 == 0 and row + 63 <= later[-1] for row in later):
                large += first, 1 + len(later)
    keys = level = [
        sum(token << 64 - i * key_bits for i, token in enumerate(text[1 : 1 + 64 // key_bits], 1))
        for text in texts[::32]
    ]
    while len(level) > 64:
        keys = keys + (level := level[::64])
    return {
        "suffixes": list(packed.to_bytes((len(texts) * bits + 7) // 8 + 8, "little")),
        "shared": [
            min(lcp, 127) + (128 if 0 < lcp == len(above) < 127 else 0)
            for lcp, above in zip(lcps, ([], *texts), strict=False)
        ],
        "floors": floors,
        "signed": signed,
        "large": large,
        "first_rows": np.searchsorted([text[0] for text in texts], range(symbols + 2)).tolist(),
        "keys": keys,
    }


def assert_naive(path):
    sections, settings = forge.read(Path(path).read_bytes())
    for part in {part for part, _ in sections} - {0}:
        figures = *sections[part, "stretch"].tolist(), int(settings["order"])
        expected = naive_columns(sections[0, "tokens"], *figures, int(settings["symbols"]))
        for name, column in expected.items():
            assert sections[part, name].tolist() == column, name
    mmmonkey.verify(mmmonkey.open(path), deep=True)


@pytest.mark.one_in(2)
@pytest.mark.parametrize("seed", range(40))
def test_any_budget_and_any_threads_give_one_file_with_the_naive_columns(room, monkeypatch, seed):
    rng = random.Random(seed)
    documents, order = random_corpus(rng), rng.choice([1, 2, 5, 130, 300])
    size = sum(map(len, documents))
    mmmonkey.build_from(documents, "whole.mmk", order=order)
    assert_naive("whole.mmk")
    monkeypatch.setattr(run_merge, "LEAST_SHARE", rng.choice([1, 128]))
    for runs, threads in (2, 1), (7, 3), (70, 2):
        room(run_sorter.USUAL_BYTES * threads * size // runs + 40, ONE_PART, threads)
        assert mmmonkey.build_from(documents, "runs.mmk", order=order).parts == 1
        assert Path("runs.mmk").read_bytes() == Path("whole.mmk").read_bytes()
    room(4 * size + 40, cache=size // 2 + 8)
    mmmonkey.build_from(documents, "parts.mmk", order=order)
    assert_naive("parts.mmk")


def test_threads_do_not_change_where_the_parts_are_cut(room):
    ids, files = np.random.default_rng(0).integers(0, 9, 20_000), set()
    for threads in 1, 2, 5:
        room(50_000, cache=6000, threads=threads)
        assert mmmonkey.build_from([ids], "a.mmk").parts == 4
        files.add(Path("a.mmk").read_bytes())
    assert len(files) == 1


def noise(length):
    return np.random.default_rng(length).integers(0, 200, length)


REPETITIVE = {
    "one token": lambda n: [np.zeros(n, int)],
    "a long period": lambda n: [np.tile(noise(n // 50), 50)],
    "two runs of a token": lambda n: [np.repeat([1, 2, 1, 0], [n // 2, 1, n // 2, 1])],
    "copies": lambda n: [noise(n // 4)] * 4,
    "a falling text twice": lambda n: [np.arange(n // 2)[::-1]] * 2,
    "copies with slips": lambda n: [noise(n // 2), noise(n // 2) + (np.arange(n // 2) % 9000 == 0)],
}


@pytest.mark.parametrize("name", REPETITIVE)
def test_long_duplicates_are_not_compared_again_and_again(room, monkeypatch, name):
    caches, make = [], run_merge.long_match_cache_for
    monkeypatch.setattr(
        run_merge, "long_match_cache_for", lambda *sizes: caches.append(make(*sizes)) or caches[-1]
    )
    room(1 << 20, ONE_PART, threads=1)
    tokens = mmmonkey.build_from(REPETITIVE[name](400_000), "a.mmk").tokens
    assert caches and sum(cache.compared for cache in caches) < 30 * tokens
    mmmonkey.verify(mmmonkey.open("a.mmk"), deep=True)


def test_positions_beyond_32_bits():
    tokens, far = np.zeros((1 << 32) + 100, np.uint8), (1 << 32) + 7  # untouched pages are free
    tokens[:3], tokens[far : far + 3] = [2, 1, 3], [1, 3, 2]
    sorter = run_sorter.RunSorter(tokens, 3, 1 << 20)
    runs = [*sorter.runs(0, 4), *sorter.runs(far, far + 4)]
    corpus = TokenFile(tokens, np.array([0, far, far + 4], np.uint64), 2, 3, 3)
    [piece] = run_merge.RunMerge(corpus, runs, 1 << 20, 1).pieces(
        Scratch(Path()), run_merge.full_piece
    )
    packed = int.from_bytes(piece.suffixes.tobytes(), "little")
    assert [packed >> 33 * row & 2**33 - 1 for row in range(6)] == [1, far, far + 2, 0, 2, far + 1]


@pytest.mark.parametrize("symbols", [2, 256, 257, 5000, 70_000])
@pytest.mark.parametrize("skew", [0.1, 1.1, 3.0])
def test_the_byte_code_keeps_the_order_and_no_code_begins_another(symbols, skew):
    ranks = 1 + np.random.default_rng(0).permutation(symbols)
    counts = (1 + symbols**0.1 * (30 / ranks) ** skew).astype(int)
    code = plan_code([np.repeat(np.arange(symbols, dtype="u4"), counts)], symbols, 1 << 20)
    words = [c.to_bytes(8, "little")[: c >> 56] for c in code.codes[:symbols].tolist()]
    assert all(a < b and not b.startswith(a) for a, b in pairwise(words))
    assert code.size == counts @ [len(word) for word in words]
    assert code.size <= counts.sum() * -(-(symbols - 1).bit_length() // 8)
