import json
import random
import re
from collections import Counter
from math import log2
from pathlib import Path

import numpy as np
import pytest
from hub import description_of
from hypothesis import given
from hypothesis import strategies as st

import mmmonkey
from mmmonkey.structure.chunks._lattice import LONGEST_WORD, to_chances
from mmmonkey.structure.chunks.marks import mark


def language(alphabet, sentences=400, seed=0):
    """Sentences of made-up words, which are drawn without regard to one another."""
    rng = random.Random(seed)
    words = ["".join(rng.choices(alphabet, k=rng.randint(3, 6))) for _ in range(30)]
    return [rng.choices(words, k=rng.randint(2, 7)) for _ in range(sentences)]


@pytest.mark.parametrize(
    "alphabet", ["abcdefghijklmno", "".join(map(chr, range(0x10330, 0x10390)))]
)
def test_made_up_words_are_found_in_any_alphabet(index_of, alphabet):
    sentences = language(alphabet)
    texts = list(map("".join, sentences))
    chunker = mmmonkey.Chunker(index_of(*texts[:350]))
    assert list(chunker.chunk()) == sentences[:350]
    assert list(chunker.chunk(texts[350:])) == sentences[350:]
    assert chunker.lexicon() == Counter(word for words in sentences[:350] for word in words)


def test_one_long_document_in_small_blocks(any_index_of, monkeypatch):
    monkeypatch.setattr("mmmonkey.index.readers.corpus_reader.BLOCK", 333)
    monkeypatch.setattr("mmmonkey.structure.chunks.chunker.BLOCK", 500)
    words = [word for sentence in language("abcdefghijklmno") for word in sentence]
    documents = [words[:1000], words[1000:1001], words[1001:]]
    assert list(mmmonkey.chunk(any_index_of(*map("".join, documents)))) == documents


@given(st.lists(st.text("abé ", max_size=60), max_size=4), st.sampled_from(["lexicon", "entropy"]))
def test_chunks_spell_the_text(index_of, texts, method):
    index = index_of("a", *texts[:2], verbatim=True)
    chunker = mmmonkey.Chunker(index, method)
    assert list(map("".join, chunker.chunk(texts))) == texts
    assert list(map("".join, chunker.chunk())) == list(filter(None, ["a", *texts[:2]]))


@given(st.lists(st.text("abc", min_size=1, max_size=40), min_size=1, max_size=4), st.integers(2, 4))
def test_the_exercises_method(any_index_of, documents, order):
    def entropy(context):
        after = Counter(
            text[i + len(context) : i + len(context) + 1]
            for text in documents
            for i in range(len(text) + 1)
            if text.startswith(context, i)
        )
        total = after.total()
        return (
            sum(n / total * log2(total / n) for n in after.values())
            if after
            else entropy(context[1:])
        )

    def cut(text):
        starts = [i for i in range(1, len(text)) if entropy(text[max(i - order + 1, 0) : i]) > 0.9]
        return [text[a:b] for a, b in zip([0, *starts], [*starts, len(text)], strict=True)]

    chunker = mmmonkey.Chunker(any_index_of(*documents), "entropy", order=order, threshold=0.9)
    assert list(chunker.chunk()) == list(map(cut, documents))
    assert list(chunker.chunk(["abcxabccba"])) == [cut("abcxabccba")]


def test_chances_are_those_of_every_cutting():
    size, rng = 7, np.random.default_rng(0)
    table = rng.normal(size=(size + 2, LONGEST_WORD)).astype(np.float32)
    expected, total = np.zeros(table.shape), 0
    for bits in range(2 ** (size - 1)):
        starts = [1, *(i + 2 for i in range(size - 1) if bits >> i & 1)]
        cells = starts, np.diff([*starts, size + 1]) - 1
        expected[cells] += (weight := np.exp(table[cells].sum()))
        total += weight
    to_chances(np.pad(np.ones(size, np.uint32), 1), table)
    assert table[1:-1] == pytest.approx(expected[1:-1] / total, abs=1e-6)


