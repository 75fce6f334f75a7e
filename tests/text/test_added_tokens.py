"""Tokenizers with tokens of their own, and those that only seem to be one."""

import json
from pathlib import Path

import pytest
from hub import BERT, GPT2, T5, description_of, save_words

import mmmonkey

FLAGS = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized", "special"], False)


def with_added(name, content, number=None, **flags):
    whole = json.loads(description_of(name))
    number = len(whole["model"]["vocab"]) if number is None else number
    whole["added_tokens"].append({"id": number, "content": content, **FLAGS, **flags})
    Path("tokenizer.json").write_text(json.dumps(whole))
    return {"tokenizer": "tokenizer.json"}


def test_an_added_token_has_the_id_that_it_loads_with(index_of):
    index = index_of("Go!<oar>!", **with_added(GPT2, "<oar>", number=0))
    assert index.count_many(["!", "<oar>", "!<oar>"]).tolist() == [2, 1, 1]


def test_an_added_token_may_match_once_it_is_normalized(index_of):
    index = index_of("ZORVAX or zorvax", **with_added(BERT, "ZORVAX", normalized=True))
    assert index.count_many(["zorvax", "Zorvax", "or zorvax"]).tolist() == [2, 2, 1]


def test_an_added_token_may_swallow_spaces(index_of):
    text = "take <oar> now"
    index = index_of(text, **with_added(GPT2, "<oar>", lstrip=True, rstrip=True))
    assert index.count_many([text, "<oar>", "take", "now"]).tolist() == [1] * 4
    assert mmmonkey.find(index, text).hits[0].match == text


def test_a_unigram_model_takes_special_tokens_as_text(index_of):
    Path("tokenizer.json").write_text(description_of(T5), "utf-8")
    index = index_of("a </s> b <pad> <extra_id_0>", tokenizer="tokenizer.json")
    assert index.count_many([[0], [1], [32099]]).tolist() == [0, 0, 0]
    assert index_of([5, 1], tokenizer="tokenizer.json").document(0).text == ".</s>"


def test_a_setting_that_one_leaves_out_is_still_a_difference():
    save_words("?", "a", "A")
    whole = json.loads(Path("tokenizer.json").read_text())
    Path("lower.json").write_text(json.dumps(whole | {"normalizer": {"type": "Lowercase"}}))
    rewritten = whole | {"normalizer": None, "added_tokens": [], "decoder": None}
    Path("again.json").write_text(json.dumps(rewritten))
    for name in "tokenizer", "lower", "again":
        mmmonkey.build_from(["a A"], f"{name}.mmk", tokenizer=f"{name}.json")
    assert mmmonkey.open(["tokenizer.mmk", "again.mmk"]).count("A") == 2
    with pytest.raises(mmmonkey.CollectionError, match="differ in tokenizer"):
        mmmonkey.open(["tokenizer.mmk", "lower.mmk"])
