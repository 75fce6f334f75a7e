"""Apostrophes, ligatures, case and graphemes, by today's rules and beside older ones."""

import random
import unicodedata
from itertools import accumulate
from pathlib import Path

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import mmmonkey
from mmmonkey.text.normal_forms import normalized
from mmmonkey.text.rules import Rules

FRENCH = "L’oiseau boit. C'est l'oiseau d'Hugo, un oiseau; Hugo's the birds' friend, said 'l'."
WORDS = {"unit": "word", "lowercase": True}


@pytest.mark.parametrize("punctuation", ["keep", "drop"])
def test_a_word_is_found_beside_an_apostrophe(any_form_of, punctuation):
    index = any_form_of(FRENCH, "my_own", "x", punctuation=punctuation, **WORDS)
    counts = {"oiseau": 3, "hugo": 2, "l'oiseau": 2, "Hugo’s": 1, "'s": 1, "birds'": 1, "own": 0}
    counts |= {"l'": 3, "c' est l’ oiseau": 1, "said 'l'": 1}
    assert {query: index.count(query) for query in counts} == counts
    assert index.count_many([*counts] * 9).tolist() == [*counts.values()] * 9
    assert [mmmonkey.find(index, query).total for query in counts] == [*counts.values()]
    assert index.count("L' * boit", pattern=True) == 1
    assert index.next("d'").tokens == index.next_many(["d'"]).ids.tolist() == ["hugo"]


def test_a_sample_closes_such_words_up(index_of):
    text = "Puis d'abord Ida's cat, 'own' air"
    index = index_of(text, unit="word")
    assert mmmonkey.sample(index, 4, prompt="Puis") == text
    assert mmmonkey.sample(index, 4, prompt="Puis d'") == text


@pytest.mark.parametrize("block", [1, 3, 1000])
def test_merging_keeps_them(monkeypatch, block):
    mmmonkey.build_from([FRENCH], "a.mmk", **WORDS)
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    mmmonkey.build("a.mmk", "b.mmk")
    assert list(mmmonkey.open("b.mmk").concordance()) == list(mmmonkey.open("a.mmk").concordance())


@pytest.mark.parametrize("unit", ["char", "grapheme", "word", "whitespace"])
def test_ligatures_hide_no_copy(index_of, unit):
    index = index_of(text := "An oﬃce ﬂoor in Ĳburg, \ufeb3\ufefc\ufee1 ﬁn", unit=unit)
    [hit] = mmmonkey.find(index, "office floor in IJburg, سلام").hits
    assert hit.match == text[hit.char_start : hit.char_end] == text[3:-3]
    assert index.count("ﬁn") == index.count("fin") == 1


@pytest.mark.parametrize("lowercase", [False, True])
@pytest.mark.parametrize("unit", ["char", "word"])
def test_every_case_is_found(index_of, unit, lowercase):
    text = "İnci inci İNCİ, ſalt SALT, ᎣᏏᏲ ꭳꮟᏺ, µm Μm, sık sik"
    index = index_of(text, unit=unit, lowercase=lowercase)
    counts = {"inci": 3, "İNCİ": 3, "salt": 2, "ᎣᏏᏲ": 2, "ꭳꮟᏺ": 2, "μm": 2, "sık": 1}
    assert {query: index.count(query, ignore_case=True) for query in counts} == counts
    assert index.count_many(["inci", "salt"]).tolist() == ([3, 2] if lowercase else [1, 0])


PIECES = [*"a1#' 山🇳🇴👩🚒🏿❤ℹ\u200d\ufe0f\u20e3\u0301\U000e0067\u0903", "🏴"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map("".join), st.integers(1, 9))
def test_no_token_ends_inside_a_grapheme(monkeypatch, text, block):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", block)
    Path("a.txt").write_text(text := "x" + text, "utf-8")
    mmmonkey.build("a.txt", "a.mmk", unit="word", verbatim=True)
    hits = mmmonkey.find(mmmonkey.open("a.mmk"), "*", None, pattern=True).hits
    assert "".join(hit.match for hit in hits) == text.replace(" ", "")
    assert {hit.char_end for hit in hits} <= set(accumulate(map(len, regex.findall(r"\X", text))))


@pytest.mark.parametrize("punctuation", ["keep", "drop"])
def test_stray_marks_lie_where_they_were_typed(index_of, punctuation):
    marks = "\ufe0f\ufe0f"
    texts = [f"Bye ☀\ufe0f {marks} now", f"☀\ufe0f {marks} {marks}", f"café {marks}"]
    index = index_of(*texts, unit="word", punctuation=punctuation)
    places = [(n, m.start()) for n, text in enumerate(texts) for m in regex.finditer(marks, text)]
    hits = mmmonkey.find(index, marks).hits
    assert [(hit.document, hit.char_start, hit.match) for hit in hits] == [
        (*place, marks) for place in places
    ]


@pytest.mark.parametrize("form", ["NFC", "NFKD"])
def test_long_runs_of_marks_are_in_order_before_python_sees_them(monkeypatch, form):
    """It would take quadratic time to order them."""
    marks = "\u0301\u0323\u0344\u0f73\u0903\u0327"
    text = "aé" + "".join(random.Random(0).choices(marks, [9, 9, 9, 9, 1, 9], k=900)) + "b"
    seen = []

    def normalize(form, text):
        seen.append(text)
        return unicodedata.normalize(form, text)

    monkeypatch.setattr("mmmonkey.text.normal_forms.normalize", normalize)
    assert normalized(form, text) == unicodedata.normalize(form, text)
    assert unicodedata.is_normalized("NFD", seen[-1][2:])


@pytest.fixture
def both_editions(monkeypatch):
    """The same text in an index of edition 2, and in one of today's."""

    def build(old, new, **options):
        Path("shelf").mkdir()
        with monkeypatch.context() as patch:
            patch.setattr("mmmonkey.building.build.Rules", lambda **own: Rules(**own, edition=2))
            mmmonkey.build_from([old], "shelf/1.mmk", **options)
        mmmonkey.build_from([new], "shelf/2.mmk", **options)
        return mmmonkey.open("shelf")

    return build


def test_edition_2_keeps_its_rules(both_editions):
    shelf = both_editions("l'or ﬁn İ 🇳🇴", "l'or ﬁn İ 🇳🇴.", **WORDS)
    queries = ["or", "l'or", "fin", "ﬁn", "i", "🇴", "🇳🇴"]
    assert shelf.count_many(queries).tolist() == [1, 2, 1, 2, 1, 1, 2]
    mmmonkey.build("shelf", "merged.mmk")
    assert mmmonkey.open("merged.mmk").count_many(queries).tolist() == [2, 2, 2, 2, 2, 0, 2]


def test_a_folder_of_both_is_matched_in_the_newer_tokens(both_editions):
    shelf = both_editions("so Ida's 🇳🇴 l'or went", "l'or went home", **WORDS)
    text = "and Ida's 🇳🇴 l'or went home"  # and, Ida, 's, the flag, l', or, went, home
    lengths, counts = shelf.matches(text)
    assert lengths.tolist() == [0, 1, 2, 3, 4, 5, 6, 4]
    assert counts.tolist() == [0, 1, 1, 1, 1, 1, 1, 1]
    [row] = mmmonkey.overlap(shelf, [text], 4)
    assert [(span.text, span.sources[0].document) for span in row.spans] == [
        ("Ida's 🇳🇴 l'or went", 0),
        ("l'or went home", 1),
    ]
