import json
import pickle
import random
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from math import log, log2
from pathlib import Path

import numpy as np
import pytest
from grammar import PATTERN as EXERCISE
from grammar import Grammar
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import v_measure_score
from sklearn.metrics.cluster import contingency_matrix

import mmmonkey
from mmmonkey.structure.bags._exchange import Exchange
from mmmonkey.structure.bags.token_pairs import Pairs

GRAMMAR = {
    "ARTICLE": ["the", "a", "some"],
    "ADJECTIVE": ["big", "small", "red", "old", "sad", "wet", "shy"],
    "NOUN": ["cat", "dog", "hen", "boy", "girl", "ball", "tree", "fox"],
    "VERB": ["sees", "likes", "finds", "bites", "hits", "wants"],
    "STOP": ["."],
}
PATTERN = ["ARTICLE", "ADJECTIVE", "NOUN", "VERB", "ARTICLE", "NOUN", "STOP"]
BAG_OF = {word: bag for bag, words in GRAMMAR.items() for word in words}
documents = st.lists(st.text("abcd", min_size=1, max_size=20), min_size=1, max_size=5)


def sentences(count, seed=0):
    rng = random.Random(seed)
    return [
        " ".join(rng.choices(GRAMMAR[b], range(2, len(GRAMMAR[b]) + 2))[0] for b in PATTERN)
        for _ in range(count)
    ]


def upwritten(text, bag_of=BAG_OF):
    return " ".join(bag_of.get(word, word) for word in text.split())


@pytest.mark.parametrize("method", ["exchange", "sequents"])
@pytest.mark.parametrize("count", [None, 5])
def test_the_grammar_is_recovered(any_index_of, method, count):
    index = any_index_of(*sentences(1500), unit="word")
    found = mmmonkey.bags(index, count, method=method)
    assert {frozenset(bag.words) for bag in found} == set(map(frozenset, GRAMMAR.values()))
    assert [bag.tokens for bag in found] == [3000, 3000, 1500, 1500, 1500]


@pytest.mark.parametrize("skew", [0, 1, 1.5])
def test_planted_grammars_are_recovered_exactly(index_of, skew):
    others = ["NAME VERB ARTICLE NOUN WHERE ARTICLE NOUN STOP", "ARTICLE NOUN ACTS HOW STOP"]
    for seed, patterns in enumerate([[EXERCISE], [EXERCISE, *others]]):
        grammar = Grammar(patterns, skew=skew, seed=seed)
        found = mmmonkey.bags(index_of(*grammar.sentences(5000), unit="word"))
        assert sorted(sorted(bag.words) for bag in found) == sorted(
            map(sorted, grammar.bags.values())
        )


