"""Printing by columns gives what printing by rows gives."""

import random
from contextlib import redirect_stdout
from io import StringIO

import pytest

from mmmonkey.terminal.rows import print_rows
from mmmonkey.verbs.answer import Blocks

PIECES = [*'aaaabbbb  ,"\\=+-@%~\t\n\r\0\x7f\x85é漢＝\u0301\u200b\u202e\udc80', "x" * 20]


@pytest.mark.parametrize("style", [None, "csv", "json"])
@pytest.mark.parametrize("sizes", [[], [1], [3000, 1, 40]])
@pytest.mark.parametrize("pieces", [PIECES, PIECES[:18]])
def test_blocks_print_as_their_rows(monkeypatch, style, sizes, pieces):
    monkeypatch.setattr("mmmonkey.terminal.rows.AT_ONCE", 1100)
    rng, names = random.Random(0), ["query", "count"]
    blocks = [
        [
            ["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(size)],
            [rng.randrange(10 ** rng.randrange(8)) for _ in range(size)],
        ]
        for size in sizes
    ]
    rows = [dict(zip(names, row, strict=True)) for b in blocks for row in zip(*b, strict=True)]
    with redirect_stdout(StringIO()) as by_columns:
        print_rows(names, Blocks(names, blocks), style)
    with redirect_stdout(StringIO()) as by_rows:
        print_rows(names, rows, style)
    assert by_columns.getvalue().split("\n") == by_rows.getvalue().split("\n")


def test_the_rows_before_an_error_are_printed(capsys):
    def rows():
        yield from ([number] for number in range(1500))
        raise KeyError("late")

    with pytest.raises(KeyError):
        print_rows(["n"], Blocks.of(["n"], rows()), "csv")
    assert capsys.readouterr().out.split() == ["n", *map(str, range(1500))]
