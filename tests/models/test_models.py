"""The language models against their definitions, published figures and KenLM's reader."""

import os
import pickle
import random
from math import log2
from pathlib import Path

import model_oracle
import numpy as np
import pytest
from corpora import NAMED, SPELLINGS, corpora, queries_for
from hypothesis import given
from hypothesis import strategies as st
from model_oracle import END, START, UNKNOWN

import mmmonkey


def as_dict(distribution, spelling):
    tokens, probabilities, end, unknown = distribution
    tokens = tokens.tolist() if spelling.unit in ("id", "byte") else tokens
    return dict(zip(tokens, probabilities, strict=True)) | {END: end, UNKNOWN: unknown}


def check_models(build, numbers, spelling, order, seed):
    rng, corpus = random.Random(seed), [spelling.tokens(document) for document in numbers]
    index = build(*map(spelling.query, corpus), unit=spelling.unit)
    texts = [*queries_for(corpus, spelling, rng, 2), rng.choice(corpus)[: order + 2]]
    for name in "KneserNey", "Fallback":
        model, slow = (
            getattr(mmmonkey, name)(index, order),
            getattr(model_oracle, name)(corpus, order),
        )
        for text in texts:
            for start in False, True:
                found = as_dict(model.distribution(spelling.query(text), start=start), spelling)
                assert found == pytest.approx(slow.distribution((START,) * start + text), rel=1e-9)
                assert sum(found.values()) == pytest.approx(1, abs=1e-12)
            steps = [slow.distribution((START, *text[:i])) for i in range(min(len(text), 8) + 1)]
            expected = [p.get(t, p[UNKNOWN]) for p, t in zip(steps, (*text[:8], END), strict=True)]
            scores = model.score_tokens(spelling.query(text[:8]))
            assert scores.probabilities.tolist() == pytest.approx(expected, rel=1e-9)
            assert scores.unknown.tolist() == [t not in steps[0] for t in (*text[:8], END)]

    plain, smoothed = mmmonkey.Infinity(index, smoothed=False), mmmonkey.Infinity(index)
    for text in (), *texts:
        length, seen = model_oracle.longest_context(corpus, text[:40])
        query = spelling.query(text[:40])
        expected = {END: 0, UNKNOWN: 0} | {token: n / seen.total() for token, n in seen.items()}
        assert as_dict(plain.distribution(query), spelling) == pytest.approx(expected)
        assert plain.context_length(query) == smoothed.context_length(query) == length
        found = as_dict(smoothed.distribution(query), spelling)
        assert sum(found.values()) == pytest.approx(1, abs=1e-12)
        assert min(found.values()) > 0
        for token in seen:
            asked = None if token is END else spelling.query((token,))
            assert smoothed.probability(query, asked) == pytest.approx(found[token])


@pytest.mark.one_in(3)
@pytest.mark.parametrize("spelling", ["char", "word", "byte", "id"])
@given(numbers=corpora, order=st.integers(1, 6), seed=st.integers(0, 999))
def test_random_corpora(any_index_of, spelling, numbers, order, seed):
    check_models(any_index_of, numbers, SPELLINGS[spelling], order, seed)


@pytest.mark.parametrize(
    ("name", "order"),
    [
        ("one token", 5),
        ("runs that end", 140),
        ("many tiny documents", 3),
        ("many tiny documents", 9),
        ("several levels of keys", 5),
        ("more than 255 symbols", 3),
    ],
)
def test_named_corpora(any_index_of, monkeypatch, name, order):
    monkeypatch.setattr("mmmonkey.models.frequent_contexts.SMALLEST_TASK", 300)
    check_models(any_index_of, NAMED[name](), SPELLINGS["id"], order, order)


@pytest.mark.parametrize("order", [2, 3])
def test_contexts_so_frequent_that_the_symbols_before_them_are_searched_for(any_index_of, order):
    rng = random.Random(order)
    common = [(1, 2, 1, 2, 1, 2)[start:] for start in rng.choices([0, 1], k=4500)]
    rare = [tuple(rng.choices(range(1, 9), k=6)) for _ in range(20)]
    check_models(any_index_of, common + rare, SPELLINGS["id"], order, order)


