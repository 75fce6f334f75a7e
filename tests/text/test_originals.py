"""The text as it was given: kept whole, and found again from any token."""

import json
import random
import re
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hub import BERT, GPT2, T5, description_of

import mmmonkey
from mmmonkey.building import originals
from mmmonkey.text import batch
from mmmonkey.text.rules import INVISIBLE

BITS = [
    *("the", "The", "THE", "tHe", "Mr.", "$3.50", "x²", "2", "_it_", "(a)", "don't", "Don’t"),
    *("“so”", "café", "Cafe\u0301", "a\u0301\u0323", "İz", "Straße", "ẞ", "ΟΔΟΣ", "οδός", "Привет"),
    *(
        "co\u00adop",
        "\u200b",
        "\u200e",
        "漢字，",
        "かな",
        "한글",
        "\u1112\u1161\u11ab",
        "क़िला",
        "ﬁne",
    ),
    *(
        "…",
        "👍🏽",
        "👩‍👩‍👧",
        "🇫🇷",
        "\u00a0",
        "\u3000",
        "\t",
        "  ",
        "\n",
        "\n\n",
        " \n",
        "\r\n",
        "\r",
    ),
    *("\r\n\r\n", "\r\u200b\n", "\x0c", *[" "] * 25),
]
RULES = [
    {"unit": "char"},
    {"unit": "char", "lowercase": True},
    {"unit": "char", "verbatim": True},
    *(
        {"unit": "char", "spaces": rule, "lowercase": True}
        for rule in ("collapse", "drop", "break")
    ),
    {"unit": "char", "glyphs": ["th", "ca"], "lowercase": True},
    {"unit": "grapheme", "lowercase": True},
    {"unit": "grapheme", "spaces": "break", "verbatim": True},
    {"unit": "word"},
    {"unit": "word", "lowercase": True},
    {"unit": "word", "lowercase": True, "punctuation": "drop"},
    {"unit": "word", "lowercase": True, "verbatim": True},
    {"unit": "whitespace", "lowercase": True},
    {"unit": "byte"},
]


@pytest.fixture(autouse=True)
def in_small_pieces(monkeypatch):
    for name, size in ("FRAME", 32), ("STEP", 8), ("TASK", 128):
        monkeypatch.setattr(originals, name, size)
    monkeypatch.setattr(batch, "BATCH_SIZE", 256)


def texts_from(seed, sizes=(1, 3, 12, 40, 400)):
    draw = random.Random(seed)
    return ["".join(["a ", *draw.choices(BITS, k=size)]) for size in sizes]


def documents_of(index):
    return [index.document(number).text for number in range(index.info.documents)]


def hits_everywhere(index, length, width):
    """At each position that has so many tokens of its document ahead, with those tokens."""
    contents = index.contents
    for member in contents.members:
        symbols = member.lookup.tokens[:]
        starts = [at for at in range(len(symbols) - length) if symbols[at : at + length].all()]
        starts = np.array(random.Random(0).sample(starts, len(starts)), np.int64)
        hits = contents.hits(starts + member.first_position, np.full_like(starts, length), width)
        for start, hit in zip(starts, hits, strict=True):
            yield hit, member.codec, symbols[start : start + length]


def check_slices(index):
    texts = documents_of(index)
    for length, width in (1, 0), (3, 5):
        for hit, *_ in hits_everywhere(index, length, width):
            start, end, text = hit.char_start, hit.char_end, texts[hit.document]
            assert text[start:end] == hit.match
            assert text[:start].endswith(hit.left) and text[end:].startswith(hit.right)


def bare(text):
    """All that no rule and no tokenizer here changes."""
    parts = unicodedata.normalize("NFKD", text).casefold()
    return "".join(part for part in parts if part.isalnum())


def check_tokens(index):
    """A token's text gives that token again, or else they are parts of one character."""
    for hit, codec, symbols in hits_everywhere(index, 1, 0):
        if list(codec.encode(hit.match)) != list(symbols):
            [token] = codec.spell(symbols)
            is_byte = index.unit == "byte" and len(hit.match) == 1 and not hit.match.isascii()
            is_blank = token == " " and hit.match.isspace()
            assert is_byte or is_blank or not bare(token) or bare(token) == bare(hit.match), hit
            assert is_blank or not hit.match.isascii(), hit


def cut_by_hand(text, options):
    is_raw = options["unit"] == "byte"
    is_verbatim = is_raw or options.get("verbatim")
    unseen = "" if is_verbatim else INVISIBLE
    if options.get("spaces") == "break":
        return [word for word in text.split() if word.strip(unseen)]
    if options["documents"] == "file":
        return [text]
    line_end = "\n" if is_raw else "\r?\n" if is_verbatim else f"\r[{unseen}]*\n|\r|\n"
    parts = re.split(f"({line_end})", text if is_raw else text + "\n")
    if options["documents"] == "line":
        return parts[::2]
    blank = r"[ \t\r\x0c]*" if is_verbatim else rf"[\s{unseen}]*"
    paragraphs, is_open = [], False
    for before, line in zip(["", *parts[1::2]], parts[::2], strict=True):
        if has_ink := not re.fullmatch(blank, line):
            paragraphs.append(paragraphs.pop() + before + line if is_open else line)
        is_open = has_ink
    return paragraphs


@pytest.mark.parametrize("documents", ["file", "paragraph", "line"])
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_every_token_is_found_in_the_text_as_it_was_given(rules, documents, index_of):
    options = rules | {"documents": documents}
    texts = texts_from(str(options))
    index = index_of(*texts, **options)
    codec, rules = index.contents.codec, index.contents.rules
    pieces = [piece for text in texts for piece in cut_by_hand(text, options)]
    assert documents_of(index) == [piece for piece in pieces if codec.encode_document(piece)]
    check_slices(index)
    check_tokens(index)

    names = [f"{number}.txt" for number in range(len(texts))]
    for name, text in zip(names, texts, strict=True):
        Path(name).write_bytes(text.encode())
    Path("all.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    for source in names, "all.jsonl":
        mmmonkey.build(source, "read.mmk", **options)
        with mmmonkey.open("read.mmk") as read:
            assert documents_of(read) == documents_of(index)


@pytest.mark.parametrize(
    ("name", "lowercase"), [(GPT2, False), (GPT2, True), (BERT, False), (T5, False)]
)
def test_subwords_are_found_whatever_their_tokenizer_changes(name, lowercase, index_of):
    Path("tokenizer.json").write_text(description_of(name), "utf-8")
    texts = texts_from(name, (1, 3, 40, 1500))
    index = index_of(*texts, tokenizer="tokenizer.json", lowercase=lowercase)
    assert documents_of(index) == texts
    check_slices(index)
    for hit, codec, symbols in hits_everywhere(index, 1, 0):
        [token] = codec.spell(symbols)
        if token.isascii() and not re.search(r"\\x|UNK|unk", token):
            assert bare(token) in bare(hit.match), hit
            assert bare(token) == bare(hit.match) or not hit.match.isascii(), hit
