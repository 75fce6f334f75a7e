"""Indexes of a Hugging Face tokenizer's tokens, against the tokenizer itself."""

import os
import random
import re
from collections import Counter
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
import pytest
import tokenizers
from hub import (
    BERT,
    GPT2,
    HAS_OFFSETS,
    T5,
    XLMR,
    description_of,
    from_hub,
    need_offsets,
    ready,
    save_words,
    whole_ids,
)
from tokenizers import models, normalizers

import mmmonkey
from mmmonkey.text.units.subword_offsets import Aligner
from mmmonkey.text.units.subword_table import SubwordTable
from mmmonkey.text.units.tokenizer import Tokenizer

PROSE = topics["assignment"] + topics["types"][:9000]
AWKWARD = [
    "a",
    "the",
    " ",
    "  ",
    "\n",
    "\n\n",
    "'s",
    "12345",
    "<|endoftext|>",
    "[SEP]",
    "é",
    "漢字，",
    "x" * 300,
]
TEXT = PROSE + "".join(random.Random(0).choices(AWKWARD, k=3000)) + "."


def without_pretokenizer():
    """As Llama's is: it marks the start of the text, and its merges may cross spaces."""
    need_offsets()
    tokenizer = tokenizers.Tokenizer(models.BPE(unk_token="?"))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    )
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=600, special_tokens=["?"], show_progress=False
    )
    tokenizer.train_from_iterator(PROSE.split("\n\n"), trainer)
    return tokenizer


@pytest.fixture(scope="module")
def gpt2():
    from_hub("openai-community/gpt2")
    return "openai-community/gpt2"


@pytest.mark.parametrize(
    "name", ["openai-community/gpt2", "sentence-transformers/all-MiniLM-L6-v2", "llama-like"]
)
@pytest.mark.parametrize("threads", [1, None])
def test_a_long_document_gets_the_ids_of_the_whole(monkeypatch, name, threads):
    monkeypatch.setattr("mmmonkey.text.units.tokenizer_splitter.PIECE", 300)
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 5000)
    tokenizer = without_pretokenizer() if name == "llama-like" else from_hub(name)
    tokenizer.save("tokenizer.json")
    tokenizer = ready(tokenizer)
    Path("a.txt").write_text(TEXT, "utf-8")
    mmmonkey.build(["a.txt"], "a.mmk", tokenizer="tokenizer.json", threads=threads)
    Path("tokenizer.json").unlink()
    index, ids = mmmonkey.open("a.mmk"), whole_ids(tokenizer, TEXT)
    is_known = name == "openai-community/gpt2"  # the others lack some of its characters
    assert (index.info.tokens, index.count(ids), index.count(TEXT)) == (len(ids), 1, is_known)
    if not HAS_OFFSETS:
        return
    starts = [start for start, _ in tokenizer.encode(TEXT, add_special_tokens=False).offsets]
    for token in ids[1::900]:
        for hit in mmmonkey.find(index, [token], 30, sort="random").hits:
            assert hit.line == TEXT.count("\n", 0, starts[hit.start]) + 1


@pytest.mark.parametrize("trims", [False, True])
def test_lines_are_right_where_tokens_do_not_spell_the_bytes(gpt2, trims):
    need_offsets()
    tokenizer, text = from_hub(gpt2), "a \n b 漢字\n\n c\n d" * 3
    if trims:
        tokenizer.post_processor = tokenizers.processors.ByteLevel(trim_offsets=True)
    else:
        tokenizer.add_tokens(["漢字"])
    tokenizer.save("tokenizer.json")
    Path("a.txt").write_bytes(text.encode())
    mmmonkey.build("a.txt", "a.mmk", tokenizer=".")
    index, whole = mmmonkey.open("a.mmk"), tokenizer.encode(text)
    for token in set(whole.ids):
        for hit in mmmonkey.find(index, [token]).hits:
            assert hit.line == text.count("\n", 0, whole.offsets[hit.start][0]) + 1


def test_text_and_id_queries(gpt2, index_of):
    lines = [*filter(None, PROSE.split("\n")), "<|endoftext|>"]
    index, tokenizer = index_of(*lines, tokenizer=gpt2), ready(from_hub(gpt2))
    counts = Counter(token for line in lines for token in whole_ids(tokenizer, line))
    tokens, times, _ = index.next([])
    assert dict(zip(tokens, times, strict=True)) == counts
    for token, shown in zip(tokens, index.next("").tokens, strict=True):
        assert re.sub(r"(\\x..)+", "\ufffd", shown) == tokenizer.decode([token])
    assert index.count_many([" the", "<|endoftext|>"]).tolist() == [counts[262], 1]
    assert index.count([50256]) == 0
    with pytest.raises(mmmonkey.UsageError):
        index.count("\ud800")


