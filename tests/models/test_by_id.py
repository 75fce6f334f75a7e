"""`logprobs` and `score_ids`, against the models' definitions."""

import model_oracle
import numpy as np
import pytest
from model_oracle import END, START, UNKNOWN

import mmmonkey

DICE = np.random.default_rng(0)
CORPUS = [tuple((DICE.zipf(1.5, size) % 12 * 3).tolist()) for size in (400, 3, 150, 1, 90)]
ROWS = np.array([CORPUS[0][9:15], CORPUS[2][:6], (3, 3, 1, 3, 6, 99), (6, 3, 3, 3, 3, 3)] * 9)


def by_id(distribution, size, end):
    lacking = [id for id in range(size) if id not in distribution and id != end]
    row = np.array([distribution.get(id, 0.0) for id in range(size)])
    row[lacking] = distribution[UNKNOWN] / max(len(lacking), 1)
    if end is not None:
        row[end] += distribution[END]
    return row / row.sum()


@pytest.mark.parametrize("name", ["KneserNey", "Fallback"])
@pytest.mark.parametrize("start", [False, True])
def test_they_follow_the_definition(any_index_of, monkeypatch, name, start):
    monkeypatch.setattr("mmmonkey.models._next_tables.MOST_KEPT", 600)
    model = getattr(mmmonkey, name)(any_index_of(*map(np.array, CORPUS)), 4, threads=2)
    slow = getattr(model_oracle, name)(CORPUS, 4)
    contexts = [row[:length] for row in ROWS.tolist() for length in range(6)]
    expected = [slow.distribution((START,) * start + tuple(context)) for context in contexts]
    for size, end in (50, 49), (50, None), (34, 3):
        found = model.logprobs(contexts, size, end, start=start)
        assert found.dtype == np.float32
        assert np.exp(found) == pytest.approx(
            np.array([by_id(p, size, end) for p in expected]), 1e-5
        )
    each = [p.get(id, p[UNKNOWN]) for p, id in zip(expected, ROWS.ravel().tolist(), strict=True)]
    assert np.exp(model.score_ids(ROWS, start=start)) == pytest.approx(
        np.reshape(each, (-1, 6)), 1e-5
    )


@pytest.mark.parametrize(
    "make",
    [
        mmmonkey.Infinity,
        lambda index: mmmonkey.Infinity(index, smoothed=False),
        lambda index: mmmonkey.BagModel(index, mmmonkey.bags(index, 3), 2),
    ],
)
def test_they_agree_with_each_models_probability(any_index_of, make):
    model = make(any_index_of(*map(np.array, CORPUS)))
    rows = np.array([CORPUS[0][5:35], (*CORPUS[2][-29:], 3)])
    expected = [[model.probability(row[:i], row[i]) for i in range(30)] for row in rows]
    assert np.exp(model.score_ids(rows)) == pytest.approx(np.array(expected), 1e-5)
    for row, each in zip(rows, expected, strict=True):
        found = np.exp(model.logprobs([row[:i] for i in range(30)], 40, 39))
        assert found[range(30), row] == pytest.approx(each, 1e-5)
        assert found.sum(axis=1) == pytest.approx(1, 1e-5)
        assert np.exp(model.logprobs([row[:29]])).sum() == pytest.approx(1, 1e-5)


def test_a_corpus_with_every_id_leaves_nothing_for_the_unknown(index_of):
    corpus = [(0, 1, 2, 1, 0, 0)]
    found = mmmonkey.KneserNey(index_of(np.array(corpus[0])), 2).logprobs([[1]])
    expected = by_id(model_oracle.KneserNey(corpus, 2).distribution((1,)), 3, None)
    assert np.exp(found[0]) == pytest.approx(expected, 1e-5)


def test_what_does_not_fit_is_named(index_of):
    model = mmmonkey.KneserNey(index_of(np.array([1, 70, 3])))
    for call, message in [
        (lambda: model.logprobs([[1]], 70), "too small .* has the id 70"),
        (lambda: model.logprobs([[1]], 71, 71), "no id 71"),
        (lambda: model.logprobs([[1]], 71.0), "whole number"),
        (lambda: model.score_ids([1, 3]), "2-D array"),
        (lambda: model.score_ids([[1, 3], [1]]), "ids in an array"),
        (lambda: model.score_ids([["a"]]), "whole numbers"),
        (lambda: mmmonkey.KneserNey(index_of("a b", unit="word")).logprobs(["a"]), "have no ids"),
    ]:
        with pytest.raises(mmmonkey.UsageError, match=message):
            call()
    assert model.score_ids(np.empty((2, 0), int)).shape == (2, 0)
    assert model.logprobs([]).shape == (0, 71)
