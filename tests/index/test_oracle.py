"""Every answer, for every unit and token width, against the naive oracle."""

import random

import numpy as np
import oracle
import pytest
from corpora import NAMED, SPELLINGS, corpora, queries_for
from hypothesis import given
from hypothesis import strategies as st

import mmmonkey
from mmmonkey.suffixes._context_tree import document_positions


def check_lookups(index, corpus, spelling, queries):
    counts = []
    for query in queries:
        expected = oracle.following(corpus, query)
        counts.append(expected.total())
        assert index.count(spelling.query(query)) == counts[-1]
        found = index.next(spelling.query(query))
        assert found.ends == expected.pop(None, 0)
        ranked = sorted(expected.items(), key=lambda pair: (-pair[1], pair[0]))
        assert list(zip(found.tokens, found.counts, strict=True)) == ranked
    assert index.count_many(map(spelling.query, queries)).tolist() == counts


def check_matches(index, corpus, spelling, text):
    found = index.matches(spelling.query(text))
    assert list(zip(*found, strict=True)) == oracle.matches(corpus, text)


def check_concordance(index, corpus, spelling):
    expected = oracle.concordance(corpus, index.info.order)
    assert list(index.concordance()) == [
        (row, count, spelling.text(tokens)) for row, (count, tokens) in enumerate(expected, 1)
    ]
    middle = len(expected) // 2
    assert [row.count for row in index.concordance(middle + 1, 3)] == [
        count for count, _ in expected[middle : middle + 3]
    ]


def check_entropy(index, corpus, orders):
    profile = mmmonkey.entropy_profile(index, max(orders))
    for order in orders:
        expected = oracle.entropy(corpus, order)
        for row in profile[order - 1], mmmonkey.entropy(index, order):
            assert {name: getattr(row, name) for name in expected} == pytest.approx(
                expected, abs=1e-9
            )


def check_sample(index, corpus, spelling, order, seed):
    text = mmmonkey.sample(index, order, 150, seed=seed, prompt=spelling.query(()))
    tokens = oracle.tokens(text, spelling.unit) if isinstance(text, str) else tuple(text.tolist())
    order = min(order, max(map(len, corpus)), 150)
    assert len(tokens) >= order
    assert oracle.ngrams([tokens], order).keys() <= oracle.ngrams(corpus, order).keys()
    if len(tokens) < 150 and order < max(map(len, corpus)):
        assert oracle.following(corpus, tokens[len(tokens) - order + 1 :]).keys() == {None}


def check_everything(any_index_of, numbers, spelling, order, seed, orders):
    rng = random.Random(seed)
    corpus = [spelling.tokens(document) for document in numbers]
    index = any_index_of(*map(spelling.query, corpus), unit=spelling.unit, order=order)
    assert index.info.tokens == sum(map(len, corpus))
    assert index.info.documents == len(corpus)
    assert index.info.vocabulary == len(set().union(*corpus))
    mmmonkey.verify(index, deep=True)

    effort = 1 if index.info.tokens > 20_000 else 8
    queries = list(queries_for(corpus, spelling, rng, 5 * effort))
    check_lookups(index, corpus, spelling, [(), *queries])
    check_matches(index, corpus, spelling, sum(queries[:3], ())[: 20 * effort])
    if not index.info.compact:
        check_concordance(index, corpus, spelling)
    check_entropy(index, corpus, orders[: 2 * effort])
    for sampling_order in order, rng.randint(1, 6):
        check_sample(index, corpus, spelling, sampling_order, seed)


@pytest.mark.one_in(3)
@pytest.mark.parametrize("spelling", SPELLINGS)
@given(numbers=corpora, order=st.sampled_from([1, 2, 3, 5, 70]), seed=st.integers(0, 999))
def test_random_corpora(any_index_of, spelling, numbers, order, seed):
    check_everything(any_index_of, numbers, SPELLINGS[spelling], order, seed, [1, 2, 3, 7])


@pytest.mark.one_in(6)
@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", NAMED)
def test_named_corpora(any_index_of, name, spelling):
    orders = [1, 3, 2, 127, 128, 129, 256, 291]
    check_everything(any_index_of, NAMED[name](), SPELLINGS[spelling], 3, 0, orders)


@pytest.mark.one_in(2)
@pytest.mark.parametrize("spelling", ["char", "word"])
@pytest.mark.parametrize("name", NAMED)
def test_named_corpora_in_both_forms(layouts, name, spelling):
    check_everything(layouts["both forms"], NAMED[name](), SPELLINGS[spelling], 3, 0, [3, 129])


