"""Parts of more than 2^32 rows."""

from pathlib import Path

import forge
import numpy as np

import mmmonkey
from mmmonkey.suffixes._context_tree import document_positions
from mmmonkey.suffixes._part import Part, Parts, key_levels, sign_words

TEXTS = ["a b " * 140 + "c", "é b, a c d " * 30, "b", "a b " * 80]


def answers(index):
    return [
        index.count_many(["a b", "c", "b a c", ""]).tolist(),
        index.next("a ").counts.tolist(),
        list(index.concordance()),
        [list(mmmonkey.find(index, "b", 300, sort=sort)) for sort in ("position", "right")],
        mmmonkey.entropy_profile(index, 3),
        mmmonkey.sample(index, 3, 99, seed=0),
        mmmonkey.KneserNey(index).score(TEXTS).perplexity,
        mmmonkey.bags(index, 2),
    ]


def test_wide_columns_give_the_same_answers(index_of):
    narrow = index_of(*TEXTS, order=3)
    sections, settings = forge.read(Path(narrow.reader.paths[0]).read_bytes())
    assert len(sections[1, "large"])
    for name in "first_rows", "large":
        sections[1, name] = sections[1, name].astype("u8")
    Path("wide.mmk").write_bytes(forge.write(sections, settings))
    wide = mmmonkey.open("wide.mmk")
    mmmonkey.verify(wide, deep=True)
    assert repr(answers(wide)) == repr(answers(narrow))


def test_rows_and_positions_past_32_bits():
    """Only the last row is filled in, so the files are sparse."""

    def zeros(name, dtype, size):
        return np.memmap(name, dtype, "w+", shape=size)

    rows = 2**32 + 8
    tokens, suffixes = zeros("t", "u1", rows + 9), zeros("s", "u1", rows * 33 // 8 + 8)
    tokens[rows - 1] = 2
    suffixes[-16:-8] = np.array([(rows - 1) << 31], "<u8").view("u1")
    bounds = np.array([0, rows + 1], "u8")
    columns = [zeros("l", "u1", rows), np.zeros(1, "u4"), zeros("g", "u8", sign_words(rows))]
    columns += [np.zeros(0, "u8"), np.array([0, 0, rows - 1, rows], "u8")]
    starts = np.array([0, rows - 1, rows + 1], "u8")
    part = Part(
        tokens, starts, 2, bounds, suffixes, *columns, zeros("k", "u8", sum(key_levels(rows)))
    )
    parts = Parts([part])
    assert parts.rows_before(2) == [rows - 1]
    assert part.positions(rows - 1, rows).tolist() == [rows - 1]
    assert document_positions(parts, 0, rows - 1, rows).tolist() == [rows - 1]
    assert parts.symbols(0, rows - 1, 5).tolist() == [2]
