"""Figures that others have published."""

import csv
import random

import oracle
import pytest

import mmmonkey


def test_the_lessons_table(index_of):
    rows = list(index_of("ABABABABABC", order=4).concordance())
    assert [row.count for row in rows] == [4, -1, -2, -3, 0, 4, -1, -2, -3, 0, 0]
    assert " ".join(row.text for row in rows) == "ABAB ABAB ABAB ABAB ABC BABA BABA BABA BABC BC C"


def test_the_lessons_entropy_and_homework(index_of):
    profile = mmmonkey.entropy_profile(index_of("ABABABABABC"), max_order=4)
    assert [round(row.conditional, 6) for row in profile] == [
        1.348588,
        0.360964,
        0.401071,
        0.405639,
    ]
    assert [round(row.difference, 6) for row in profile] == [1.348588, 0.012376, 0.031183, 0.013492]
    assert (profile[3].ngrams, profile[3].distinct, profile[3].singletons) == (8, 3, 1)
    assert profile[0].h0 == pytest.approx(1.5849625)


def test_lindemann_and_bowern(reference):
    with open(reference / "entropy/expected.tsv", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) == 7
    for row in rows:
        mmmonkey.build([reference / "entropy" / row["file"]], "text.mmk", verbatim=True)
        with mmmonkey.open("text.mmk") as index:
            assert index.info.tokens == int(row["tokens"])
            assert index.info.vocabulary == int(row["alphabet"])
            found = [entropy.difference for entropy in mmmonkey.entropy_profile(index, 3)]
        assert found == pytest.approx([float(row[f"difference_{n}"]) for n in "123"], abs=1e-9)


def test_shuffled_text_that_looks_orderly_is_marked(reference, index_of):
    text = (reference / "entropy/voynich_full_simplified.txt").read_text("utf-8").rstrip("\n")
    real = mmmonkey.entropy_profile(index_of(text), 6)
    mixed = "".join(random.Random(0).sample(text, len(text)))
    shuffled = mmmonkey.entropy_profile(index_of(mixed), 6)
    # The manual quotes these two. The oracle shows that they are right.
    assert oracle.entropy([text], 6)["conditional"] == pytest.approx(real[5].conditional)
    assert oracle.entropy([mixed], 6)["conditional"] == pytest.approx(shuffled[5].conditional)
    assert real[5].conditional == pytest.approx(1.54, abs=0.01)
    assert shuffled[5].conditional == pytest.approx(0.49, abs=0.01)
    # Shuffled text has the same entropy at every order, so any fall is an artefact.
    for row in shuffled:
        assert row.undersampled == (row.conditional < 0.95 * shuffled[0].conditional)
    assert not any(row.undersampled for row in real[:4])
