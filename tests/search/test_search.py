"""Hits, documents, n-grams, repeats and overlap against the oracle, in every layout."""

import random
from pathlib import Path

import numpy as np
import oracle
import pytest
from corpora import NAMED, SPELLINGS, corpora, queries_for
from hypothesis import given
from hypothesis import strategies as st

import mmmonkey


def places(hits):
    return [(hit.document, hit.start) for hit in hits]


def tokens_of(text, spelling):
    return oracle.tokens(text, spelling.unit) if isinstance(text, str) else tuple(text.tolist())


def check_find(index, corpus, spelling, query):
    expected, asked = oracle.hits(corpus, query), spelling.query(query)
    for sort in "position", "right", "random":
        total, hits = mmmonkey.find(index, asked, None, sort=sort, width=2)
        assert total == len(expected)
        assert (places(hits) if sort == "position" else sorted(places(hits))) == expected
        if sort == "right":
            rights = [corpus[document][start:] for document, start in places(hits)]
            assert rights == sorted(rights)
        for offset in 1, total // 2, total:
            page = mmmonkey.find(index, asked, 3, offset=offset, sort=sort, width=2)
            assert page == (total, hits[offset : offset + 3])
    for hit in hits:
        around = corpus[hit.document][max(hit.start - 2, 0) : hit.start + len(query) + 2]
        assert hit.match == spelling.text(query)
        assert hit.left + hit.match + hit.right == spelling.text(around)
    assert mmmonkey.count_documents(index, asked) == len({document for document, _ in expected})


def check_documents(index, corpus, spelling, rng):
    clauses = [
        [query[:2] for query in queries_for(corpus, spelling, rng, rng.randint(least, 2))]
        for least in rng.sample([0, 0, 1], 3)
    ]
    within = rng.choice([None, 0, 1, 3, 20])
    asked = [list(map(spelling.query, queries)) for queries in clauses]
    assert mmmonkey.find_documents(index, *asked, within).tolist() == [
        number for number, document in enumerate(corpus) if oracle.holds(document, *clauses, within)
    ]


def check_ngrams(index, corpus, spelling, order):
    def listed(*arguments, **options):
        found = mmmonkey.ngrams(index, order, *arguments, **options)
        return [(tokens_of(text, spelling), count) for text, count in found]

    expected = sorted(oracle.ngrams(corpus, order).items())
    ranked = sorted(expected, key=lambda pair: -pair[1])
    assert listed(None) == expected
    assert listed(None, min_count=3) == [pair for pair in expected if pair[1] >= 3]
    assert listed(4) == ranked[:4]
    assert listed(100, min_count=2) == [pair for pair in ranked if pair[1] >= 2][:100]


def check_repeats(index, corpus, spelling, least):
    expected, tokens = oracle.repeats(corpus, least), sum(map(len, corpus))
    inside = {
        (d, i + j) for text, where in expected.items() for d, i in where for j in range(len(text))
    }
    for sort, step in ("length", 1), ("count", -1):
        found = mmmonkey.repeats(index, least, 5, sort=sort)
        ranked = sorted(
            expected, key=lambda text: ((-len(text), -len(expected[text]))[::step], text)
        )
        assert [
            (tokens_of(p.text, spelling), *p[1:4], places(p.places)) for p in found.passages
        ] == [
            (text, len(text), len(where), oracle.covered(where, len(text)) / tokens, where[:3])
            for text, where in ((text, expected[text]) for text in ranked[:5])
        ]
        assert (found.covered, found.share) == (len(inside), len(inside) / tokens)


def check_overlap(index, corpus, spelling, text, least):
    empty, row = mmmonkey.overlap(index, [spelling.query(()), spelling.query(text)], least)
    assert empty[:8] == (0, 0, 0, 0, 0, [], False, False)
    inside = oracle.shared_tokens(corpus, text, min(least, len(text)))
    longest = max(length for length, _ in oracle.matches(corpus, text))
    assert row[:5] == (1, len(text), len(inside), len(inside) / len(text), longest)
    assert {i for span in row.spans for i in range(span.start, span.end)} == inside
    assert not inside or longest in [span.end - span.start for span in row.spans]
    for start, end, shown, count, sources, *_ in row.spans:
        where = oracle.hits(corpus, text[start:end])
        assert (shown, count, places(sources)) == (
            spelling.text(text[start:end]),
            len(where),
            where[:3],
        )


def check_everything(build, numbers, spelling, length, seed):
    rng, corpus = random.Random(seed), [spelling.tokens(document) for document in numbers]
    index = build(*map(spelling.query, corpus), unit=spelling.unit)
    queries = list(queries_for(corpus, spelling, rng, 4))
    check_find(index, corpus, spelling, queries[0][: rng.choice([1, 2, 200])])
    for _ in range(4):
        check_documents(index, corpus, spelling, rng)
    if not index.info.compact:
        check_ngrams(index, corpus, spelling, length)
        check_repeats(index, corpus, spelling, length)
    check_overlap(index, corpus, spelling, sum(queries, ())[:80], min(length, 9))


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("mmmonkey.index.queries.occurrences.STEP", 25)
    monkeypatch.setattr("mmmonkey.index.queries.hit_stream.PAGE", 50)


@pytest.mark.one_in(3)
@pytest.mark.parametrize("spelling", ["char", "word", "sparse id"])
@given(numbers=corpora, length=st.integers(1, 6), seed=st.integers(0, 999))
def test_random_corpora(any_form_of, spelling, numbers, length, seed):
    check_everything(any_form_of, numbers, SPELLINGS[spelling], length, seed)


