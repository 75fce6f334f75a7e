import random
import re
from collections import Counter
from math import inf

import numpy as np
import oracle
import pytest
from scipy.stats import chisquare

import mmmonkey

SKEWED = "".join(random.Random(0).choices("abcd", [8, 4, 2, 1], k=3000))


def assert_follows(observed, counts):
    assert observed.keys() <= counts.keys()
    expected = [observed.total() * count / counts.total() for count in counts.values()]
    assert chisquare([observed[token] for token in counts], expected).pvalue > 1e-4


@pytest.mark.parametrize("stored", [3, 5], ids=["with the column", "without it"])
def test_draws_follow_the_corpus_frequencies(any_index_of, stored):
    documents = [SKEWED[i : i + 50] for i in range(0, len(SKEWED), 50)]
    text = mmmonkey.sample(any_index_of(*documents, order=stored), 3, 200_000, seed=1)
    assert len(text) == 200_000
    for context in oracle.ngrams([tuple(text)], 2):
        expected = oracle.following(list(map(tuple, documents)), context)
        observed = oracle.following([tuple(text)], context)
        del expected[None], observed[None]
        assert_follows(observed, expected)


@pytest.mark.parametrize("padding", [0, 3000], ids=["common", "rare"])
def test_starts_are_random_ngrams(any_form_of, padding):
    documents = [SKEWED[:40], "dd", SKEWED[40:60], *["ab"] * padding]
    starts = mmmonkey.samples(any_form_of(*documents), 3, 3, count=5000, seed=2)
    assert_follows(Counter(map(tuple, starts)), oracle.ngrams(list(map(tuple, documents)), 3))


def test_the_lessons_monkey_stops_at_its_dead_end(any_index_of):
    texts = set(mmmonkey.samples(any_index_of("ABABABABABC", order=4), count=200, seed=0))
    assert all(re.fullmatch("B?(AB)+C", text) for text in texts)
    assert max(map(len, texts)) > len("ABABABABABC")


def test_a_seed_fixes_the_text_whatever_the_stored_order(any_index_of):
    texts = [mmmonkey.sample(any_index_of(SKEWED, order=n), 4, seed=7) for n in (4, 4, 2)]
    assert len(set(texts)) == 1
    index = any_index_of(SKEWED)
    assert mmmonkey.sample(index, 4, seed=8) != texts[0]
    assert mmmonkey.sample(index) != mmmonkey.sample(index)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("ab", "abcde"),
        ("zzzbc", "zzzbcde"),
        ("?abc", "?abcde"),
        ("xb", "xbq"),
        ("bcde", "bcde"),
    ],
)
def test_a_prompt_backs_off_to_its_longest_known_ending(any_form_of, prompt, expected):
    assert mmmonkey.sample(any_form_of("abcde", "xbq"), 5, prompt=prompt, seed=0) == expected


@pytest.mark.parametrize("prompt", ["???", "?e"])
def test_a_prompt_with_no_ending_that_goes_on_starts_afresh(any_index_of, prompt):
    firsts = mmmonkey.samples(any_index_of("abcde"), 5, 1, count=100, prompt=prompt, seed=0)
    assert set(firsts) == {prompt + letter for letter in "abcde"}


def test_length_counts_the_tokens_after_the_prompt(any_index_of):
    index = any_index_of(SKEWED)
    assert [len(mmmonkey.sample(index, 3, n, seed=0)) for n in (0, 1, 5000)] == [0, 1, 5000]
    assert len(mmmonkey.sample(index, 3, 10, prompt="aab", seed=0)) == 13


def test_words_read_as_prose(any_index_of):
    text = "Well, she said (twice!): \"don't pay $5 for a well-known dogs' tale.\" Why; or?"
    index = any_index_of(text, unit="word")
    assert mmmonkey.sample(index, 3, prompt="Well") == text
    assert mmmonkey.sample(index, 3, prompt="Oh ,  Well ") == "Oh ,  " + text


def test_ids_come_as_an_array(any_index_of):
    text = mmmonkey.sample(any_index_of(np.array([7, 70_000, 3])), 2, prompt=[9, 7])
    assert text.tolist() == [9, 7, 70_000, 3]