def test_a_prompt_keeps_the_space_after_it(index_of):
    save_words("a", "b", "?")
    index = index_of("a b", tokenizer=".")
    assert mmmonkey.sample(index, 2, prompt="a") == "a b"


def test_ids_can_be_given_their_tokenizer(gpt2):
    mmmonkey.build_from([whole_ids(ready(from_hub(gpt2)), "Hello world")], "ids.mmk")
    mmmonkey.build("ids.mmk", "text.mmk", tokenizer=gpt2)
    mmmonkey.build("text.mmk", "again.mmk")
    assert mmmonkey.open("again.mmk").document(0).text == "Hello world"
    with pytest.raises(mmmonkey.InputError, match="id that the tokenizer does not have"):
        mmmonkey.build_from([[60_000]], "bad.mmk", tokenizer=gpt2)


def test_a_tokenizer_that_is_not_there():
    with pytest.raises(mmmonkey.InputError, match=r"Cannot load the tokenizer lost\.json"):
        mmmonkey.build_from(["a"], "a.mmk", tokenizer="lost.json")


def test_a_typed_bag_takes_a_word_with_and_without_its_space(gpt2, index_of):
    mmmonkey.upwrite(index_of("cat, a cat, a dog", tokenizer=gpt2), {"PET": "cat dog"}, "up.mmk")
    assert mmmonkey.open("up.mmk").document(0).text == "PET , Ġa PET , Ġa PET"


@pytest.mark.parametrize("name", [GPT2, T5, BERT, XLMR])
def test_tokens_are_placed_as_the_offsets_place_them(name):
    need_offsets()
    tokenizer, description = from_hub(name), description_of(name)
    aligner = Aligner(Tokenizer(description), SubwordTable(description))
    for text in PROSE, "ﬁne İstanbul 🐢🐢abc\n{{x}}\n é漢字鷺鸛，a\n\n  b🐢c d\n🐢", " ", "":
        ids = np.array(whole_ids(tokenizer, text), np.int64)
        offsets = tokenizer.encode(text, add_special_tokens=False).offsets
        assert aligner.starts(text, ids).tolist() == [start for start, _ in offsets]


def test_lines_are_known_with_whole_words_and_no_unknown_token():
    need_offsets()  # 1.x refuses such a tokenizer
    save_words("été", "chaud")
    Path("a.txt").write_text("été été\nété\n\nchaud été", "utf-8")
    mmmonkey.build("a.txt", "a.mmk", tokenizer=".")
    assert [hit.line for hit in mmmonkey.find(mmmonkey.open("a.mmk"), "été").hits] == [1, 1, 2, 4]


@pytest.mark.one_in(2)
@pytest.mark.parametrize("name", [GPT2, T5, BERT])
def test_a_tokenizer_as_the_package_saves_it(name, index_of):
    from_hub(name).save("tokenizer.json")
    saved, fetched = (index_of(PROSE, tokenizer=each) for each in (".", name))
    queries = ["target", " target", "the object", "(the", "é"]
    assert saved.count_many(queries).tolist() == fetched.count_many(queries).tolist()
    assert saved.next("the").tokens == fetched.next("the").tokens
    if HAS_OFFSETS:  # which is how the first indexes hold theirs
        paths = [*saved.reader.paths, *fetched.reader.paths]
        assert mmmonkey.open(paths).count("target") == 2 * saved.count("target") > 0
        mmmonkey.build(paths[0], "again.mmk", tokenizer=name)


def test_different_tokenizers_make_no_corpus(index_of):
    paths = []
    for words in "ab?", "ba?":
        save_words(*words)
        paths += index_of("a b", tokenizer=".").reader.paths
    with pytest.raises(mmmonkey.CollectionError, match="differ in tokenizer"):
        mmmonkey.open(paths)
    with pytest.raises(mmmonkey.CollectionError, match="cannot change tokenizer"):
        mmmonkey.build(paths[0], "again.mmk", tokenizer=".")


@pytest.mark.parametrize("name", [GPT2, T5, BERT, XLMR, "llama-like"])
def test_both_releases_build_the_same_index(name, run):
    other = os.environ.get("MMMONKEY_OTHER_TOKENIZERS")
    if not other:
        pytest.skip("MMMONKEY_OTHER_TOKENIZERS is not set")
    assert HAS_OFFSETS and list(Path(other).glob("tokenizers-1.*"))
    if name == "llama-like":
        without_pretokenizer().save(name := "tokenizer.json")
    else:
        description_of(name)
    Path("a.txt").write_text(TEXT, "utf-8")
    mmmonkey.build("a.txt", "a.mmk", tokenizer=name)
    run("build", "a.txt", "b.mmk", "--tokenizer", name, env=os.environ | {"PYTHONPATH": other})
    assert Path("a.mmk").read_bytes() == Path("b.mmk").read_bytes()
