"""Indexes of format version 1 keep their text rules, alone and beside newer ones."""

import shutil
from pathlib import Path

import pytest
from saving import tidied

import mmmonkey

FORMATS = Path(__file__).parents[2] / "formats"
WORDS = {"unit": "word", "lowercase": True}


@pytest.fixture
def shelf():
    Path("shelf").mkdir()
    shutil.copy(FORMATS / "v1-words.mmk", "shelf/1.mmk")
    mmmonkey.build_from(["The miller’s cart, and 李子"], "shelf/2.mmk", **WORDS)
    return mmmonkey.open("shelf")


@pytest.mark.parametrize("rebuilt", [False, True])
def test_queries_still_match_the_tokens(rebuilt):
    paths = [FORMATS / "v1-words.mmk", FORMATS / "v1-graphemes.mmk"]
    if rebuilt:
        for path in paths:
            mmmonkey.build(path, path.name)
        paths = [path.name for path in paths]
    words, graphemes = map(mmmonkey.open, paths)
    queries = ["miller’s boy said “no”", "plu\u00adms", "李子熟了", "ΚΟΣΜΟΣ", "miller's", "李子"]
    assert words.count_many(queries).tolist() == [1, 1, 1, 1, 1, 0]
    assert graphemes.count_many(["অ্যাপ ক্ষ", "যা", "x\u200by", "xy"]).tolist() == [1, 1, 1, 0]
    text = (FORMATS / "v1-words.txt").read_text("utf-8")
    assert next(mmmonkey.overlap(words, [text])).share == 1


def test_a_folder_of_both_is_asked_by_each_file_s_rules(shelf):
    assert shelf.count_many(["the", "miller’s", "李子", "李子熟了"]).tolist() == [4, 2, 1, 1]
    assert mmmonkey.find_documents(shelf, ["miller's cart"]).tolist() == [0, 1]
    assert mmmonkey.entropy(shelf, 1).ngrams == shelf.info.tokens
    Path("t.txt").write_text("The miller’s boy", "utf-8")
    assert next(mmmonkey.overlap(shelf, mmmonkey.read_items(shelf, "t.txt"))).share == 1
    assert [row.share for row in mmmonkey.overlap(shelf, ["李子熟了", "李子熟"])] == [1, 0]


def test_merging_both_brings_the_older_up_to_date(shelf):
    mmmonkey.build("shelf", "merged.mmk")
    mmmonkey.build(FORMATS / "v1-words.txt", "fresh.mmk", **WORDS)
    merged, fresh = mmmonkey.open("merged.mmk"), mmmonkey.open("fresh.mmk")
    older, newer = (mmmonkey.find(merged, "cart").hits[number] for number in (0, -1))
    assert (older.char_start, newer.char_start, newer.left) == (None, 13, "The miller’s ")
    assert merged.document(0).text == tidied(fresh)[0].text
    assert merged.count_many(["miller's", "plums", "李子"]).tolist() == [3, 1, 2]
    assert [mmmonkey.find(merged, word).hits[0].line for word in ("plums", "船", "cart")] == [
        1,
        2,
        3,
    ]


def test_text_added_to_letters_brings_them_up_to_date():
    Path("more.txt").write_text("xy")
    mmmonkey.build([FORMATS / "v1-graphemes.mmk", "more.txt"], "merged.mmk")
    index = mmmonkey.open("merged.mmk")
    assert index.count("অ্যা") == 1
    assert [hit.line for hit in mmmonkey.find(index, "xy").hits] == [2, 1]