def test_the_worked_exercises():
    Path("primer.txt").write_text(" ".join(sentences(200)))
    script = Path(__file__).parents[2] / "tools/exercises.py"
    command = [sys.executable, script, "primer.txt", "--plot", "a.png", "--trials", "1"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert "finds 5 bags" in printed.partition("# Exercise 3")[2]
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_words_in_no_order_make_one_bag(index_of):
    assert len(mmmonkey.bags(index_of("".join(random.Random(0).choices("abcdefgh", k=5000))))) == 1


@given(documents)
def test_pairs(any_index_of, texts):
    reader = any_index_of(*texts).reader
    firsts, seconds, counts, size = Pairs.of(reader)
    names = ["|", *reader.codec.spell(np.arange(1, size))]
    found = {(names[a], names[b]): n for a, b, n in zip(firsts, seconds, counts, strict=True)}
    assert found == Counter(pairwise("|".join(["", *texts, ""])))


@given(st.integers(0, 999))
def test_an_exchange_is_the_best_move(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(9, size=(7, 7)) * rng.choice([0, 1, 20_000], (7, 7))
    bags = np.array([0, *rng.integers(1, 4, 6)], np.uint32)

    def table(bags):
        return np.eye(4, dtype=np.int64)[bags].T @ counts @ np.eye(4, dtype=np.int64)[bags]

    def likelihood(bags):
        pairs = table(bags)
        sums = [
            sum(n * log(n) for n in side.flat if n) for side in (pairs, *map(pairs.sum, (0, 1)))
        ]
        return sums[0] - sums[1] - sums[2]

    sides = [
        (np.arange(8) * 7, np.tile(np.arange(7, dtype="u4"), 7), c.ravel())
        for c in (counts, counts.T)
    ]
    exchange = Exchange(*sides, table(bags), bags, 0)
    for word in range(1, 7):
        before = likelihood(bags)
        best = max(likelihood(np.where(np.arange(7) == word, bag, bags)) for bag in (1, 2, 3))
        assert exchange.sweep(np.array([word]), 0) == pytest.approx(best - before, abs=1e-6)
        assert likelihood(bags) == pytest.approx(best)


@given(documents, st.sampled_from(["exchange", "sequents"]), st.sampled_from([None, 1, 3, 9]))
def test_tiny_corpora(index_of, texts, method, count):
    index = index_of(*texts)
    found = mmmonkey.bags(index, count, method=method, seed=3)
    words = [word for bag in found for word in bag.words]
    assert len(set(words)) == len(words) and len(found) <= (count or 4)
    assert method == "sequents" or set(words) == set("".join(texts))
    assert found == mmmonkey.bags(index, count, method=method, seed=3, threads=1)


def test_upwrite(any_index_of):
    texts, bags = sentences(40), {"NOUN": GRAMMAR["NOUN"], "VERB": "SEES likes"}
    bag_of = dict.fromkeys(GRAMMAR["NOUN"], "NOUN") | {"sees": "VERB", "likes": "VERB"}
    index = any_index_of(*texts, unit="word", lowercase=True)
    mmmonkey.upwrite(index, bags, "up.mmk")
    up = mmmonkey.open("up.mmk")
    assert [up.document(i).text for i in range(40)] == [upwritten(text, bag_of) for text in texts]
    assert list(map(up.origin, range(40))) == list(map(index.origin, range(40)))
    with pytest.raises(mmmonkey.UsageError, match="part of the corpus"):
        mmmonkey.upwrite(index, bags, index.reader.paths[0])


def test_downwrite_goes_by_frequency(index_of):
    index = index_of("a a a b c", unit="word")
    words = Counter(mmmonkey.downwrite(index, {"X": "a b"}, "X c " * 2000, seed=0).split())
    assert words["c"] == 2000 and words["a"] + words["b"] == 2000
    assert words["a"] == pytest.approx(1500, abs=4 * (2000 * 3 / 16) ** 0.5)


def test_the_model_is_a_model_of_bags_times_a_draw(any_index_of, index_of):
    texts, held = sentences(30), [*sentences(5, seed=1), "the wolf sees"]
    index = any_index_of(*texts, unit="word")
    model = pickle.loads(pickle.dumps(mmmonkey.BagModel(index, GRAMMAR, 3)))
    stream = mmmonkey.KneserNey(index_of(*map(upwritten, texts), unit="word"), 3)
    counts, sizes = Counter(" ".join(texts).split()), Counter(upwritten(" ".join(texts)).split())
    draws = 0
    for text in held:
        shares = [counts[w] / sizes[BAG_OF[w]] if counts[w] else 1 for w in text.split()]
        expected = stream.score_tokens(
            upwritten(text, {w: BAG_OF[w] for w in counts})
        ).probabilities
        assert model.score_tokens(text).probabilities == pytest.approx(expected * [*shares, 1])
        draws -= sum(map(log2, shares))
        _, chances, end, unknown = model.distribution(text)
        assert chances.sum() + end + unknown == pytest.approx(1)

    row, score = mmmonkey.compression(index, held, bags=GRAMMAR)[2], model.score(held)
    assert (row.order, row.events, row.unknown) == (3, score.events - score.unknown, score.unknown)
    assert row.downwrite == pytest.approx(draws / row.events)
    assert 2**row.total == pytest.approx(score.perplexity_known)
    assert 2**row.word_model == pytest.approx(
        mmmonkey.KneserNey(index, 3).score(held).perplexity_known
    )


@pytest.mark.parametrize("bags", [None, GRAMMAR])
def test_bags_reach_the_grammars_entropy(index_of, bags):
    shares = [np.arange(2, len(GRAMMAR[bag]) + 2) for bag in PATTERN]
    truth = sum(-(s / s.sum()) @ np.log2(s / s.sum()) for s in shares) / (len(PATTERN) + 1)
    row = mmmonkey.compression(index_of(*sentences(2000), unit="word"), bags=bags)[2]
    assert row.total == pytest.approx(truth, abs=0.03)
    assert row.bag_stream < 0.01 < row.saving


def test_the_commands(run):
    Path("a.txt").write_text("\n".join(texts := sentences(300)))
    run("build", "a.txt", "a.mmk", "--unit", "word", "--documents", "line")
    rows = list(
        map(json.loads, run("bags", "a.mmk", "--save", "bags.txt", "--json").stdout.splitlines())
    )
    assert [(row["bag"], row["words"]) for row in rows] == [
        b[:2] for b in mmmonkey.read_bags("bags.txt")
    ]
    bag_of = {word: row["bag"] for row in rows for word in row["words"]}
    pattern = upwritten(texts[0], bag_of)
    run("upwrite", "a.mmk", "bags.txt", "up.mmk")
    assert json.loads(run("count", "up.mmk", pattern, "--json").stdout)["count"] == 300
    written = run(
        "sample", "a.mmk", "--bags", "bags.txt", "--whole", "--count", 9, "--seed", 0
    ).stdout
    written += run("downwrite", "a.mmk", "bags.txt", pattern).stdout
    lines = written.replace(".", " .").splitlines()
    assert {upwritten(line, bag_of) for line in lines} == {pattern} and set(lines) - set(texts)
    score = json.loads(run("score", "a.mmk", "a.txt", "--model", "bags", "--json").stdout)
    assert score["events"] == 2400
    assert "left alone" in run("bags", "a.mmk", "--save", "a.txt", status=1).stderr


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# names\r\n\r\n NAME : Dick  Zoe\u0308\r\nPET:cat",
        "NAME: Dick, Zoë  # not the cat\nPET: cat\n",
        "NAME: dick\nPET: cat\nNAME:\tZoë Nobody\n",
    ],
)
def test_bags_as_people_type_them(index_of, text):
    Path("bags.txt").write_bytes(text.encode())
    mmmonkey.upwrite(index_of("Dick, Zoë: cat!", unit="word", lowercase=True), "bags.txt", "up.mmk")
    assert mmmonkey.open("up.mmk").document(0).text == "NAME , NAME : PET !"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dick Dora", "line 1"),
        ("A: Dick\nB: Dick", "two bags"),
        ("A: Dick,Dora", "not one word"),
        ("Dora: Dick", "rename"),
        ("A: Jane", "none of the words"),
        ("# none", "no bags"),
    ],
)
def test_mistakes_in_bags(index_of, text, cause):
    Path("bags.txt").write_text(text)
    with pytest.raises(mmmonkey.InputError, match=cause):
        mmmonkey.BagModel(index_of("Dick Dora", unit="word"), "bags.txt")


