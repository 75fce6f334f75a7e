"""Patterns, and the tools that take them, against brute force."""

import random
import re
from collections import Counter
from fnmatch import fnmatchcase
from itertools import product

import numpy as np
import pytest
from tokenizers import ByteLevelBPETokenizer

import mmmonkey

WORDS = ["a", "A", "an", "An", "and", "ban", "band", "Éa", "éa", "ΣΟΣ", "σος", "*", "?", "|"]
TOKENS = {
    "word": WORDS,
    "whitespace": [*WORDS, "a,b"],
    "char": list("aAbé É*?|"),
    "grapheme": [*"aAb*|", "q̇", "Q̇"],
    "byte": list("aAb*?|"),
    "id": ["1", "2", "3", "70000"],
}
SHAPES = ["*n", "a*", "?an*", "*a*", "??", "σ*ς", "b?n", "*?*d"]
LETTERS = ("char", "grapheme", "byte")


def random_option(dice, unit):
    """As it is typed, and as the runs of tokens' shapes that it stands for."""
    if dice.random() < 0.3:
        least, more = dice.choice([(1, 0), (0, 1), (0, 3), (1, 2), (2, 0)])
        one = "?" if unit in LETTERS else "*"
        typed = one if (least, more) == (1, 0) else f"*{{{least},{least + more}}}"
        return typed, [["*"] * size for size in range(least, least + more + 1)]
    if unit in ("word", "whitespace") and dice.random() < 0.3:
        return (shape := dice.choice(SHAPES)), [[shape]]
    run = dice.choices(TOKENS[unit], k=dice.choice([1, 1, 2]) if unit in LETTERS else 1)
    typed = re.sub(r"([*?| ])", r"\\\1", "".join(run))
    return typed, [[re.sub(r"([*?])", r"[\1]", token) for token in run]]


def random_pattern(dice, unit):
    """Among letters, a | reaches to the spaces on its two sides, so it stands alone there."""
    has_options = unit not in LETTERS or dice.random() < 0.3
    size = 1 if has_options and unit in LETTERS else dice.randint(1, 4)
    pieces = [
        [random_option(dice, unit) for _ in range(dice.choice([1, 1, 3]) if has_options else 1)]
        for _ in range(size)
    ]
    typed = ("" if unit in LETTERS else " ").join("|".join(t for t, _ in each) for each in pieces)
    ways = product(*([run for _, runs in each for run in runs] for each in pieces))
    return typed, {sum(map(tuple, way), ()) for way in ways} - {()}


def brute_force(corpus, runs, ignore_case):
    fold = str.casefold if ignore_case else str
    return sorted(
        {
            (number, start, start + len(run))
            for number, document in enumerate(corpus)
            for run in runs
            for start in range(len(document) - len(run) + 1)
            if all(map(fnmatchcase, map(fold, document[start:]), map(fold, run)))
        }
    )


@pytest.fixture(params=["anchored", "scanned"])
def plan(request, monkeypatch):
    for cost in "FORM_COST", "START_COST", "TOKEN_COST":
        monkeypatch.setattr(
            f"mmmonkey.index.queries.pattern_anchor.{cost}", 999 * (request.param == "scanned")
        )
    monkeypatch.setattr("mmmonkey.index.queries.pattern_anchor.FEW_FORMS", 6)
    monkeypatch.setattr("mmmonkey.index.queries.pattern_matcher.SCANNED", 13)
    monkeypatch.setattr("mmmonkey.index.queries.pattern_matcher.CELLS", 99)


