"""Text rules and documents, wherever the blocks of a file happen to end."""

from pathlib import Path

import numpy as np
import oracle
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from saving import tidied

import mmmonkey

AWKWARD = [
    *"aB Σ.'’\n\n\t\r\u00a0\u0301\u1100\u1161\u2028\ufeffİ𐌰",
    *"\u00ad\u200b‘“ς李ーกำsſﬁ🇦",
    "'s",
    "\r\n",
    "\n\n",
    "क़ि",
    "e\u0301",
]
texts = st.lists(st.sampled_from(AWKWARD), max_size=30).map("".join)


def documents_of(path):
    with mmmonkey.open(path) as index:
        return tidied(index)


@pytest.mark.parametrize("documents", ["file", "paragraph", "line"])
@pytest.mark.parametrize("unit", ["char", "word", "whitespace"])
@given(text=texts, block=st.integers(1, 9), lowercase=st.booleans(), verbatim=st.booleans())
@example(text="\ufeff\na \r\n\r\nb\r\n", block=3, lowercase=False, verbatim=False)
@example(text="aΣ.B aΣ'", block=1, lowercase=True, verbatim=True)
def test_blocks_change_nothing(monkeypatch, unit, documents, text, block, lowercase, verbatim):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    options = {"unit": unit, "documents": documents, "lowercase": lowercase, "verbatim": verbatim}
    Path("in.txt").write_bytes(text.encode())
    expected = oracle.read(text, **options)
    if not expected:
        with pytest.raises(mmmonkey.InputError, match="empty"):
            mmmonkey.build(["in.txt"], "out.mmk", **options)
        return
    mmmonkey.build(["in.txt"], "out.mmk", order=100, **options)
    assert [document.line for document in documents_of("out.mmk")] == [n for _, n in expected]
    rows = oracle.concordance([tokens for tokens, _ in expected], 100)
    index, unspaced = mmmonkey.open("out.mmk"), "" if unit == "char" else " "
    assert [row.text.replace(unspaced, "") for row in index.concordance()] == [
        "".join(tokens) for _, tokens in rows
    ]
    assert set(index.next("").tokens) == {token for tokens, _ in expected for token in tokens}


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don't, 'tis o’clock'", ["Don't", ",", "'", "tis", "o’clock", "'"]),
        ("हिन्दी ที่นี่ בְּרֵאשִׁית", ["हिन्दी", "ที่", "นี่", "בְּרֵאשִׁית"]),
        ("山のコーヒーは3杯、ok", [*"山のコーヒーは3杯、", "ok"]),
        ("น้ำ ខ្មែរ 한국어 ๑๒", ["น้ำ", "ខ្មែ", "រ", "한국어", "๑๒"]),
        ("a--b...", ["a", "-", "-", "b", ".", ".", "."]),
        ("❤\ufe0fyou", ["❤\ufe0f", "you"]),
        ("L’ÉTÉ qu'hier, j'y can't", ["L’", "ÉTÉ", "qu'", "hier", ",", "j'", "y", "can't"]),
        ("Bo's U.S.'S' a'sk", ["Bo", "'s", "U", ".", "S", ".", "'S", "'", "a'sk"]),
        ("🇳🇴🇳🇱🇳👩\u200d🚒👋🏿ℹ\ufe0fa", ["🇳🇴", "🇳🇱", "🇳", "👩\u200d🚒", "👋🏿", "ℹ\ufe0f", "a"]),
    ],
)
def test_what_a_word_is(index_of, text, tokens):
    index = index_of(text, unit="word", verbatim=True)
    assert sorted(index.next("").tokens) == sorted(set(tokens))
    assert index.info.tokens == len(tokens)


def test_dropping_punctuation_leaves_only_words(index_of):
    index = index_of(
        "“Well—_really_, it’s 'snake_case'!” ❤\ufe0f山。", unit="word", punctuation="drop"
    )
    assert tidied(index)[0].text == "Well really it 's snake_case 山"
    assert index.count_many(["well really", "Well, really: it's", "!"]).tolist() == [0, 1, 0]
    assert index.count_many(["it`s", "it´s", "itʼs"]).tolist() == [1, 1, 1]
    with pytest.raises(mmmonkey.UsageError, match="punctuation"):
        index_of("a", punctuation="drop")


