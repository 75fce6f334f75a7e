"""The measures of collocates and of keyness, against NLTK's."""

import random
from collections import Counter
from math import log2

import pytest
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures

import mmmonkey

DICE = random.Random(0)
PHRASES = ["strong tea", "strong wind", "tea", "the", "the", "of the", "a cup of tea", "and so"]
WORDS = ["start", "here", "now", *" ".join(DICE.choices(PHRASES, k=400)).split(), "the", "end", "."]
NLTK = {
    "log-likelihood": BigramAssocMeasures.likelihood_ratio,
    "MI": BigramAssocMeasures.pmi,
    "t_score": BigramAssocMeasures.student_t,
}


@pytest.mark.parametrize("measure", [*NLTK, "logDice"])
def test_collocates(any_form_of, measure):
    pairs = BigramCollocationFinder.from_words(WORDS, window_size=4).ngram_fd
    often, size = Counter(WORDS), len(WORDS)
    index = any_form_of(" ".join(WORDS), unit="word")
    rows = mmmonkey.collocates(index, "strong", 3, measure=measure, min_count=2)
    near = {word: pairs["strong", word] + pairs[word, "strong"] for word in often}
    assert {row[:3] for row in rows} == {(w, n, often[w]) for w, n in near.items() if n > 1}
    for token, count, frequency, score in rows:
        if measure == "logDice":
            expected = 14 + log2(
                BigramAssocMeasures.dice(count, (often["strong"], frequency), size)
            )
        else:
            expected = NLTK[measure](count, (6 * often["strong"], 6 * frequency), 6 * size)
        if measure == "log-likelihood" and count * size < 6 * often["strong"] * frequency:
            expected = -expected
        assert score == pytest.approx(expected), token
    assert [row.score for row in rows] == sorted((row.score for row in rows), reverse=True)
    assert mmmonkey.collocates(index, "coffee", measure=measure) == []


@pytest.mark.parametrize("order", [1, 2])
def test_keyness(index_of, order):
    texts = WORDS, " ".join(DICE.choices(["strong coffee", "the", "tea", "so"], k=300)).split()
    one, other = (
        Counter(" ".join(text[i : i + order]) for i in range(len(text) - order + 1))
        for text in texts
    )
    total = one.total() + other.total()
    scores = {
        gram: NLTK["log-likelihood"](one[gram], (one[gram] + other[gram], one.total()), total)
        for gram in one | other
    }
    indexes = [index_of(" ".join(text), unit="word") for text in texts]
    rows = mmmonkey.keyness(*indexes, order, top=3)
    for side, (own, theirs) in enumerate([(one, other), (other, one)]):
        marking = [g for g in scores if own[g] / own.total() > theirs[g] / theirs.total()]
        expected = sorted((scores[gram] for gram in marking), reverse=True)[:3]
        found = [row for row in rows if row.favours == indexes[side].reader.name]
        assert [row.keyness for row in found] == pytest.approx(expected)
    for text, first, second, _, keyness, ratio in rows:
        assert (first, second, keyness) == (one[text], other[text], pytest.approx(scores[text]))
        assert 2**ratio == pytest.approx(
            (first or 0.5) / one.total() / (second or 0.5) * other.total()
        )