@pytest.mark.one_in(2)
@pytest.mark.parametrize("unit", TOKENS)
def test_every_tool_finds_what_brute_force_does(any_form_of, plan, unit):
    dice, gap = random.Random(unit), "" if unit in LETTERS else " "
    corpus = [[*dice.choices(TOKENS[unit], k=size), TOKENS[unit][0]] for size in (50, 0, 2, 30, 9)]
    texts = [np.array(each, int) if unit == "id" else gap.join(each) for each in corpus]
    index, found_any = any_form_of(*texts, unit=unit), 0
    keys = [[int(t) if unit == "id" else t for t in document] for document in corpus]

    def places(hits):
        return [(hit.document, hit.start, hit.match) for hit in hits]

    def shown(spans):
        return [(d, start, gap.join(corpus[d][start:end])) for d, start, end in spans]

    for _ in range(25):
        typed, runs = random_pattern(dice, unit)
        how = {"pattern": True, "ignore_case": unit != "id" and dice.random() < 0.4}
        spans = brute_force(corpus, runs, how["ignore_case"])
        found_any += bool(spans)
        assert index.count(typed, **how) == len(spans), typed
        orders = {
            "position": spans,
            "left": sorted(spans, key=lambda span: keys[span[0]][: span[1]][::-1]),
            "right": sorted(spans, key=lambda span: keys[span[0]][span[2] :]),
        }
        for sort, expected in orders.items():
            total, hits = mmmonkey.find(index, typed, 7, offset=2, sort=sort, **how)
            assert (total, places(hits)) == (len(spans), shown(expected[2:9])), (typed, sort)
        pages = (
            mmmonkey.find(index, typed, limit, offset=offset, sort="random", **how).hits
            for offset, limit in [(0, 3), (3, None)]
        )
        assert sorted(places(hit for page in pages for hit in page)) == sorted(shown(spans))

        filled = mmmonkey.ngrams(index, top=None, like=typed, ignore_case=how["ignore_case"])
        filled = [(gap.join(map(str, text)) if unit == "id" else text, n) for text, n in filled]
        assert dict(filled) == Counter(text for _, _, text in shown(spans))
        near = Counter(
            token
            for d, start, end in spans
            for token in keys[d][max(start - 2, 0) : start] + keys[d][end : end + 2]
        )
        rows = mmmonkey.collocates(index, typed, 2, top=None, **how)
        assert {row.token: row.count for row in rows} == near
    assert found_any > 10


def test_a_plain_querys_lines_are_sorted_by_the_nearest_words_to_their_left(any_form_of):
    index = any_form_of("z a x", "b x y", "x", "a b x", "b a x", unit="word")
    hits = mmmonkey.find(index, "x", sort="left").hits
    assert [hit.document for hit in hits] == [2, 4, 0, 1, 3]


def test_without_the_option_every_character_is_plain(index_of):
    index = index_of("A * b? a * B? a x b", unit="word")
    assert index.count("a * b?") == 0
    assert index.count("a * b?", ignore_case=True) == 2
    assert index.count("", ignore_case=True) == index.count("") == 11


def test_a_patterns_words_are_tidied_and_cut_as_the_corpus_was(index_of):
    index = index_of("Well-known, well-read; Brown’s café 東京 ſoft", unit="word", lowercase=True)
    for pattern, expected in [
        ("WELL-*", ["well - known", "well - read"]),
        ("*’S caf*e\u0301", ["brown 's café"]),
        ("well-read|known,", ["known ,", "well - read"]),
        ("東*", ["東京"]),
    ]:
        assert [text for text, _ in mmmonkey.ngrams(index, like=pattern)] == expected


def test_the_commonest_fillings_come_first(index_of):
    index = index_of("as big as, as old as, as old as, as red as, as as", unit="word")
    found = mmmonkey.ngrams(index, top=3, like="as ??* as")
    assert list(found) == [("as old as", 2), ("as big as", 1), ("as red as", 1)]
    assert list(mmmonkey.ngrams(index, like="as ??* as", min_count=2)) == [("as old as", 2)]


def test_a_shape_is_narrowed_down_in_a_large_vocabulary(index_of):
    words = [
        "".join(letters) for size in (1, 2, 3, 4) for letters in product("sSſkéÉ", repeat=size)
    ]
    index = index_of(" ".join(words), unit="word")
    for shape, case in product(["s", "Sk", "sé*", "kſ?É", "*sk", "ÉÉÉÉ", "é?"], [False, True]):
        regex = re.compile(shape.replace("?", ".").replace("*", ".*"), re.I if case else 0)
        assert index.count(shape, True, case) == len(list(filter(regex.fullmatch, words)))