@pytest.mark.one_in(4)
@pytest.mark.parametrize("length", [2, 130])
@pytest.mark.parametrize(
    "name", ["runs that end", "periodic", "long duplicates", "many tiny documents", "256 symbols"]
)
def test_named_corpora(any_form_of, name, length):
    check_everything(any_form_of, NAMED[name](), SPELLINGS["id"], length, length)


def test_a_very_long_repeat_gets_its_true_length(any_index_of):
    passage = np.random.default_rng(0).integers(2, 50, 300_000)
    index = any_index_of(np.append(passage, 0), [1, 1], np.append(1, passage), np.ones(90_000, int))
    found = mmmonkey.repeats(index, 100, 3)
    assert [(p.length, p.count) for p in found.passages] == [(300_000, 2), (89_999, 2), (89_998, 3)]
    assert places(found.passages[0].places) == [(0, 0), (2, 1)]
    assert found.covered == 690_000
    assert mmmonkey.entropy(index, 250_000).distinct == 50_003


def test_a_sample_of_hits_is_uniform_and_seeded(index_of):
    from scipy.stats import chisquare

    index = index_of("a" * 11)
    draws = [
        places(mmmonkey.find(index, "a", 2, sort="random", seed=seed).hits) for seed in range(1500)
    ]
    pairs = np.unique(
        [11 * first + second for (_, first), (_, second) in draws], return_counts=True
    )[1]
    assert len(pairs) == 110
    assert chisquare(pairs).pvalue > 1e-4
    assert places(mmmonkey.find(index, "a", 2, sort="random", seed=7).hits) == draws[7]


@pytest.mark.one_in(3)
@pytest.mark.parametrize("documents", ["file", "paragraph", "line"])
@pytest.mark.parametrize("unit", ["char", "word", "byte"])
@given(
    text=st.lists(st.sampled_from(["x", "é", " ", "\n", "\r\n", "\n\n"]), max_size=25).map("".join),
    block=st.integers(1, 9),
)
def test_a_hit_knows_its_line(monkeypatch, unit, documents, text, block):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    text = text.replace("x", " x ")
    Path("a.txt").write_bytes(text.encode())
    Path("b.txt").write_text("\n\nx")
    mmmonkey.build(["a.txt", "b.txt"], "a.mmk", unit=unit, documents=documents)
    mmmonkey.build("a.mmk", "b.mmk", overwrite=True)
    lines = [
        ("a.txt", n) for n, line in enumerate(text.split("\n"), 1) for _ in range(line.count("x"))
    ]
    for path in "a.mmk", "b.mmk":
        hits = mmmonkey.find(mmmonkey.open(path), "x", None).hits
        assert [(hit.source, hit.line) for hit in hits] == [*lines, ("b.txt", 3)]


def test_a_hit_in_a_record_has_its_line_and_metadata():
    Path("a.jsonl").write_text('{"text": "no"}\n\n{"text": "a\\nb c", "id": 7}')
    mmmonkey.build("a.jsonl", "a.mmk", unit="word")
    [hit] = mmmonkey.find(mmmonkey.open("a.mmk"), "b").hits
    assert hit == (1, "a.jsonl", 3, 1, "a\n", "b", " c", {"id": 7}, 2, 3)


def test_a_leak_is_found_whole_after_rewrapping_and_a_change_of_case(index_of):
    paragraph = "It was the best of times, it was the worst of times,\nit was the age of wisdom."
    index = index_of(f"Before. {paragraph} After.", unit="word", lowercase=True)
    [row] = mmmonkey.overlap(index, ["\r\n  ".join(paragraph.upper().split())])
    assert (row.covered, row.tokens, len(row.spans)) == (21, 21, 1)


def test_items_are_cut_as_the_corpus_was(index_of, monkeypatch):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 3)
    Path("items.txt").write_bytes(b"\xef\xbb\xbfOne two \r\nthree\r\n\r\nfour\r\n")
    index = index_of("any", documents="line", lowercase=True)
    assert list(mmmonkey.read_items(index, "items.txt")) == ["One two", "three", "four"]
    paragraphs = mmmonkey.read_items(index, "items.txt", documents="paragraph")
    assert list(paragraphs) == ["One two\nthree", "four"]
    np.save("items.npy", [[1, 2], [3, 4]])
    assert np.array_equal(list(mmmonkey.read_items(index_of([1]), "items.npy")), [[1, 2], [3, 4]])


@pytest.mark.parametrize("lead", ["", "c" * 3000])
def test_the_first_hits_of_a_very_common_query(any_form_of, lead):
    texts = [lead + "aab" * 5, "baba" * 30_000]
    hits = mmmonkey.find(any_form_of(*texts), "ab", 7).hits
    expected = [(0, len(lead) + 1 + 3 * i) for i in range(5)] + [(1, 1), (1, 3)]
    assert [(hit.document, hit.start) for hit in hits] == expected


def test_the_longest_of_many_long_repeats_are_whole(any_index_of):
    rng = random.Random(5)
    lengths = rng.sample(range(130, 500), 200)
    passages = [tuple(rng.randrange(2, 1000) for _ in range(length)) for length in lengths]
    index = any_index_of(*[(edge, *passage, edge) for passage in passages for edge in (0, 1)])
    found = mmmonkey.repeats(index, top=3)
    assert [tuple(p.text.tolist()) for p in found.passages] == sorted(passages, key=len)[:-4:-1]
    assert found.covered == 2 * sum(lengths)