@pytest.mark.parametrize("unit", ["char", "whitespace", "byte"])
def test_any_token_can_be_saved(index_of, unit):
    index = index_of("a, a, a, b, b, # # : : \n\x85\u2028 z", unit=unit)
    mmmonkey.save_bags(found := mmmonkey.bags(index, 1), "bags.txt")
    assert mmmonkey.read_bags("bags.txt")[0].words == found[0].words
    assert mmmonkey.upwrite(index, "bags.txt", "up.mmk").vocabulary == 1
    mmmonkey.save_bags({"A": ["a,", "b,", "z"]}, "bags.txt")
    assert mmmonkey.read_bags("bags.txt")[0].words == ["a,", "b,", "z"]


@pytest.mark.parametrize("bags", [{"A": "a \ud800"}, {"\ud800": "a"}], ids=["word", "name"])
def test_bags_that_are_not_text_are_refused(bags):
    with pytest.raises(mmmonkey.InputError, match="surrogate"):
        mmmonkey.save_bags(bags, "bags.txt")


def test_saving_spares_an_edited_file():
    for _ in range(2):
        mmmonkey.save_bags({"B1": "a b"}, "bags.txt")
    Path("bags.txt").write_text(edited := Path("bags.txt").read_text().replace("B1", "NN"))
    with pytest.raises(mmmonkey.ForeignFileError):
        mmmonkey.save_bags({"B1": "a b"}, "bags.txt")
    assert Path("bags.txt").read_text() == edited


def test_downwrite_leaves_words_as_they_are(index_of):
    index = index_of("The cat saw the cat.", unit="word", lowercase=True)
    assert mmmonkey.downwrite(index, {"PET": "cat"}, "The PET saw cat .") == "the cat saw cat."


def test_brown(reference):
    mmmonkey.build(reference / "brown/words.txt", "a.mmk", unit="whitespace", documents="line")
    found = mmmonkey.bags(mmmonkey.open("a.mmk"), 50)
    bag_of = {word: number for number, bag in enumerate(found) for word in bag.words}
    words, tags = (
        (reference / f"brown/{name}.txt").read_text().split() for name in ("words", "tags")
    )
    tags, bags = np.unique(tags, return_inverse=True)[1], list(map(bag_of.get, words))
    assert contingency_matrix(tags, bags).max(axis=0).sum() / len(tags) >= 0.84
    assert v_measure_score(tags, bags) >= 0.59
