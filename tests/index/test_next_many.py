"""`next_many` and `draft`, against the oracle."""

import random
from itertools import pairwise

import numpy as np
import oracle
import pytest
from corpora import SPELLINGS, corpora, queries_for
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import ByteLevelBPETokenizer

import mmmonkey


def rows_of(found):
    pairs = list(zip(found.ids.tolist(), found.counts.tolist(), strict=True))
    figures = zip(found.totals, found.ends, found.lengths, strict=True)
    return [(pairs[a:b], *row) for (a, b), row in zip(pairwise(found.bounds), figures, strict=True)]


def expected_row(corpus, context, top):
    seen = oracle.following(corpus, context)
    ends = seen.pop(None, 0)
    ranked = sorted(seen.items(), key=lambda pair: (-pair[1], pair[0]))
    return ranked[:top], seen.total(), ends, len(context)


def longest_continued(corpus, context):
    endings = (context[start:] for start in range(len(context) + 1))
    return next(ending for ending in endings if expected_row(corpus, ending, 0)[1])


def expected_draft(corpus, context, length):
    context, drafted = longest_continued(corpus, context), []
    while len(drafted) < length and (best := expected_row(corpus, (*context, *drafted), 1)[0]):
        drafted.append(best[0][0])
    return drafted


@given(numbers=corpora, spelling=st.sampled_from(list(SPELLINGS.values())), seed=st.integers(0, 99))
def test_rows_and_drafts_are_the_oracles(any_form_of, monkeypatch, numbers, spelling, seed):
    monkeypatch.setattr("mmmonkey.index.queries.next_tokens.tasks_of.__defaults__", (5,))
    rng, corpus = random.Random(seed), [spelling.tokens(document) for document in numbers]
    index = any_form_of(*map(spelling.query, corpus), unit=spelling.unit)
    contexts = [(), *(query[:12] for query in queries_for(corpus, spelling, rng, 6))]
    contexts += [context[-1:] for context in contexts] * 2
    asked = list(map(spelling.query, contexts))
    for top in None, 1:
        found = index.next_many(asked, top, threads=2)
        assert rows_of(found) == [expected_row(corpus, context, top) for context in contexts]
        endings = [longest_continued(corpus, context) for context in contexts]
        found = index.next_many(asked, top, longest=True)
        assert rows_of(found) == [expected_row(corpus, ending, top) for ending in endings]
    drafts = [each.tolist() for each in mmmonkey.draft(index, asked, 4)]
    assert drafts == [expected_draft(corpus, context, 4) for context in contexts]


def test_many_children_in_many_rows(any_form_of):
    rng = np.random.default_rng(0)
    corpus = [tuple(rng.zipf(1.3, 3000).clip(max=900).tolist()) for _ in range(4)]
    index, contexts = any_form_of(*map(np.array, corpus)), rng.integers(1, 9, (300, 1))
    expected = {id: expected_row(corpus, (id,), None) for id in range(1, 9)}
    assert rows_of(index.next_many(contexts)) == [expected[id] for [id] in contexts]


def test_a_tokenizers_text_is_followed_in_every_way_that_it_is_cut(any_form_of):
    texts = ["the cat sat", "a cat ran", '"cat sat"', "cat"] * 9
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, vocab_size=300, show_progress=False)
    tokenizer.save("t.json")
    index = any_form_of(*texts, tokenizer="t.json")
    sat, ran = (tokenizer.encode(word).ids[0] for word in (" sat", " ran"))
    rows = rows_of(index.next_many(["cat", " cat", "dog", tokenizer.encode("a cat").ids]))
    assert rows[0] == ([(sat, 18), (ran, 9)], 27, 9, 1)
    assert rows[1] == (sorted([(sat, 9), (ran, 9)]), 18, 0, 1)
    assert rows[2][:3] == ([], 0, 0)
    assert rows[3] == ([(ran, 9)], 9, 0, 2)


def test_one_context_gives_one_draft_and_no_contexts_no_rows(index_of):
    index = index_of(np.array([1, 2, 3, 4, 1, 2, 3, 5]))
    for ids in [9, 1], np.array([9, 1], np.uint8):
        assert mmmonkey.draft(index, ids, 3).tolist() == [2, 3, 4]
    assert mmmonkey.draft(index, [4, 1], 99).tolist() == [2, 3, 5]
    assert mmmonkey.draft(index, np.empty((0, 2), int)) == []
    assert rows_of(index.next_many([])) == rows_of(index.next_many(np.empty((0, 2), int))) == []


@pytest.mark.parametrize(
    ("contexts", "message"),
    [
        (np.array([1, 2]), "2-D array"),
        (np.zeros((1, 2, 3), int), "2-D array"),
        (np.ones((2, 2)), "whole numbers"),
        ([1, 2], "put a single one in"),
        ("ab", "a list of contexts"),
        (np.array([[-100]]), "out of range"),
    ],
)
def test_wrong_contexts_are_named(index_of, contexts, message):
    index = index_of(np.array([1, 2, 3]))
    for call in index.next_many, mmmonkey.KneserNey(index).logprobs:
        with pytest.raises(mmmonkey.UsageError, match=message):
            call(contexts)