@pytest.mark.one_in(3)
@pytest.mark.parametrize("order", [1, 64, 65, 127, 128, 129, 290])
@pytest.mark.parametrize("name", ["runs that end", "periodic", "long duplicates"])
def test_high_stored_orders(any_index_of, name, order):
    check_everything(any_index_of, NAMED[name](), SPELLINGS["char"], order, 1, [order, 1000])


@given(
    period=st.lists(st.integers(1, 2), min_size=1, max_size=4),
    times=st.integers(1, 30),
    edges=st.tuples(*[st.lists(st.integers(0, 3), max_size=3)] * 2),
    size=st.integers(1, 12),
)
def test_cuts_inside_periodic_text(index_of, room, period, times, edges, size):
    room(20 * size)
    document = (*edges[0], *period * times, *edges[1])
    check_everything(index_of, [document, document[1:] or (1,)], SPELLINGS["id"], 200, 0, [2, 40])


def test_many_continuations_with_small_and_large_counts(any_index_of):
    rng = random.Random(6)
    counts = [rng.choice([1, 1, 2, 254, 255, 256, 300, 513]) for _ in range(300)]
    index = any_index_of([each for token, n in enumerate(counts, 1) for each in (0, token) * n])
    expected = sorted(enumerate(counts, 1), key=lambda pair: -pair[1])
    for _ in range(2):
        found = index.next([0])
        assert list(zip(found.tokens.tolist(), found.counts.tolist(), strict=True)) == expected


def test_batches_of_id_rows_across_threads(any_form_of):
    ids = np.random.default_rng(0).zipf(1.5, 200_000) % 1000
    grams = oracle.ngrams([tuple(ids.tolist())], 3)
    rows = np.lib.stride_tricks.sliding_window_view(ids, 3)[::2, ::-1].astype(np.uint16)
    counts = any_form_of(ids).count_many(rows, threads=3)
    assert counts.dtype == np.int64
    assert counts.tolist() == [grams[tuple(row)] for row in rows.tolist()]


def test_entropy_across_threads_and_passes(any_index_of, monkeypatch):
    monkeypatch.setattr("mmmonkey.statistics.ngram_entropy.CELLS_PER_PASS", 3 * 256)
    ids = np.random.default_rng(1).zipf(1.8, 150_000) % 50
    corpus = [tuple(document.tolist()) for document in np.split(ids, [5, 9, 70_000])]
    index = any_index_of(*corpus)
    check_entropy(index, corpus, [1, 4, 7])
    assert mmmonkey.entropy(index, 4, threads=1) == mmmonkey.entropy(index, 4, threads=3)


@pytest.mark.parametrize("orders", [[1, 9, 31, 32], [9, 33]])
def test_entropy_with_the_most_levels_that_are_few_and_with_more(index_of, orders):
    ids = (np.random.default_rng(2).random(6000) < 0.04).astype(int)
    corpus = [tuple(document.tolist()) for document in np.split(ids, [31, 63, 96, 3000])]
    check_entropy(index_of(*corpus), corpus, orders)


def test_entropy_at_orders_inside_long_copies_with_edits(any_index_of):
    rng = random.Random(4)
    corpus = [tuple(rng.randrange(3) for _ in range(700))]
    for _ in range(5):
        copy = list(rng.choice(corpus)[rng.randrange(70) :])
        copy[rng.randrange(len(copy))] = 3
        corpus.append(tuple(copy))
    check_entropy(any_index_of(*corpus), corpus, [127, 128, 129, 191, 192, 193, 257, 400, 650])


@pytest.mark.parametrize("documents", [1000, 140_000])
def test_the_sieve_finds_every_start_of_a_document_and_no_more(documents):
    ids = np.random.default_rng(3).integers(1, 50, 600_000, np.uint16)
    ids[np.linspace(1, len(ids) - 1, documents, dtype=int)] = 0
    ids.tofile("ids.bin")
    mmmonkey.build("ids.bin", "ids.mmk", dtype="uint16", separator=0)
    parts = mmmonkey.open("ids.mmk").reader.suffix_array
    found = document_positions(parts, 0, 0, np.count_nonzero(ids))
    assert sorted(found.tolist()) == [0, *(np.flatnonzero(ids == 0)[:-1] + 1).tolist()]
