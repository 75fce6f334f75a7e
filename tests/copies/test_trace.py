"""`trace` and `novelty`."""

import json
import random
from math import log
from pathlib import Path

import corpora
import oracle
import pytest
from hub import GPT2
from hypothesis import given
from hypothesis import strategies as st

import mmmonkey
from mmmonkey.copies.bm25 import bm25

RARE = "the grey heron stood motionless in the brackish shallows"
CORPUS = [
    *(f"It was at the end of the day, in year {n}." for n in range(30)),
    f"Nobody saw how {RARE} near the weir.",
    f"At the weir, eels and minnows scattered while {RARE}, watching.",
]
ANSWER = f"Eels scattered and minnows fled: {RARE} until it was at the end of the day."


@pytest.mark.parametrize("unit", [{"unit": "word"}, {}, {"unit": "byte"}, {"tokenizer": GPT2}])
def test_the_sources_of_the_rarest_span_come_first(any_form_of, unit):
    rows = mmmonkey.trace(any_form_of(*CORPUS, **unit), ANSWER)
    assert [row.document for row in rows[:2]] == [31, 30]  # the first has eels and minnows too
    for row in rows[:2]:
        [span] = row.spans
        assert ANSWER[span.char_start : span.char_end] == span.hit.match.strip() == RARE
        assert span.count == 2


@pytest.mark.parametrize("unit", ["char", "byte"])
def test_spans_end_at_words(index_of, unit):
    index = index_of("unimportant café owners sell strawberries", unit=unit)
    [row] = mmmonkey.trace(index, "An important café owners sell straw hats")
    assert [span.text for span in row.spans] == ["important café owners sell straw"]
    [row] = mmmonkey.trace(index, "A portant café owners sell strawberry", min_length=9)
    assert [span.text for span in row.spans] == ["portant café owners sell"]
    assert (
        mmmonkey.trace(index, "") == mmmonkey.trace(index, "Nothing like it at all, is it?") == []
    )


def test_ids(index_of):
    [row] = mmmonkey.trace(index_of([9, 9], [*range(20)], unit="id"), [50, *range(5, 12), 50])
    assert (row.document, row.spans[0][:2], row.spans[0].hit.start) == (1, (1, 8), 5)


def test_bm25_by_its_formula():
    """One of two documents has the word, twice, and its length is 3/2 of the mean."""
    score = log(1 + 1.5 / 1.5) * 2 * 2.5 / (2 + 1.5 * (0.25 + 0.75 * 1.5))
    assert bm25("E\u0301el", ["éel and éel", "heron"]) == [pytest.approx(score), 0]


def test_the_commands(index_of, run):
    path = index_of(*CORPUS, unit="word").reader.paths[0]
    Path("answer.txt").write_text(f"<i>{ANSWER}")
    done = run("trace", path, "answer.txt", "--top", 1, "--json", "--html", "r.html")
    assert json.loads(done.stdout)["document"] == 31
    page = Path("r.html").read_text("utf-8")
    assert f"<mark>{RARE}</mark></a>" in page and "<i>" not in page
    assert len(run("novelty", path, "answer.txt", "--plot", "n.svg").stdout.splitlines()) == 13
    assert "corpus lacks" in Path("n.svg").read_text("utf-8")


@pytest.mark.one_in(3)
@pytest.mark.parametrize("spelling", ["char", "word", "sparse id"])
@given(numbers=corpora.corpora, seed=st.integers(0, 999))
def test_novelty(any_form_of, spelling, numbers, seed):
    rng, spelling = random.Random(seed), corpora.SPELLINGS[spelling]
    corpus = [spelling.tokens(document) for document in numbers]
    texts = [sum(corpora.queries_for(corpus, spelling, rng, 2), ())[:40] for _ in range(3)]
    index = any_form_of(*map(spelling.query, corpus), unit=spelling.unit)
    rows = mmmonkey.novelty(index, map(spelling.query, [*texts, ()]), 45, min_order=2)
    assert [row[:2] for row in rows] == [
        (n, oracle.novel_share(corpus, texts, n)) for n in range(2, 46)
    ]
