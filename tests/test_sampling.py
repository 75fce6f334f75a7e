import random
import re
from collections import Counter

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
def test_starts_are_random_ngrams(any_index_of, padding):
    documents = [SKEWED[:40], "dd", SKEWED[40:60], *["ab"] * padding]
    starts = mmmonkey.samples(any_index_of(*documents), 3, 3, count=5000, seed=2)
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
def test_a_prompt_backs_off_to_its_longest_known_ending(any_index_of, prompt, expected):
    assert mmmonkey.sample(any_index_of("abcde", "xbq"), 5, prompt=prompt, seed=0) == expected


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
