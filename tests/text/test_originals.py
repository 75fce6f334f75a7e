"""The text as it was given: kept whole, and found again from any token."""

import json
import random
import re
import unicodedata
from pathlib import Path

import forge
import numpy as np
import pytest
from hub import BERT, GPT2, T5, description_of

import mmmonkey
from mmmonkey.building import originals_writer
from mmmonkey.index.readers.positions import hits_at
from mmmonkey.support.zstd_frames import compress, decompress
from mmmonkey.text import batch
from mmmonkey.text.rules import INVISIBLE

FORMATS = Path(__file__).parents[2] / "formats"
WORDS = {"unit": "word", "lowercase": True}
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
        monkeypatch.setattr(originals_writer, name, size)
    monkeypatch.setattr(batch, "BATCH_SIZE", 256)


def texts_from(seed, sizes=(1, 3, 12, 40, 400)):
    draw = random.Random(seed)
    return ["".join(["a ", *draw.choices(BITS, k=size)]) for size in sizes]


def documents_of(index):
    return [index.document(number).text for number in range(index.info.documents)]


def hits_everywhere(index, length, width):
    """At each position that has so many tokens of its document ahead, with those tokens."""
    reader = index.reader
    for member in reader.members:
        symbols = member.lookup.tokens[:]
        starts = [at for at in range(len(symbols) - length) if symbols[at : at + length].all()]
        starts = np.array(random.Random(0).sample(starts, len(starts)), np.int64)
        hits = hits_at(reader, starts + member.first_position, np.full_like(starts, length), width)
        for start, hit in zip(starts, hits, strict=True):
            yield hit, member.codec, symbols[start : start + length]


def check_slices(index):
    mmmonkey.verify(index, deep=True)
    texts = documents_of(index)
    for length, width in (1, 0), (3, 5):
        for hit, *_ in hits_everywhere(index, length, width):
            start, end, text = hit.char_start, hit.char_end, texts[hit.document]
            assert text[start:end] == hit.match
            assert text[:start].endswith(hit.left) and text[end:].startswith(hit.right)


def check_spans(index, items):
    """A span lies in a copy of a document just where its hit there lies."""
    documents = documents_of(index)
    for item, row in zip(items, mmmonkey.overlap(index, items, 1, sources=9), strict=True):
        for span in row.spans:
            assert item[span.char_start : span.char_end] == span.text
            for hit in span.sources:
                if (documents[hit.document], hit.start) == (item, span.start):
                    assert (hit.char_start, hit.match) == (span.char_start, span.text)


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
            is_part = is_byte or (hit.match.startswith("ﬁ") and bare(token) in "fi")
            assert is_part or is_blank or not bare(token) or bare(token) == bare(hit.match), hit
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
    codec, rules = index.reader.codec, index.reader.rules
    pieces = [piece for text in texts for piece in cut_by_hand(text, options)]
    assert documents_of(index) == [piece for piece in pieces if codec.encode_document(piece)]
    check_slices(index)
    check_tokens(index)
    check_spans(index, documents_of(index)[-9:])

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
    check_spans(index, texts)
    for hit, codec, symbols in hits_everywhere(index, 1, 0):
        [token] = codec.spell(symbols)
        if token.isascii() and not re.search(r"\\x|UNK|unk", token):
            assert bare(token) in bare(hit.match), hit
            assert bare(token) == bare(hit.match) or not hit.match.isascii(), hit


def test_a_character_that_is_partly_unknown_does_not_move_the_next_word(index_of):
    Path("tokenizer.json").write_text(description_of(T5), "utf-8")
    odd = ["", " ", "a", "½", "ǅ", "ŉ", "\0", "\u0301", "ﬁ", "한"]
    texts = [f"{a}{b}{c} cup of milk" for a in odd for b in odd for c in odd]
    hits = mmmonkey.find(index_of(*texts, tokenizer="tokenizer.json"), "cup", None).hits
    assert [hit.match.strip() for hit in hits] == ["cup"] * len(texts)


def test_a_hit_can_be_quoted(index_of):
    text = "“Mr. Brown’s bill came to $3.50,”\r\nsaid İpek at the Cafe\u0301.\n"
    index = index_of(text, **WORDS)
    [hit] = mmmonkey.find(index, "brown's BILL", width=3).hits
    assert hit[4:] == ("“Mr. ", "Brown’s bill", " came to $", {}, 5, 17)
    assert mmmonkey.find(index, "café", width=2).hits[0][4:7] == ("at the ", "Cafe\u0301", ".")
    [row] = mmmonkey.overlap(index, ["Well: BILL  came to $3.50 today"], 3)
    assert [span[2:3] + span[5:7] for span in row.spans] == [("BILL  came to $3.50", 6, 25)]