@pytest.mark.one_in(2)
@pytest.mark.parametrize("at_once", [0, 512])
@pytest.mark.parametrize("order", [1, 2, 5, 9])
@pytest.mark.parametrize("name", ["KneserNey", "Fallback"])
def test_scores_do_not_depend_on_where_the_steps_are_cut(
    any_index_of, monkeypatch, name, order, at_once
):
    monkeypatch.setattr("mmmonkey.models._batched_steps.AT_ONCE", at_once)
    monkeypatch.setattr("mmmonkey.text.units.safe_cuts.PIECE", 100)
    rng = random.Random(order)

    def documents(count, letters):
        """Skewed, so that nodes of every length are heavy, light and missing."""
        weights = [3.0**-place for place in range(len(letters))]
        sizes = rng.choices([1, 2, 7, 250], k=count)
        return [tuple(rng.choices(letters, weights, k=size)) for size in sizes]

    corpus = documents(80, "dbfcga")
    texts = [*documents(12, "dbefca"), *corpus[:4]]
    model = getattr(mmmonkey, name)(any_index_of(*map("".join, corpus)), order)
    slow = getattr(model_oracle, name)(corpus, order)
    for text, score in zip(texts, model.score_each(map("".join, texts)), strict=True):
        steps = [slow.distribution((START, *text[:i])) for i in range(len(text) + 1)]
        expected = [p.get(t, p[UNKNOWN]) for p, t in zip(steps, (*text, END), strict=True)]
        assert model.score_tokens("".join(text)).probabilities == pytest.approx(expected, rel=1e-9)
        assert score[:2] == (len(expected), text.count("e"))
        assert score.bits_per_token == pytest.approx(-np.log2(expected).mean(), rel=1e-9)


def test_the_fallback_model_reserves_one_in_n(index_of):
    model = mmmonkey.Fallback(index_of("ab", "ab", "ac", "ad"), 2)
    assert [model.probability("a", token) for token in "bcd"] == pytest.approx(
        [1 / 3, 1 / 6, 1 / 6]
    )
    assert model.probability("b", None) == 1 / 2


def test_scores_add_up(index_of):
    model = mmmonkey.KneserNey(index_of("a b a", "b c", unit="word"), 2)
    texts = ["a b", "", "c zebra"]
    bits = np.concatenate([model.score_tokens(text).surprisal for text in texts[::2]])
    score = model.score(texts)
    assert score[:2] == (6, 1)
    assert score[2:5] == pytest.approx(
        (bits.mean(), 2 ** bits.mean(), 2 ** np.delete(bits, 4).mean())
    )
    assert score.corpus_entropy == mmmonkey.entropy(model.index, 2).conditional
    assert [row.events for row in model.score_each(texts)] == [3, 0, 3]
    assert model.score_tokens("a b zebra")[::3] == (
        ["a", "b", "zebra", None],
        pytest.approx([0, 1, 0, 0]),
    )
    assert pickle.loads(pickle.dumps(model)).score(texts) == score


def test_the_treebank(reference):
    folder = reference / "ptb"
    mmmonkey.build(folder / "train.txt", "a.mmk", unit="whitespace", documents="line")
    index = mmmonkey.open("a.mmk")
    test, valid = ((folder / f"{name}.txt").read_text().splitlines() for name in ("test", "valid"))
    five = mmmonkey.KneserNey(index, 5)
    assert five.score(test)[:2] == (82_430, 0)
    found = [five.score(test), mmmonkey.KneserNey(index, 3).score(test), five.score(valid)]
    assert [s.perplexity for s in found] == pytest.approx([141.186, 148.281, 148.008], abs=0.01)
    assert mmmonkey.Infinity(index).score(test).perplexity < 141.186


def read_arpa(path):
    """Scores as a decoder does: the longest n-gram, and the weights of the contexts passed over."""
    head, *sections = Path(path).read_text("utf-8").split("\n\n")
    grams = {}
    for stated, section in zip(head.split("\n")[1:], sections, strict=False):
        lines = [line.split("\t") for line in section.split("\n")[1:]]
        assert len(lines) == int(stated.partition("=")[2])
        grams |= {tuple(f[1].split(" ")): (float(f[0]), float([*f, 0][2])) for f in lines}

    def log10(gram):
        return (
            grams[gram][0] if gram in grams else grams.get(gram[:-1], (0, 0))[1] + log10(gram[1:])
        )

    return lambda words: [log10(("<s>", *words, "</s>")[: i + 2]) for i in range(len(words) + 1)]