def test_the_exercises_method_cuts_even_a_small_corpus(index_of):
    texts = list(map("".join, language("abcdefghijklmno", 20)))
    assert sum(map(len, mmmonkey.chunk(index_of(*texts), method="entropy"))) > 2 * len(texts)


def test_marks():
    # `the cat the dog` cut as `the ca tthe dog`
    symbols = np.frombuffer(b"thecatthedog", np.uint8)
    tokens, boundaries, lexicon = mark([(symbols, np.array([0, 3, 5, 9, 12]), np.arange(0, 13, 3))])
    assert tokens[1:] == (0.5, 0.5, 0.5, 4, 4)
    assert boundaries[1:] == pytest.approx((2 / 3, 2 / 3, 2 / 3, 3, 3))
    assert lexicon[1:] == pytest.approx((1 / 2, 2 / 3, 4 / 7, 4, 3))


def test_the_command_and_chunks_of_chunks(run):
    rng, phrases = random.Random(0), language("abcdefghijklmno", 12)
    text = "".join(
        " ".join(w for p in rng.choices(phrases, k=3) for w in p) + "\n" for _ in range(200)
    )
    Path("a.txt").write_text(text)
    run("build", "a.txt", "a.mmk", "--documents", "line", "--spaces", "drop")
    Path("b.txt").write_text(chunks := run("chunk", "a.mmk").stdout)
    assert chunks.replace(" ", "") == text.replace(" ", "")
    assert run("chunk", "a.mmk", "a.txt").stdout == chunks
    marks = json.loads(run("chunk", "a.mmk", "--gold", "b.txt", "--json").stdout.split("\n")[0])
    assert (marks["of"], marks["f"]) == ("tokens", 1)
    run("build", "b.txt", "b.mmk", "--documents", "line", "--unit", "whitespace")
    again = run("chunk", "b.mmk").stdout
    assert "_" in again and again.replace("_", " ") == chunks


def test_spaces_among_the_letters_cannot_be_marked(index_of):
    with pytest.raises(mmmonkey.UsageError, match='spaces="drop"'):
        mmmonkey.Chunker(index_of("a b")).score(["a b"])


def test_brent(reference, index_of):
    lines = (reference / "brent/phonemes.txt").read_text().splitlines()
    index = index_of(*(line.replace(" ", "") for line in lines))
    assert mmmonkey.Chunker(index).score(lines)[0].f >= 0.76


@pytest.mark.parametrize("name", [None, "gpt2"])
def test_characters_of_several_tokens_stay_whole(index_of, monkeypatch, name):
    monkeypatch.setattr("mmmonkey.index.readers.corpus_reader.BLOCK", 301)
    texts = ["".join(map("".join, language("aé€𐌰𐌱", 20, seed))) for seed in range(2)]
    if name:
        Path("tokenizer.json").write_text(description_of(name), "utf-8")
    options = {"tokenizer": "tokenizer.json"} if name else {"unit": "byte"}
    chunker = mmmonkey.Chunker(index_of(*texts, **options), "entropy")
    own = list(chunker.chunk())
    assert list(map("".join, own)) == texts and all(map(all, own))
    assert name or own == list(chunker.chunk(texts))


def test_stray_bytes_are_escaped_in_their_own_document(index_of):
    index = index_of(b"a\xffb\xc3", b"\xa9c", unit="byte")
    assert list(map("".join, mmmonkey.chunk(index))) == [r"a\xffb\xc3", r"\xa9c"]


def test_signs_numbers_and_other_scripts_are_cut_first(index_of):
    sentences = [
        [*words, "，", "1987", "ok", "。", "”"]
        for words in language("山川水火木金土日月人口手", 150)
    ]
    assert list(mmmonkey.chunk(index_of(*map("".join, sentences)))) == sentences


def test_chinese(reference, index_of):
    blocks = (reference / "ud/zh_gsdsimp-ud-dev.conllu").read_text("utf-8").strip().split("\n\n")
    lines = [" ".join(re.findall(r"(?m)^\d+\t([^\t]+)", block)) for block in blocks]
    assert mmmonkey.Chunker(index_of(*lines, spaces="drop")).score(lines)[0].f >= 0.55