def test_a_repeat_reads_as_each_of_its_places_does(index_of):
    [repeat] = mmmonkey.repeats(index_of("x One  Two y", "one\ntwo", **WORDS), 2).passages
    assert [repeat.text] + [hit.match for hit in repeat.places] == ["One  Two"] * 2 + ["one\ntwo"]


def test_the_command_counts_in_a_record_s_fields_as_they_were_given(index_of, run):
    path = index_of("the ship sails", **WORDS).reader.paths[0]
    Path("a.jsonl").write_text(json.dumps({"q": "Cafe\u0301 \r\n", "a": "“The SHIP” sinks"}))
    fields = "--field", "q", "--field", "a"
    done = run(
        "overlap", path, "a.jsonl", *fields, "--min-length", "2", "--json", "--html", "a.html"
    )
    [span] = json.loads(done.stdout)["spans"]
    assert (span["text"], span["char_start"]) == ("The SHIP", 11)
    assert re.search("“<a [^>]*><mark>The SHIP</mark></a>” s", Path("a.html").read_text("utf-8"))


def test_bytes_that_are_not_text_count_as_they_are_shown(index_of):
    draw = random.Random(0)
    bits = [
        b"a",
        b"\x80",
        b"\xff",
        b"\xe6\xbc",
        b"\xed\xa0\x80",
        b"\xc0\xaf",
        *map(str.encode, "é漢👍"),
    ]
    texts = [b"".join(draw.choices(bits, k=size)) for size in (1, 2, 5, 600, 3, 50)]
    index = index_of(*texts)
    assert documents_of(index) == [text.decode(errors="backslashreplace") for text in texts]
    check_slices(index)
    [row] = mmmonkey.overlap(index, [b"\xfe" + texts[3]], 99)
    assert [(span.char_start, span.text) for span in row.spans] == [(4, documents_of(index)[3])]


@pytest.mark.parametrize("rules", [WORDS, {"unit": "char", "documents": "line"}, {"unit": "byte"}])
def test_the_file_is_the_same_however_it_is_built(rules, monkeypatch):
    texts = texts_from(0)
    names = [f"{number}.txt" for number in range(len(texts))]
    Path("parts").mkdir()
    for name, text in zip(names, texts, strict=True):
        Path(name).write_bytes(text.encode())
        mmmonkey.build(name, f"parts/{name}.mmk", **rules)
    mmmonkey.build(names, "whole.mmk", threads=1, **rules)
    mmmonkey.build("parts", "merged.mmk")
    monkeypatch.setattr(batch, "BATCH_SIZE", 7)
    monkeypatch.setattr(originals_writer, "TASK", 512)
    mmmonkey.build(names, "cut.mmk", threads=3, **rules)
    mmmonkey.build("whole.mmk", "again.mmk")
    assert len({Path(f"{name}.mmk").read_bytes() for name in ("whole", "cut", "again")}) == 1
    assert forge.without_lineage("merged.mmk") == forge.without_lineage("whole.mmk")
    assert documents_of(mmmonkey.open("parts")) == documents_of(mmmonkey.open("whole.mmk"))
    check_slices(mmmonkey.open("parts"))


def test_documents_of_version_1_stay_as_they_were_beside_new_ones(monkeypatch):
    monkeypatch.setattr("mmmonkey.index.readers.file_reader.TEXT_BLOCK", 50)
    texts = texts_from(1, (1, 2, 3, 300, 4))
    mmmonkey.build_from([{"text": text, "n": len(text)} for text in texts], "new.mmk", **WORDS)
    mmmonkey.build_from(texts, "copy.mmk", **WORDS)
    paths = ["new.mmk", FORMATS / "v1-words.mmk", "copy.mmk"]
    mmmonkey.build(paths, "merged.mmk")
    assert [mmmonkey.open(path).info.original_text for path in paths] == [True, False, True]
    for index in mmmonkey.open(paths), mmmonkey.open("merged.mmk"):
        mmmonkey.verify(index, deep=True)
        assert not index.info.original_text
        documents = [index.document(number) for number in range(11)]
        assert [each.text for each in documents[:5] + documents[6:]] == texts * 2
        assert documents[5].text.startswith("the miller")
        hits = mmmonkey.find(index, "the", None).hits
        assert {hit.document for hit in hits if hit.char_start is None} == {5}


@pytest.mark.parametrize("mark", [1, 5])
def test_a_deep_check_finds_a_wrong_mark(mark, index_of):
    path = index_of("Don’t " * 31, **WORDS).reader.paths[0]
    sections, settings = forge.read(Path(path).read_bytes())
    frame = bytearray(decompress(sections[0, "originals"]))
    frame[4 * mark] += 1
    sections[0, "originals"] = compress(bytes(frame))
    sections[0, "originals_frames"][-1] = len(sections[0, "originals"])
    Path("bad.mmk").write_bytes(forge.write(sections, settings))
    with pytest.raises(mmmonkey.DamagedIndexError, match="its original text"):
        mmmonkey.verify(mmmonkey.open("bad.mmk"), deep=True)