TRICKY = ["a \\<unk> b <s> \\<s> a", "</s> a b\ta <UNK> b", "a b a b é", "b"] * 2 + ["a " * 50]


@pytest.mark.parametrize("order", [1, 2, 4])
@pytest.mark.parametrize("unit", ["whitespace", "char", "byte"])
def test_an_arpa_file_gives_our_scores(any_index_of, unit, order):
    import kenlm

    index = any_index_of(*TRICKY, unit=unit)
    mmmonkey.export(index, "a.arpa", order)
    mmmonkey.export(index, "a.arpa.gz", order)
    model, ours, theirs = (
        mmmonkey.KneserNey(index, order),
        read_arpa("a.arpa"),
        kenlm.Model("a.arpa"),
    )
    for text in *TRICKY, "b <s> new <unk> a b a":
        words, expected = mmmonkey.arpa_words(index, text), model.score_tokens(text).surprisal
        scores = [score for score, _, _ in theirs.full_scores(" ".join(words))]
        for found in ours(words), scores:
            assert np.array(found) * -log2(10) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("step", "threads"), [(1, 3), (50, 1)])
def test_an_arpa_file_does_not_depend_on_how_the_work_is_cut(
    any_index_of, monkeypatch, step, threads
):
    index = any_index_of(*TRICKY, unit="char")
    mmmonkey.export(index, "whole.arpa", 4)
    monkeypatch.setattr("mmmonkey.models.arpa.STEP", step)
    monkeypatch.setattr("mmmonkey.models._batched_steps.AT_ONCE", 0)
    mmmonkey.export(index, "cut.arpa", 4, threads=threads)
    assert Path("cut.arpa").read_bytes() == Path("whole.arpa").read_bytes()


@pytest.mark.parametrize("order", [1, 3])
def test_a_corpus_s_own_unknown_word_is_the_models(any_index_of, order):
    import kenlm

    index = any_index_of("a <unk> b", "a <unk> c <unk> <unk>", "b a <unk>", unit="whitespace")
    mmmonkey.export(index, "a.arpa", order)
    theirs, words = kenlm.Model("a.arpa"), ["a", "b", "c", "<unk>"]
    for context in "", "a", "a <unk>", "c b":
        own = mmmonkey.KneserNey(index, order).distribution(context, start=True)
        expected = dict(zip(own.tokens, own.probabilities, strict=True))
        expected["<unk>"] += own.unknown
        scores = [list(theirs.full_scores(f"{context} {word}"))[-2][0] for word in [*words, "new"]]
        assert 10 ** np.array(scores) == pytest.approx(
            [expected[w] for w in [*words, "<unk>"]], 1e-5
        )


def test_export_does_not_replace_other_files(index_of):
    Path("a.txt").write_text("precious")
    with pytest.raises(mmmonkey.ForeignFileError):
        mmmonkey.export(index_of("abc"), "a.txt")
    assert Path("a.txt").read_text() == "precious"


def test_a_side_file_is_used_only_if_it_is_current_and_intact(monkeypatch, index_of):
    def perplexity():
        return mmmonkey.KneserNey(mmmonkey.open("a.mmk"), 2).score(["abc"]).perplexity

    expected = mmmonkey.KneserNey(index_of("abcab" * 40), 2).score(["abc"]).perplexity
    monkeypatch.setattr("mmmonkey.index.readers.side_cache.WORTH_KEEPING", 0)
    mmmonkey.build_from(["cbb" * 50], "a.mmk")
    assert perplexity() != expected
    mmmonkey.build_from(["abcab" * 40], "a.mmk")
    assert perplexity() == expected

    side = Path("a.mmk.kneser-ney-2.stats")
    good, made = side.read_bytes(), side.stat()
    assert perplexity() == expected
    assert os.path.samestat(made, side.stat())
    for place in range(0, len(good), 29):
        side.write_bytes(good[:place] + bytes([good[place] ^ 1]) + good[place + 1 :])
        assert perplexity() == expected
    side.write_bytes(good)
    with pytest.raises(mmmonkey.ForeignFileError, match="statistics"):
        mmmonkey.open(side)