@pytest.mark.parametrize("unit", ["char", "grapheme", "word", "whitespace"])
def test_what_cannot_be_seen_hides_no_copy(index_of, unit):
    index = index_of("a her\u00adon \u200e\nwa\u200bde\u2060\u0301s می\u200cرود", unit=unit)
    assert index.count_many(["heron\nwadés", "می\u200cرود", "میرود"]).tolist() == [1, 1, 0]
    tokens = 2 if unit in ("word", "whitespace") else 7
    assert next(mmmonkey.overlap(index, ["a heron \ufeff"])).tokens == tokens


def test_quotation_marks_are_straight_only_among_words(index_of):
    text = "“It isn’t,” said ‘Bo’."
    assert index_of(text, unit="word").count("\"It isn't,\" said 'Bo'.") == 1
    assert index_of(text).count("isn't") == 0


def test_a_last_sigma_is_like_any_other(index_of):
    assert index_of("ΣΟΦΟΣ φως", lowercase=True).count_many(["Σ", "ΩΣ", "ς"]).tolist() == [3, 1, 3]


def test_a_sample_puts_no_spaces_among_ideographs(index_of):
    text = "山有小河，水很清。"
    assert mmmonkey.sample(index_of(text, unit="word"), 3, prompt="山") == text


def test_queries_follow_the_rules_but_keep_their_last_blanks(index_of):
    index = index_of("Café au  \nlait, café!", lowercase=True)
    assert index.count("CAFE\u0301") == 2
    assert index.count("café\u00a0") == 1
    assert index.count("au \r\nlait") == 1
    assert index.count("au ") == 0


def test_a_query_is_cut_like_the_corpus(index_of):
    index = index_of("white whale, white\n whale", unit="word")
    assert index.count_many([" white  whale", "whale,white", "white grey whale"]).tolist() == [
        2,
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ("file", [b"\xef\xbb\xbfa \r\n\xff\n\r\n\0\n"]),
        ("line", [b"\xef\xbb\xbfa \r", b"\xff", b"\r", b"\0"]),
        ("paragraph", [b"\xef\xbb\xbfa \r\n\xff", b"\0"]),
    ],
)
@pytest.mark.parametrize("block", [1, 4, 99])
def test_bytes_are_untouched(monkeypatch, documents, expected, block):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    Path("in.bin").write_bytes(b"\xef\xbb\xbfa \r\n\xff\n\r\n\0\n")
    mmmonkey.build(["in.bin"], "out.mmk", unit="byte", documents=documents)
    assert [document.text for document in documents_of("out.mmk")] == [
        text.decode(errors="backslashreplace") for text in expected
    ]


def test_an_id_past_the_bytes_is_scored_as_unknown(index_of):
    scores = mmmonkey.KneserNey(index_of(b"abab"), 2).score_tokens([97, 300])
    assert [token.strip() for token in scores.tokens[:2]] == ["97", "300"]
    assert scores.unknown.tolist() == [False, True, False]


def test_strings_are_cut_into_lines_too():
    mmmonkey.build_from(["a\n\nb ", "", "\ufeffc\r\n"], "out.mmk", documents="line")
    assert [(d.text, d.line) for d in documents_of("out.mmk")] == [("a", 1), ("b", 1), ("c", 3)]


@pytest.mark.parametrize("block", [1, 3, 99])
@pytest.mark.parametrize("dtype", ["uint8", "uint16", ">u4", "int64"])
def test_ids_from_arrays_and_raw_files(monkeypatch, dtype, block):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    ids = np.array([9, 31, 139, 0, 9, 9, 255, 9], dtype)
    np.save("ids.npy", ids)
    ids[1:].tofile("ids.bin")
    mmmonkey.build(["ids.npy"], "array.mmk", unit="id", separator=9)
    mmmonkey.build(["ids.bin"], "raw.mmk", unit="id", separator=9, dtype=dtype)
    for path in "array.mmk", "raw.mmk":
        assert [document.text.tolist() for document in documents_of(path)] == [[31, 139, 0], [255]]


def test_each_row_of_a_matrix_is_a_document():
    np.save("ids.npy", np.asfortranarray([[1, 2, -1], [3, 4, 5]]))
    mmmonkey.build(["ids.npy"], "out.mmk", separator=-1)
    assert [document.text.tolist() for document in documents_of("out.mmk")] == [[1, 2], [3, 4, 5]]


def test_a_producer_may_reuse_its_buffer():
    def documents():
        buffer = np.zeros(2, np.int64)
        for value in 1, 2:
            buffer[:] = value
            yield buffer

    mmmonkey.build_from(documents(), "out.mmk")
    assert [document.text.tolist() for document in documents_of("out.mmk")] == [[1, 1], [2, 2]]