def test_contexts_to_draft_from_may_come_one_by_one(index_of):
    drafts = mmmonkey.draft(index_of(np.array([1, 2, 3, 4])), iter([[1], [2]]), 2)
    assert [draft.tolist() for draft in drafts] == [[2, 3], [3, 4]]


def test_long_samples_stream_and_read_as_short_ones_do(index_of, monkeypatch):
    text = 'He said, "a (b)." Then: "ü" é. ' * 3
    for unit in "word", "byte":
        index = index_of(text, unit=unit)
        whole = mmmonkey.sample(index, 4, 300, seed=1)
        with monkeypatch.context() as patch:
            patch.setattr("mmmonkey.generation.monkey.BLOCK", 1)
            pieces = list(next(mmmonkey.stream(index, 4, 300, seed=1)))
        assert ("".join(pieces), len(pieces) > 200) == (whole, True)


@pytest.mark.parametrize("name", ["KneserNey", "Fallback", "Infinity"])
def test_a_model_is_sampled_by_its_distribution(any_index_of, name):
    model = getattr(mmmonkey, name)(any_index_of(SKEWED[:200], SKEWED[200:300]))
    tokens, probabilities, *_ = model.distribution(SKEWED[:14])
    drawn = mmmonkey.samples(
        model.index, length=1, count=3000, prompt=SKEWED[:14], model=model, seed=0
    )
    assert_follows(
        Counter(t[-1] for t in drawn), Counter(dict(zip(tokens, probabilities, strict=True)))
    )


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        ({"temperature": 0.5}, {"a": 64, "b": 16, "c": 4, "d": 4}),
        ({"top_k": 3}, {"a": 8, "b": 4, "c": 2}),
        ({"top_p": 0.7}, {"a": 8, "b": 4}),
        ({"top_k": 3, "top_p": 0.8}, {"a": 8, "b": 4}),
        ({"temperature": 0.5, "top_p": 0.8}, {"a": 64, "b": 16}),
    ],
)
def test_steering(any_form_of, options, weights):
    index = any_form_of("aaaabbcd", "aaaabbcd")
    assert_follows(Counter(mmmonkey.sample(index, 1, 5000, seed=0, **options)), Counter(weights))
    assert mmmonkey.sample(index, 1, 3, temperature=0) == "aaa"


def test_whole_documents_have_real_starts_and_ends(any_form_of):
    index = any_form_of("xab", "xab", "yac", "ab")
    found = Counter(mmmonkey.samples(index, 2, count=3000, whole=True, seed=0))
    assert_follows(found, Counter(xab=6, xac=2, yab=3, yac=1, ab=3, ac=1))
    assert set(mmmonkey.samples(index, inf, count=99, whole=True, seed=0)) == {"xab", "yac", "ab"}
    assert set(mmmonkey.samples(index, 2, 2, count=99, whole=True, seed=0)) == {"ab", "ac"}
    with pytest.raises(mmmonkey.SamplingError):
        mmmonkey.sample(index, 2, 1, whole=True)


@pytest.mark.parametrize(("order", "model"), [(3, None), (9, None), (inf, None), (4, "kneser-ney")])
def test_no_longer_run_is_copied_than_is_allowed(any_index_of, order, model):
    corpus = [tuple(SKEWED[:300]), tuple(SKEWED[300:500])]
    index = any_index_of(*map("".join, corpus))
    for sample in mmmonkey.stream(
        index, order, 80, count=5, model=model, max_copy=6, longest_copy=True, seed=0
    ):
        text = tuple(sample.read())
        assert sample.longest_copy == max(length for length, _ in oracle.matches(corpus, text)) <= 6
        assert len(text) == sample.length > 6


def test_an_infinite_order_copies_and_a_model_never_gives_nothing(any_index_of):
    index = any_index_of(SKEWED[:300], "xyz")
    assert mmmonkey.sample(index, inf, 999, prompt="?" + SKEWED[100:150]) == "?" + SKEWED[100:300]
    assert len(mmmonkey.sample(index, inf, prompt="xyz", seed=0)) > 3
    with pytest.raises(mmmonkey.SamplingError):
        mmmonkey.sample(any_index_of("aaa"), prompt="a", max_copy=1)
