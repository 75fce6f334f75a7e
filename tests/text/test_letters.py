"""Graphemes, glyphs, the rules for spaces, and IVTFF."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import oracle
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from saving import tidied

import mmmonkey

PIECES = [*"chaiIn  \n\t\u2003é", "e\u0301", "\u0301", "ch", "aiin", "\r\n"]
CLUSTERS = [
    *"a \r\n\u0301\u200c\u200d\u0600\u0903🇦🇧👩\u1100\u1161\u11a8가각",
    *"অয\u09cd\u1cf5",
    "क्ष",
    "क्\u200dष",
    "👩\u200d👩",
]
GLYPHS = ["ch", "cha", "ai", "aiin", "né"]


def letters(text, unit, glyphs, spaces):
    """The documents of some tidy text."""
    tokens = []
    for run in regex.findall(r"(?s).+" if spaces == "keep" else r"\s+|\S+", text):
        if spaces != "keep" and run.isspace():
            tokens += {"collapse": [" "], "drop": [], "break": [None]}[spaces]
            continue
        rest = regex.findall(r"\X", run) if unit == "grapheme" else list(run)
        while rest:
            size = max(n for n in range(1, len(rest) + 1) if n == 1 or "".join(rest[:n]) in glyphs)
            tokens.append("".join(rest[:size]))
            del rest[:size]
    ends = [-1, *(i for i, token in enumerate(tokens) if token is None), len(tokens)]
    return [tuple(tokens[a + 1 : b]) for a, b in pairwise(ends) if b > a + 1]


def check(path, corpus):
    index = mmmonkey.open(path)
    assert dict(zip(*index.next("")[:2], strict=True)) == Counter(t for d in corpus for t in d)
    assert [document.text for document in tidied(index)] == list(map("".join, corpus))


@pytest.mark.one_in(3)
@pytest.mark.parametrize("spaces", ["keep", "collapse", "drop", "break"])
@pytest.mark.parametrize(("unit", "glyphs"), [("char", []), ("char", GLYPHS), ("grapheme", GLYPHS)])
@given(text=st.lists(st.sampled_from(PIECES), max_size=25).map("".join), block=st.integers(1, 9))
def test_glyphs_and_spaces(monkeypatch, unit, glyphs, spaces, text, block):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    Path("a.txt").write_bytes(f"{text}x".encode())
    corpus = letters(oracle.tidy(f"{text}x", lowercase=True), unit, glyphs, spaces)
    mmmonkey.build("a.txt", "a.mmk", unit=unit, glyphs=glyphs, spaces=spaces, lowercase=True)
    mmmonkey.build("a.mmk", "b.mmk", overwrite=True)
    for path in "a.mmk", "b.mmk":
        check(path, corpus)
        assert mmmonkey.find(mmmonkey.open(path), "x").hits[0].line == text.count("\n") + 1
    assert mmmonkey.open("a.mmk").count(f"{text}x") == (
        spaces != "break" or not regex.search(r"\s", text)
    )


@settings(max_examples=settings().max_examples * 10)
@given(text=st.lists(st.sampled_from(CLUSTERS), max_size=12).map("".join), block=st.integers(1, 9))
def test_graphemes_are_unicodes(monkeypatch, text, block):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    Path("a.txt").write_bytes(f"{text}x".encode())
    mmmonkey.build("a.txt", "a.mmk", unit="grapheme", verbatim=True)
    check("a.mmk", letters(f"{text}x", "grapheme", [], "keep"))


def test_a_file_of_glyphs(index_of):
    Path("glyphs.txt").write_bytes("\ufeff# my glyphs\r\nCH sh \r\n\r\nne\u0301\r\n".encode())
    index = index_of("chshné", glyphs="glyphs.txt", lowercase=True)
    assert (index.info.glyphs, index.info.tokens, index.count("h")) == ("ch né sh", 3, 0)
    with pytest.raises(mmmonkey.CollectionError, match="glyphs="):
        mmmonkey.open([*index.reader.paths, *index_of("ch", lowercase=True).reader.paths])
    Path("glyphs.txt").write_text("ch, sh")
    with pytest.raises(mmmonkey.InputError, match="only spaces"):
        index_of("ch", glyphs="glyphs.txt")


def test_an_invisible_glyph_is_tidied_away(index_of):
    index = index_of("a\u00adba", glyphs=["\u00ad"])
    assert (index.info.tokens, index.count("ab")) == (3, 1)


IVTFF = """#=IVTFF Eva- 2.0 M 5
# a comment.with.dots
<f1r>      <! $L=A $H=1>
<f1r.1,@P0;H>   <%>fa[ch:o]ys.y,kal<!a [note]>.{c'y}<->@200;r!!<$>
<f1r.1,@P0;C>   other
<f2v>      <! $L=B $H=@>
<f2v.7,+P0;H>   <@H=2>qo.k?/
/ dy
<f2v.8,+P0;H>   <@H=3>ol
"""


def test_ivtff():
    def loci(**options):
        mmmonkey.build("a.txt", "a.mmk", **options)
        index = mmmonkey.open("a.mmk")
        return tidied(index)

    Path("a.txt").write_text(IVTFF, newline="\r\n")
    metadata = {"locus": "@P0", "L": "A", "H": "1", "file": "a.txt"}
    first, second, _ = loci(transcriber="H")
    assert (first, second[:3]) == (
        ("fachys y kal c'y \ue0c8r", "f1r", 1, metadata),
        ("qo k?dy", "f2v", 7),
    )
    assert loci(transcriber="H", uncertain_spaces="drop")[0].text.startswith("fachys ykal ")
    assert [locus.line for locus in loci(transcriber="H", pages="H=1,3")] == [1, 8]
    assert [locus.line for locus in loci(transcriber="H", pages={"L": "B", "H": 2})] == [7]
    for options, complaint in [
        ({}, "names: C, H"),
        ({"transcriber": "X"}, "names: C, H"),
        ({"transcriber": "C", "pages": "L=B"}, "No page"),
        ({"pages": "A"}, "such as L=A"),
    ]:
        with pytest.raises(mmmonkey.Error, match=complaint):
            loci(**options)
    Path("a.txt").write_text(IVTFF.replace("ol", "[o:a"))
    with pytest.raises(mmmonkey.InputError, match="line 9, has an unmatched"):
        loci(transcriber="H")


def test_a_real_transliteration(reference):
    mmmonkey.build(reference / "ivtff/ZL3b-n.txt", "a.mmk")
    index = mmmonkey.open("a.mmk")
    assert index.info.documents == 5385
    assert mmmonkey.find(index, "fachys ykal").hits[0][1:3] == ("f1r", 1)
    assert not set(index.next("").tokens) & set("<>[]{}.,:;@$%#0123456789")
