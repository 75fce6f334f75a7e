"""Tables of many texts, estimates, comparisons and plots."""

import html
import json
import os
from collections import Counter
from math import isnan, log, log2, nan, prod
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import oracle
import pytest
from corpora import NAMED, SPELLINGS, corpora
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon

import mmmonkey


def chao_shen(counts):
    total = sum(counts)
    coverage = 1 - min(counts.count(1), total - 1) / total
    shares = [coverage * count / total for count in counts]
    return -sum(p * log2(p) / (1 - (1 - p) ** total) for p in shares)


def correlation(pairs):
    varied = all(np.ptp(side) > 1e-9 * max(side) for side in zip(*pairs, strict=True))
    return np.corrcoef(pairs, rowvar=False)[0, 1] if varied else nan


def built(build, numbers, spelling):
    corpus = [spelling.tokens(document) for document in numbers]
    return corpus, build(*map(spelling.query, corpus), unit=spelling.unit)


@pytest.mark.parametrize("name", ["one token", "periodic", "many tiny documents", "256 symbols"])
def test_estimates_from_counts_of_counts(any_index_of, name):
    corpus, index = built(any_index_of, NAMED[name](), SPELLINGS["id"])
    for row in mmmonkey.entropy_table(index, 5, estimate=True):
        grams = oracle.ngrams(corpus, row.order)
        if not grams:
            assert isnan(row.chao_shen)
            continue
        contexts = Counter(gram[:-1] for gram in grams.elements())
        unseen = (len(grams) - len(contexts)) / (2 * grams.total() * log(2))
        assert row.miller_madow == pytest.approx(
            oracle.entropy(corpus, row.order)["conditional"] + unseen
        )
        expected = chao_shen([*grams.values()]) - chao_shen([*contexts.values()])
        assert row.chao_shen == pytest.approx(expected, abs=1e-9)


def test_estimates_of_zipf_draws(index_of):
    shares = 1 / np.arange(1, 5001)
    shares /= shares.sum()
    truth, draws = oracle.bits(shares), np.random.default_rng(0).choice(5000, 10_000, p=shares)
    [row] = mmmonkey.entropy_table(index_of(draws), 1, estimate=True)
    errors = [abs(bits - truth) for bits in (row.chao_shen, row.miller_madow, row.conditional)]
    assert errors == sorted(errors)
    assert errors[0] < 0.2
    assert row.shuffled == pytest.approx(row.conditional)


def test_estimates_of_a_markov_chain(index_of):
    steps, shares = [0, 1, 3], [0.6, 0.3, 0.1]
    chain = np.random.default_rng(0).choice(steps, 100_000, p=shares).cumsum() % 8
    rows = mmmonkey.entropy_table(index_of(chain), 9, estimate=True)
    truth = oracle.bits(shares)
    assert [row.held_out for row in rows[:4]] == pytest.approx([3, truth, truth, truth], abs=0.03)
    assert rows[8].conditional < truth - 0.15 < rows[8].chao_shen
    assert rows[8].held_out > truth
    assert rows[0].rate == pytest.approx(truth, rel=0.1)
    assert rows[1].shuffled == pytest.approx(3, abs=0.01)
    again, other = (
        mmmonkey.entropy_table(index_of(chain), 4, baseline=True, seed=s) for s in (0, 1)
    )
    assert again[3].shuffled == rows[3].shuffled != other[3].shuffled


def test_texts_and_indexes_of_equal_length(any_index_of):
    Path("a.txt").write_text("ABab\nba\n")
    index = any_index_of("xyx", "zy", "xzzzzz")
    rows = mmmonkey.entropy_table({"a": "a.txt", "b": index}, 2, equal_length=True, lowercase=True)
    for row, corpus in zip(rows[1::2], [["abab\nba"], ["xyx", "zy", "xz"]], strict=True):
        assert row.tokens == 7
        assert row.conditional == pytest.approx(oracle.entropy(corpus, 2)["conditional"])
    assert ["lower case" in row.rules for row in rows] == [True, True, False, False]
    assert rows.to_pandas()["source"].tolist() == ["a", "a", "b", "b"]
    assert "&lt;b&gt;" in mmmonkey.entropy_table({"<b>": index})._repr_html_()


def test_temporary_indexes_go_and_damaged_ones_are_not_read_as_text(run):
    Path("a.txt").write_text("text")
    Path("a.mmk").write_text("text")
    Path("temp").mkdir()
    done = run("entropy", "a.txt", "--estimate", env=os.environ | {"TMPDIR": "temp"})
    assert "Text rules: unit char, tidied to NFC" in done.stdout
    assert not os.listdir("temp")
    assert "not an mmmonkey index" in run("entropy", "a.txt", "a.mmk", status=1).stderr


def test_the_text_rules_move_hebrews_entropy(reference):
    path = reference / "entropy/hebrew_bereshit_vowelled.txt"
    found = [mmmonkey.entropy_table(path, 2, verbatim=flag)[1].difference for flag in (True, False)]
    assert found == pytest.approx([3.26, 3.42], abs=0.005)


