"""A long document, taken a piece at a time, gives what it gives whole."""

import random
import re
from math import log2
from pathlib import Path

import click
import numpy as np
import pytest
from hub import from_hub
from test_tokenizer import PROSE, without_pretokenizer

import mmmonkey
from mmmonkey.cli import verbs

AWKWARD = [
    "The",
    "cat",
    "don't",
    " ",
    " ",
    "   ",
    " \n",
    "\r\n\r\n",
    ", ",
    "e\u0301",
    "ΟΔΟΣ",
    "漢字，",
    "क्षि",
    "👩‍👩‍👧",
    "3.14",
    "x" * 200,
]
TEXT = PROSE[:1500] + "".join(random.Random(0).choices(AWKWARD, k=500)) + PROSE[500:2500] + " \n"
UNITS = {
    "char": {},
    "lowered": {"lowercase": True},
    "no spaces": {"spaces": "drop"},
    "few spaces": {"spaces": "collapse"},
    "grapheme": {"unit": "grapheme"},
    "word": {"unit": "word", "lowercase": True},
    "whitespace": {"unit": "whitespace"},
    "byte": {"unit": "byte"},
    "gpt2": lambda: from_hub("openai-community/gpt2"),
    "bert": lambda: from_hub("sentence-transformers/all-MiniLM-L6-v2"),
    "llama-like": without_pretokenizer,
}


@pytest.fixture
def in_small_pieces(monkeypatch):
    def shrink():
        monkeypatch.setattr("mmmonkey.text.units.safe_cuts.PIECE", 37)
        monkeypatch.setattr("mmmonkey.structure.bags.compression.BLOCK", 37)

    return shrink


@pytest.fixture(params=UNITS)
def index(request):
    options = UNITS[request.param]
    if callable(options):
        options().save("tokenizer.json")
        options = {"tokenizer": "tokenizer.json"}
    mmmonkey.build_from([PROSE[:3000] + " The cat, 漢字"], "a.mmk", **options)
    return mmmonkey.open("a.mmk")


def test_scores_and_chunks(index, in_small_pieces):
    model, chunker = mmmonkey.Infinity(index), mmmonkey.Chunker(index, "entropy", threshold=1.5)
    whole, chunks = model.score_tokens(TEXT), list(chunker.chunk(["a cat", TEXT]))
    in_small_pieces()
    short, long = model.score_each(["a cat", TEXT])
    assert short == model.score(["a cat"])
    assert (long.events, long.unknown) == (len(whole.tokens), whole.unknown.sum())
    assert long.bits_per_token == pytest.approx(-np.mean(list(map(log2, whole.probabilities))))
    assert list(chunker.chunk(["a cat", TEXT])) == chunks


@pytest.mark.parametrize("options", [["--color"], ["--per", "token", "--json"]])
def test_what_the_command_prints(index, in_small_pieces, capsys, options):
    Path("a.txt").write_text(TEXT, "utf-8")
    words = ["score", "a.mmk", "a.txt", "--model", "infinity", *options]
    verbs(words, standalone_mode=False)
    whole = capsys.readouterr().out
    in_small_pieces()
    verbs(words, standalone_mode=False)
    pieces, shades = capsys.readouterr().out, re.compile(r"48;5;(\d+)m(.)", re.DOTALL)
    assert click.unstyle(pieces) == click.unstyle(whole)
    assert shades.findall(pieces) == shades.findall(whole)


def test_ids_and_bags(index_of, in_small_pieces):
    rng = np.random.default_rng(0)
    ids, model = rng.integers(0, 12, 500), mmmonkey.KneserNey(index_of(rng.integers(0, 9, 300)), 3)
    index, held = index_of(PROSE[:4000], unit="word"), [TEXT, "a b", TEXT[:300]]
    in_small_pieces()
    assert model.score([ids]).bits_per_token == pytest.approx(
        model.score_tokens(ids).surprisal.mean()
    )
    row = mmmonkey.compression(index, held, count=4, max_order=2)[1]
    each = list(map(mmmonkey.KneserNey(index, 2).score_tokens, held))
    known = np.concatenate([scores.surprisal[~scores.unknown] for scores in each])
    assert (row.events, row.word_model) == (len(known), pytest.approx(known.mean()))
