"""The aligner and `find` with edits, against dynamic programming."""

import json
import random

import corpora
import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mmmonkey
from mmmonkey.suffixes.alignment import _aligner
from mmmonkey.suffixes.alignment._wavefront import Wavefront


def edited(tokens, edits, rng, alphabet):
    tokens = list(tokens)
    for _ in range(edits):
        at = rng.randrange(len(tokens))
        drops = rng.randrange(2) if len(tokens) > 1 else 0
        tokens[at : at + drops] = rng.choices(alphabet, k=rng.randrange(2) if drops else 1)
    return tuple(tokens)


def found(index, query, edits, unit):
    hits = mmmonkey.find(index, query, None, edits=edits, width=0).hits
    assert index.count(query, edits=edits) == len(hits)
    size = (lambda hit: len(hit.match)) if unit == "char" else (lambda hit: len(hit.match.split()))
    return [
        (hit.document, hit.start, None if unit == "byte" else size(hit), hit.edits) for hit in hits
    ]


@pytest.mark.parametrize("unit", corpora.SPELLINGS)
@given(numbers=corpora.corpora, seed=st.integers(0, 99))
def test_hits_are_those_of_dynamic_programming(any_form_of, unit, numbers, seed):
    spelling, rng = corpora.SPELLINGS[unit], random.Random(seed)
    corpus = [spelling.tokens(document[:120]) for document in numbers]
    index = any_form_of(*map(spelling.query, corpus), unit=spelling.unit)
    for _ in range(3):
        document = rng.choice(corpus)
        piece = document[rng.randrange(len(document)) :][: rng.choice([2, 3, 5, 9, 20])]
        query = edited(piece, rng.randrange(4), rng, [*document, spelling.token(77)])
        most = rng.randrange(min(len(query), 8))
        expected = oracle.near_hits(corpus, query, most)
        if unit == "byte":
            expected = [(*row[:2], None, row[3]) for row in expected]
        assert found(index, spelling.query(query), most, unit) == expected


@pytest.mark.parametrize("symbols, length, most", [(2, 70, 14), (4, 135, 40), (300, 66, 25)])
def test_long_queries_among_many_edited_copies(any_form_of, symbols, length, most):
    rng, alphabet = random.Random(symbols), range(symbols)
    query = tuple(rng.choices(alphabet, k=length))
    corpus = [
        (*rng.choices(alphabet, k=rng.randrange(9)), *edited(query, edits, rng, alphabet))
        for edits in (0, most // 2, most, most + 9, 2 * most)
    ]
    index, expected = (
        any_form_of(*map(list, corpus), unit="id"),
        oracle.near_hits(corpus, query, most),
    )
    assert found(index, list(query), most, "id") == expected and len(expected) >= 3


def test_seeds_find_every_planted_copy_in_a_corpus_too_large_to_scan(any_form_of, monkeypatch):
    rng, alphabet = random.Random(0), range(40)
    query = tuple(rng.choices(alphabet, k=24))
    copies = [edited(query, 6, rng, alphabet) for _ in range(30)]
    corpus = [*copies, *(rng.choices(alphabet, k=3000) for _ in range(6))]
    monkeypatch.setattr(_aligner, "MOST_STEPS", 6000)
    index = any_form_of(*map(list, corpus), unit="id")
    assert found(index, list(query), 6, "id") == oracle.near_hits(copies, query, 6)


@given(*2 * [st.lists(st.integers(1, 3), min_size=1, max_size=40)])
def test_an_alignment_has_the_fewest_edits_and_keeps_what_is_common(a, b):
    a, b = np.array(a, np.uint32), np.array(b, np.uint32)
    edits, kept_a, kept_b = Wavefront().compare(a, b)
    assert edits == oracle.distance(a.tolist(), b.tolist())
    assert a[kept_a].tolist() == b[kept_b].tolist()
    assert max(len(a), len(b)) - kept_a.sum() <= edits


def test_a_bound_that_cannot_be_searched_is_refused(index_of, monkeypatch):
    index = index_of("ab" * 3000)
    assert index.count("ababab", edits=2) == 1000
    monkeypatch.setattr(_aligner, "MOST_STEPS", 1000)
    with pytest.raises(mmmonkey.UsageError, match="allow fewer"):
        index.count("ababab", edits=2)


def test_repetitive_text_takes_linear_time(index_of):
    index = index_of("a" * 2_000_000)  # aligning from each position would take an hour
    assert index.count("a" * 1000, edits=100) == 2000


def test_a_tokenizer_finds_a_phrase_with_and_without_a_space_before_it(index_of):
    from tokenizers import ByteLevelBPETokenizer

    texts = ["white whale swims far", "the white whale swims far", "a white shark swims far"]
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts * 9, vocab_size=400, show_progress=False)
    tokenizer.save("t.json")
    hits = mmmonkey.find(index_of(*texts, tokenizer="t.json"), texts[0], edits=1).hits
    assert [(hit.document, hit.edits) for hit in hits] == [(0, 0), (1, 0), (2, 1)]


@pytest.mark.parametrize(
    "query, options, message",
    [
        ("recieve", {"edits": 1}, "index of letters"),
        ("", {"edits": 0}, "anything"),
        ("a b", {"edits": 1, "pattern": True}, "pattern"),
        ("a b", {"edits": 1, "ignore_case": True}, "lowercase"),
        ("a b", {"edits": -1}, "edits"),
        ("a " * 20_000, {"edits": 1}, "16,384"),
    ],
    ids=range(6),
)
def test_refusals(index_of, query, options, message):
    with pytest.raises(mmmonkey.UsageError, match=message):
        mmmonkey.find(index_of("a b receive", unit="word"), query, **options)


def test_the_command_shows_each_hit_with_its_edits(run, tmp_path):
    (tmp_path / "scan.txt").write_text("We recieve it.\nThey receive it.\nWe rcceive it.\n")
    lines = run("find", "scan.txt", "receive", "--edits", 2, "--json").stdout.splitlines()
    rows = [(row["line"], row["match"], row["edits"]) for row in map(json.loads, lines)]
    assert rows == [(1, "recieve", 2), (2, "receive", 0), (3, "rcceive", 1)]
    assert "scan.txt:3  ~1" in run("find", "scan.txt", "receive", "--edits", 1).stdout