@pytest.mark.one_in(2)
@pytest.mark.parametrize("spelling", ["char", "word"])
@given(first=corpora, second=corpora, lower=st.integers(1, 3), gap=st.integers(1, 3))
def test_comparisons(any_index_of, monkeypatch, spelling, first, second, lower, gap):
    monkeypatch.setattr("mmmonkey.index.scans.ngram_counts.CELLS", 60)
    order, spelling = lower + gap, SPELLINGS[spelling]
    (corpus, index), (other_corpus, other) = (
        built(any_index_of, [*numbers, (0, 1, 2) * 2], spelling) for numbers in (first, second)
    )
    grams, shorter = oracle.ngrams(corpus, order), oracle.ngrams(corpus, lower)
    contexts = Counter(gram[:-1] for gram in shorter.elements())
    predicted = {
        gram: grams.total()
        * shorter[gram[:lower]]
        / shorter.total()
        * prod(
            shorter[gram[i : i + lower]] / contexts[gram[i : i + lower - 1]]
            for i in range(1, gap + 1)
        )
        for gram in grams
    }
    divergence = sum(n * log2(n / predicted[gram]) for gram, n in grams.items()) / grams.total()
    expected = correlation([(grams[gram], predicted[gram]) for gram in grams]), divergence
    [row] = mmmonkey.compare_orders(index, [lower, order])
    assert (row.correlation, row.divergence) == pytest.approx(expected, abs=1e-7, nan_ok=True)

    others = oracle.ngrams(other_corpus, order)
    pairs = {spelling.text(gram): (grams[gram], others[gram]) for gram in grams | others}
    [row] = mmmonkey.compare([index, other], order, top=9999)
    sides = np.array([*pairs.values()]).T
    expected = correlation([*pairs.values()]), jensenshannon(*sides, base=2) ** 2
    assert (row.correlation, row.divergence) == pytest.approx(expected, abs=1e-7, nan_ok=True)
    assert all(pairs[gram.text] == (gram.first, gram.second) for gram in row.telling)
    assert sum(gram.bits for gram in row.telling) == pytest.approx(row.divergence, abs=1e-9)
    assert mmmonkey.compare([index, other], order, top=2)[0].telling == row.telling[:2]


def test_curriers_languages(run, reference):
    a, b = (reference / f"entropy/voynich_{name}_simplified.txt" for name in "ab")
    row = json.loads(run("compare", a, b, "-n", 2, "--json").stdout)
    assert (row["telling"][0]["text"], row["telling"][0]["favours"]) == ("ed", str(b))


@pytest.mark.parametrize(
    "words", ["entropy", "entropy --figure h2-h1", "compare", "compare --orders 1,2,3"]
)
def test_plots_hold_names_as_text(run, words):
    names = ["$\\bad$ <a>", "_b"]
    for name, text in zip(names, ["abracadabra" * 9, "mississippi"], strict=True):
        Path(f"{name}.txt").write_text(text)
    run(*words.split(), *(f"{name}.txt" for name in names), "--plot", "a.svg")
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    labels = {node.text.strip() for node in ElementTree.parse("a.svg", parser).iter() if node.text}
    assert set(names) <= set(map(html.unescape, labels))


def test_plot_formats(index_of):
    table = mmmonkey.entropy_table(index_of("abracadabra"))
    for name, magic in ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"):
        mmmonkey.plot(table, name)
        assert Path(name).read_bytes().startswith(magic)
    with pytest.raises(mmmonkey.UsageError, match="ends in"):
        mmmonkey.plot(table, "a.txt")


def test_a_table_that_cannot_be_drawn_is_refused(index_of):
    indexes = [index_of("abracadabra"), index_of("banana")]
    table = mmmonkey.entropy_table(indexes, 2)
    with pytest.raises(mmmonkey.UsageError, match="of each text"):
        mmmonkey.plot(table[:3], figure="h2-h1")
    with pytest.raises(mmmonkey.WrongTypeError):
        mmmonkey.plot([*table, *mmmonkey.compare(indexes)])


@pytest.mark.parametrize("options", [{"order": 3}, {"compact": True}])
def test_a_keyword_that_only_a_build_has_is_refused(options):
    Path("a.txt").write_text("text")
    with pytest.raises(mmmonkey.WrongTypeError, match="no option"):
        mmmonkey.entropy_table("a.txt", **options)


def test_a_copied_passage_does_not_sink_the_rate(index_of):
    text = "".join(np.random.default_rng(0).choice(list("abcd"), 40_000))
    [row] = mmmonkey.entropy_table(index_of(text + text[:6000]), 1, estimate=True)
    assert row.rate == pytest.approx(2, abs=0.1)


def test_a_note_in_a_collections_folder_is_not_the_corpus():
    Path("shelf").mkdir()
    Path("shelf/notes.txt").write_text("some notes")
    mmmonkey.build_from(["abc"], "shelf/a.mmk")
    assert mmmonkey.entropy_table("shelf", 1)[0].tokens == 3


def test_indexes_refuse_only_the_keywords_that_are_text_rules(index_of):
    index = index_of("abracadabra")
    table = mmmonkey.entropy_table(index, 2, memory="1G", progress=True)
    assert table == mmmonkey.entropy_table(index, 2)
    with pytest.raises(mmmonkey.UsageError, match="so unit= does not apply"):
        mmmonkey.entropy_table(index, 2, memory="1G", unit="word")
