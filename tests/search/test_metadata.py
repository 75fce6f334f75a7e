"""Searching in some of the documents, and counting by a field."""

import csv
import io
import json
import random
import tracemalloc
from pathlib import Path

import pytest

import mmmonkey

DICE = random.Random(0)
RECORDS = [
    {"text": " ".join(DICE.choices(["a", "A", "b", "c"], k=DICE.randint(1, 9)))}
    | DICE.choice([{}, {"genre": "news"}, {"genre": "a=b"}, {"genre": None}])
    | DICE.choice([{}, {"year": 1961}, {"year": 1961.0}, {"year": 987}])
    | DICE.choice([{}, {"by": {"tags": ["x", "y", "x"]}}, {"by": {"tags": ["y"], "old": True}}])
    for _ in range(90)
]
RECORDS[:2] = [{"text": "a b"}] * 2
VALUES = {
    "genre": lambda _, record: [record.get("genre")],
    "year": lambda _, record: [record.get("year")],
    "by.tags": lambda _, record: record.get("by", {}).get("tags", [None]),
    "by.old": lambda _, record: [record.get("by", {}).get("old")],
    "document": lambda number, _: [number],
}


@pytest.fixture
def index(any_index_of, monkeypatch):
    monkeypatch.setattr("mmmonkey.storage.labels.FRAME_SIZE", 200)
    return any_index_of(*RECORDS, unit="word")


def chosen(wanted):
    return [
        number
        for number, record in enumerate(RECORDS)
        if all(set(VALUES[name](number, record)) & set(some) for name, some in wanted.items())
    ]


@pytest.mark.parametrize(
    ("where", "wanted"),
    [
        ("genre=a=b", {"genre": ["a=b"]}),
        (["year=1961", "by.tags=x"], {"year": [1961], "by.tags": ["x"]}),
        (["document=3", "document=70", "document=999"], {"document": [3, 70]}),
        ({"year": [987, 1961.0], "by.old": True}, {"year": [987, 1961], "by.old": [True]}),
        (["genre=", "genre=news"], {"genre": [None, "news"]}),
        ({"genre": "sport"}, {"genre": []}),
    ],
)
def test_where(index, where, wanted):
    words = {number: RECORDS[number]["text"].split() for number in chosen(wanted)}
    hits = [(d, i) for d in words for i, word in enumerate(words[d]) if word in "aA"]
    assert index.count("a", ignore_case=True, where=where) == len(hits)
    assert index.count("", where=where) == sum(map(len, words.values()))
    plain = [(d, i) for d, i in hits if words[d][i] == "a"]
    orders = {"position": plain, "right": sorted(plain, key=lambda h: words[h[0]][h[1] :])}
    for sort, expected in orders.items():
        total, found = mmmonkey.find(index, "a", 5, offset=1, sort=sort, where=where)
        assert (total, [(hit.document, hit.start) for hit in found]) == (len(plain), expected[1:6])


@pytest.mark.parametrize("by", VALUES)
def test_count_by(index, by):
    documents, expected = chosen({"genre": [None, "news"]}), []
    values = {value for number in documents for value in VALUES[by](number, RECORDS[number])}
    for value in sorted(values, key=lambda value: (value is None, value)):
        group = set(documents) & set(chosen({by: [value]}))
        words = [word for number in group for word in RECORDS[number]["text"].split()]
        count = words.count("b") + words.count("c")
        expected.append((value, count, len(words), pytest.approx(1e6 * count / len(words))))
    assert (
        mmmonkey.count_by(index, "b|c", by, pattern=True, where=["genre=", "genre=news"])
        == expected
    )


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("gnere=x", "'gnere'; the fields are 'source', 'document', (?=.*'genre')(?=.*'by.tags')"),
        ("genre", "FIELD=VALUE"),
        ("document=first", "by its number"),
        ([3], "mapping of fields"),
    ],
)
def test_a_wrong_condition_is_named_even_if_nothing_is_found(index_of, where, message):
    with pytest.raises(mmmonkey.UsageError, match=message):
        index_of(*RECORDS, unit="word").count("zebra", where=where)


def test_files_are_chosen_by_name_and_a_field_called_source_is_not_mistaken_for_them(run):
    for name in "news/1.jsonl", "news/2.jsonl", "tales/1.jsonl":
        Path("c", name).parent.mkdir(parents=True, exist_ok=True)
        metadata = {"source": "web", "=n": {"k": "=1+1"}} if "2" in name else {"tags": [1, 2]}
        Path("c", name).write_text(json.dumps({"text": "a b a", **metadata}))
    mmmonkey.build("c", "c.mmk", unit="word")
    index = mmmonkey.open("c.mmk")
    assert index.count("a", where="source=*news/*") == 4
    assert index.count("a", where="metadata.source=web") == 2
    assert [rate.count for rate in mmmonkey.count_by(index, "b", "source")] == [1, 1, 1]
    with pytest.raises(mmmonkey.UsageError, match=r"write metadata\.source=web"):
        index.count("a", where="source=web")

    for verb in "find", "documents":
        rows = list(csv.DictReader(io.StringIO(run(verb, "c.mmk", "b", "--csv").stdout)))
        cells = [(row["tags"], row["metadata.source"], row["'=n.k"]) for row in rows]
        assert cells == [("[1, 2]", "", ""), ("", "web", "'=1+1"), ("[1, 2]", "", "")]
        assert "metadata" not in rows[0]
    printed = run("count", "c.mmk", "A", "-i", "--by", "tags", "--where", "document=0", "--json")
    assert [json.loads(line) for line in printed.stdout.splitlines()] == [
        {"query": "A", "value": tag, "count": 2, "tokens": 3, "per_million": 2e6 / 3}
        for tag in (1, 2)
    ]


def test_a_value_is_the_same_however_a_table_spells_it(index_of):
    spellings = [1921, "1921.0", " 1921 ", "é", "e\u0301", True, "TRUE", "", None]
    index = index_of(*({"text": "a", "k": value, "n": None} for value in spellings))
    rates = [rate[:2] for rate in mmmonkey.count_by(index, "a", "k")]
    assert rates == [(1921, 3), (True, 2), ("é", 2), (None, 2)]
    assert [index.count("a", where=f"k={v}") for v in ("1921.00", "True", "e\u0301")] == [3, 2, 2]
    assert index.count("a", where="n=") == 9
    with pytest.raises(mmmonkey.UsageError, match=r"has the field 'k\.deep'"):
        index.count("a", where="k.deep=1")


def test_the_hits_of_one_document_share_its_metadata():
    mmmonkey.build_from([{"text": "a" * 300, "notes": "n" * 10**5}], "a.mmk")
    tracemalloc.start()
    hits = mmmonkey.find(mmmonkey.open("a.mmk"), "a", None).hits
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(hits) == 300 and peak < 100 * 10**5