def test_bytes_are_found_in_any_case_of_their_letters(index_of):
    assert index_of("ΩMÉGA ωméga omega", unit="byte").count("Ωméga", ignore_case=True) == 2


def test_a_tokenizers_text_is_found_however_it_is_cut_and_cased(any_index_of, plan):
    texts = ["The end of it", "at the top of", '"THE cat of', "the very end of", "Ωμέγα ωμέγα"]
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts[:2] * 9 + [" cat very"] * 9, 300, show_progress=False)
    tokenizer.save("t.json")
    index = any_index_of(*texts, tokenizer="t.json")
    for pattern, case, documents in [
        ("the * of", False, [1]),
        ("the * of", True, [0, 1, 2]),
        ("the *{1,2} of", False, [1, 3]),
        ("end|cat of", False, [0, 2, 3]),
        ("ΩΜΈΓΑ", True, [4, 4]),
    ]:
        hits = mmmonkey.find(index, pattern, pattern=True, ignore_case=case).hits
        assert [hit.document for hit in hits] == documents
    with pytest.raises(mmmonkey.UsageError, match="needs an index of words"):
        index.count("th*", pattern=True)


@pytest.mark.parametrize(
    ("unit", "pattern", "message"),
    [
        ("word", "a *{3,1} b", r"character 3 \(a ▶\*\{3,1\} b\): .* lesser bound"),
        ("word", "a *{2,} b", "character 3 .* both bounds"),
        ("word", "a *{2", "character 3 .* both bounds"),
        ("word", "a*{1,2}", "character 2 .* a space on each side"),
        ("word", "cat | dog", "character 5 .* each side"),
        ("word", "cat|", "character 4 .* each side"),
        ("word", "a||b", "character 3 .* each side"),
        ("word", "ab\\", "character 3 .* backslash"),
        ("char", "un*able", r"character 3 .* write \? for any one"),
        ("word", " ", "at least one token"),
        ("word", "*{0}", "at least one token"),
        ("word", "a *{0,60} b *{0,60}", "at most 100 tokens, not 120"),
        ("word", "a* " * 51, "at most 50 words"),
        ("word", "a" * 10_001, "at most 10,000 characters"),
        ("word", [1], "must be text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_pattern_is_pointed_at(index_of, unit, pattern, message):
    with pytest.raises(mmmonkey.UsageError, match=message):
        index_of("a b", unit=unit).count(pattern, pattern=True)


def test_a_rare_word_keeps_the_rest_of_the_corpus_unread(index_of, monkeypatch):
    index = index_of("the cat of " * 20_000 + "the aardvark of", unit="word")
    monkeypatch.delattr("mmmonkey.index.queries.pattern_matcher.PatternHits._scan")
    assert index.count("the *{0,2} aard* of|in", pattern=True) == 1


def test_a_joiner_is_no_word_but_stays_inside_one(index_of):
    index = index_of("I 👩\u200d👧 می\u200cروم", unit="word", punctuation="drop")
    assert [text for text, _ in mmmonkey.ngrams(index, like="*")] == ["I", "می\u200cروم"]


@pytest.mark.parametrize(
    ("unit", "pattern", "expected"),
    [
        ("word", "* *", [("a b", 2), ("b a", 1)]),
        ("word", "*{2} *", [("a b a", 1), ("b a b", 1)]),
        ("char", "??", [(" b", 2), ("a ", 2), (" a", 1), ("b ", 1)]),
    ],
)
def test_a_pattern_that_anything_fills_takes_no_search(
    any_index_of, monkeypatch, unit, pattern, expected
):
    monkeypatch.delattr("mmmonkey.index.queries.pattern_matcher.PatternHits.spots")
    assert list(mmmonkey.ngrams(any_index_of("a b a b", "c", unit=unit), like=pattern)) == expected
