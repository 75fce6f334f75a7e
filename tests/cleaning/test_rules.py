"""What `clean` removes, against the slow and obvious way to do it."""

import functools
import itertools
import json
import os
import random
from pathlib import Path

import forge
import naive
import pytest
from corpora import SPELLINGS
from naive import OPTIONS, covered, holds, jaccard
from shards import lines_of, save, save_lines

import mmmonkey
from mmmonkey.building.budget import Budget

BARE_WORDS = {"unit": "word", "lowercase": True, "punctuation": "drop"}


def random_corpus(rng, spelling):
    """New text, copies, and patchworks of both, with periodic stretches."""
    symbols, documents = rng.choice([2, 5, 300]), []

    def piece():
        match rng.randrange(5) if documents else 0:
            case 0 | 1:
                return [rng.randrange(symbols) for _ in range(rng.choice([1, 3, 20, 150]))]
            case 2:
                return [rng.randrange(symbols) for _ in range(rng.randint(1, 3))] * rng.randint(
                    1, 70
                )
        earlier = rng.choice(documents)
        return earlier[rng.choice([0, rng.randrange(len(earlier))]) :][: rng.choice([9, 140, 999])]

    for _ in range(rng.randint(2, 14)):
        documents.append([n for _ in range(rng.choice([1, 1, 2, 4])) for n in piece()])
        documents += [rng.choice(documents)] * (rng.random() < 0.3)
    if spelling.unit == "byte":  # none that is blank, or part of a character
        documents = [[-(n % 60) - 40 for n in document] for document in documents]
    return list(map(spelling.tokens, documents))


def random_options(rng, documents, names):
    def excerpt(lengths):
        document = rng.choice(documents)
        return document[rng.choice([0, rng.randrange(len(document))]) :][: rng.choice(lengths)]

    options = {
        "drop": rng.sample(range(len(documents)), rng.randint(1, 2)),
        "drop_query": [excerpt([9, 30]) for _ in range(rng.randint(1, 2))],
        "against": [excerpt([1, 3, 7, 8, 40]) + excerpt([0, 0, 12]) for _ in range(3)],
        "duplicates": True,
        "near": rng.choice([0.1, 0.5, 0.8, 1]),
        "cut_repeats": True,
    }
    return {name: options[name] for name in names}


def keywords(options, spelling, length):
    given = dict(options)
    if "cut_repeats" in given:
        given |= {"cut_at": "token", "cut_length": length}
    if "drop" in given:
        given["drop"] = [f"document={number}" for number in given["drop"]]
    if "drop_query" in given:
        given["drop_query"] = list(map(spelling.query, given["drop_query"]))
    if "against" in given:
        import pyarrow.parquet

        items = pyarrow.table({"text": list(map(spelling.query, given["against"]))})
        pyarrow.parquet.write_table(items, "items.parquet")
        given |= {"against": "items.parquet", "min_length": length, "any_match": True}
    return given


def sections_of(path):
    """But for where the documents came from."""
    sections, settings = forge.without_lineage(path)
    apart = ("sources", "document_lines", "outline", "page_sums")
    kept = {key: a for key, a in sections.items() if not any(n in str(key) for n in apart)}
    return kept, settings


EVERY_CHOICE = [
    names for count in range(len(OPTIONS) + 1) for names in itertools.combinations(OPTIONS, count)
]


UNITS = ["char", "word", "byte", "id", "sparse id"]


@pytest.mark.one_in(3)
@pytest.mark.parametrize("unit", UNITS)
def test_every_combination(any_index_of, index_of, small_steps, unit, monkeypatch, request):
    rng, spelling = random.Random(request.node.name), SPELLINGS[unit]
    for names in EVERY_CHOICE[UNITS.index(unit) :: 5]:
        if unit in ("char", "byte"):  # a phrase is whole words, and these have none
            names = [name for name in names if name != "drop_query"]
        documents, length = random_corpus(rng, spelling), rng.choice([1, 2, 4, 13, 127, 128, 200])
        seen = rng.randrange(len(documents) // 2) if {*names} & {*OPTIONS[3:]} else 0
        options = random_options(rng, documents[seen:], names)
        given = keywords(options, spelling, length) | {"overwrite": True}
        if seen:
            given["seen"] = index_of(*map(spelling.query, documents[:seen]), unit=spelling.unit)
        index = any_index_of(*map(spelling.query, documents[seen:]), unit=spelling.unit)
        budget = Budget(10**8, rng.randint(1, 3))
        monkeypatch.setattr("mmmonkey.cleaning.clean.plan_budget", lambda *_, b=budget: b)
        monkeypatch.setattr("mmmonkey.cleaning.clean.SHARE_FOR_TABLES", rng.choice([4, 10**5]))
        small_steps(rng)
        monkeypatch.setattr(
            "mmmonkey.suffixes.construction.reused_rows.STEP", rng.choice([50, 1000])
        )
        monkeypatch.setattr("mmmonkey.suffixes.construction.row_filter.STEP", rng.choice([20, 150]))
        monkeypatch.setattr(Budget, "page_cache", lambda _: 10**8)
        corpus, log = naive.clean(documents, length, seen, **options)
        if not corpus:
            with pytest.raises(mmmonkey.UsageError, match="No document would be left"):
                mmmonkey.clean(index, "out.mmk", **given)
            continue

        cleaned = mmmonkey.clean(index, "out.mmk", log="log.jsonl", **given)
        entries = lines_of("log.jsonl")
        assert [(e["document"], e["start"], e["tokens"], e["reason"]) for e in entries] == log
        assert cleaned[:2] == (len(corpus), sum(map(len, corpus.values())))
        assert [name.replace("-", "_") for name in cleaned.removed] == list(names)
        for reason, removed in cleaned.removed.items():
            assert removed.tokens == sum(tokens for *_, tokens, why in log if why == reason)
        check_matches(entries, dict(enumerate(documents, -seen)), options, length)

        expected = list(map(spelling.query, corpus.values()))
        monkeypatch.setattr("mmmonkey.building.build.plan_budget", lambda *_: Budget(10**8, 1))
        mmmonkey.build_from(expected, "fresh.mmk", unit=spelling.unit)
        assert sections_of("out.mmk") == sections_of("fresh.mmk")
        mmmonkey.clean(index, "out.jsonl", **given)
        if unit == "byte":
            expected = [text.decode() for text in expected]
        assert [record["text"] for record in lines_of("out.jsonl")] == expected

        save_lines("in.jsonl", [{"text": text_of(spelling, own)} for own in documents[seen:]])
        given |= {"log": "log.jsonl", "unit": spelling.unit}
        assert mmmonkey.clean("in.jsonl", "out.jsonl", **given)[:3] == cleaned[:3]
        assert [record["text"] for record in lines_of("out.jsonl")] == expected
        check_matches(lines_of("log.jsonl"), dict(enumerate(documents, -seen)), options, length)


def text_of(spelling, tokens):
    return text.decode() if isinstance(text := spelling.query(tokens), bytes) else text


def check_matches(entries, documents, options, length):
    """Each names the first item or copy, among what the options before its own had left."""

    @functools.cache
    def left_for(reason):
        earlier = OPTIONS[: OPTIONS.index(reason.replace("-", "_"))]
        gone = {e["document"] for e in entries if e["reason"].replace("-", "_") in earlier}
        left = {number: own for number, own in documents.items() if number not in gone}
        return left, covered(left, length)[1]

    for entry in entries:
        own, match, reason = documents[entry["document"]], entry["match"], entry["reason"]
        first = match.get("document", 0) + min(documents) * match.get("seen", False)
        if reason == "against":
            items = options["against"]
            assert match["item"] == [holds(own, item, length) for item in items].index(True)
        elif reason == "duplicates":
            assert first == min(n for n, other in left_for(reason)[0].items() if other == own)
        elif reason == "near":
            assert first < entry["document"] and first in left_for("cut-repeats")[0]
            assert jaccard(own, documents[first]) >= options["near"]
        elif reason == "cut-repeats":
            assert (first, match["start"]) == left_for(reason)[1][own[entry["start"] :][:length]]


def texts_left(index, **options):
    mmmonkey.clean(index, "out.jsonl", overwrite=True, **options)
    return [record["text"] for record in lines_of("out.jsonl")]


def test_a_copy_stays_if_its_first_is_dropped(any_index_of):
    index = any_index_of("a b c d", "a b c d", "a b c d", "x a b c d", unit="word")
    options = {"duplicates": True, "cut_repeats": True, "cut_length": 3, "cut_at": "token"}
    assert texts_left(index, drop="document=0", **options) == ["a b c d", "x"]


def test_each_drop_removes_by_itself(index_of):
    records = [{"text": t, "lang": lang, "year": y} for t, lang, y in ["ae1", "bf2", "cg3", "de4"]]
    assert texts_left(index_of(*records), drop=["lang=f", "year=4", "lang=g"]) == ["a"]


def test_a_name_that_exists_means_that_file_alone(cleaned):
    for name in "report [1].txt", "report 1.txt", "report 2.txt":
        save(f"c/{name}", name)
    cleaned("c", "out/", drop="source=c/report [1].txt")
    assert sorted(os.listdir("out")) == ["report 1.txt", "report 2.txt"]
    assert cleaned("c", "out.jsonl", drop="source=c/report [12].txt").documents == 1
    mmmonkey.build("c", "c.mmk")
    found = mmmonkey.find(mmmonkey.open("c.mmk"), "report", where="source=c/report [1].txt")
    assert [hit.source for hit in found.hits] == ["c/report [1].txt"]


@pytest.mark.parametrize(
    "reading", [BARE_WORDS, {"unit": "char", "lowercase": True}, {"unit": "byte"}, {"unit": "word"}]
)
def test_duplicates_are_the_same_text_whatever_the_tokens(cleaned, reading):
    different = ["3 * 4 =", "3 / 4 =", "Go", "go", "go.", "a  b", "a b", "it's", "it’s", "🙂", "🙁"]
    different += ["café\nau lait", " Go", "", "", " "]
    copies = ["🙂", "cafe\u0301 \r\nau\u00a0la\u00adit\n", "Go "]
    save_lines("a.jsonl", [{"text": text} for text in different + copies])
    result = cleaned("a.jsonl", "b.jsonl", reading, duplicates=True, log="log.jsonl")
    assert [record["text"] for record in lines_of("b.jsonl")] == different
    assert (result.documents, result.removed["duplicates"].documents) == (len(different), 3)
    log = lines_of("log.jsonl")
    assert [(entry["line"], entry["match"]["line"]) for entry in log] == [
        (17, 10),
        (18, 12),
        (19, 3),
    ]


def test_verbatim_duplicates_are_the_same_in_every_character(cleaned):
    save_lines("a.jsonl", [{"text": text} for text in ("a", "a ", "a")])
    assert cleaned("a.jsonl", "b.jsonl", {"verbatim": True}, duplicates=True).documents == 2


def test_what_was_seen_may_be_any_index_or_files(cleaned):
    old = [" ".join(f"{letter}{n}" for n in range(60)) for letter in "abc"]
    mmmonkey.build_from(old[:1], "a.mmk", unit="word", compact=True)
    save_lines("b.jsonl", [{"text": text} for text in old[1:]])
    new = [old[0], "x", old[1] + " more", "x", old[2]]
    save_lines("today.jsonl", [{"text": text} for text in new])
    cleaned("today.jsonl", "out.jsonl", duplicates=True, near=0.9, seen=["a.mmk", "b.jsonl"])
    assert lines_of("out.jsonl") == [{"text": "x"}]
    mmmonkey.build_from(old, "letters.mmk")
    assert cleaned("today.jsonl", "out.jsonl", duplicates=True, seen="letters.mmk").documents == 2
    with pytest.raises(mmmonkey.CollectionError, match="differ in unit="):
        cleaned("today.jsonl", "out.jsonl", near=0.9, seen="letters.mmk")


def test_files_and_test_files_each_take_the_fields_that_they_have():
    leak = "one two three four five six seven eight"
    chats = [{"messages": [{"content": "Hello"}, {"content": text}]} for text in (leak, "no")]
    save_lines("chat.jsonl", chats)
    save_lines("plain.jsonl", [{"text": leak}, {"text": "no"}])
    save_lines("test.jsonl", [{"question": leak}])
    options = {"against": "test.jsonl", "overwrite": True}
    mmmonkey.clean("chat.jsonl", "out.jsonl", field=["question", "messages.content"], **options)
    assert lines_of("out.jsonl") == chats[1:]
    assert texts_left("plain.jsonl", against="test.jsonl", field="question") == ["no"]
    with pytest.raises(mmmonkey.InputError, match="no field 'qestion'"):
        mmmonkey.clean("plain.jsonl", "out.jsonl", field="qestion", **options)


def test_short_items_are_counted(index_of):
    long = "a b c d e f g h"
    index = index_of("Yes", "Yes indeed", "Oh Yes", f"x {long} y", unit="word")
    Path("test.jsonl").write_text(
        json.dumps({"q": long, "a": "Yes", "id": 7}) + '\n{"q": "z", "a": ""}'
    )
    options = {"against": "test.jsonl", "field": ["q", "a"], "log": "log.jsonl", "any_match": True}
    cleaned = mmmonkey.clean(index, "out.jsonl", **options)
    assert (cleaned.items, cleaned.short_items) == (2, 2)
    assert [record["text"] for record in lines_of("out.jsonl")] == ["Yes indeed", "Oh Yes"]
    item = {"file": "test.jsonl", "item": 0, "line": 1, "metadata": {"id": 7}}
    assert [e["match"] for e in lines_of("log.jsonl")] == [item | {"field": name} for name in "aq"]
