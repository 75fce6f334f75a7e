"""`overlap` over several test files, as a pipeline's guard."""

import csv
import json
import re
from pathlib import Path

import pytest

import mmmonkey

LONG = " ".join(f"wording{n}" for n in range(20))
HALF = " ".join(LONG.split()[:14])
OTHER = " ".join(f"verse{n}" for n in range(9))


def write(path, *records):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.fixture
def index():
    write("web.jsonl", *({"text": f"{LONG} {n} yes"} for n in range(5)), {"text": HALF})
    write("<b>.jsonl", {"text": f"{OTHER} . {LONG}", "url": "<i>"}, {"text": "no way"})
    mmmonkey.build(["web.jsonl", "<b>.jsonl"], "a.mmk", unit="word")
    write(
        "tests/one.jsonl",
        {"id": "a", "q": "all new", "a": LONG, "item": {"n": 1}},
        {"id": "b", "q": OTHER, "a": "yes"},
        {"id": "c", "q": "nothing here", "a": "yes"},
        {"id": "d", "q": "nothing", "a": None},
    )
    write("tests/two.jsonl", {"id": 5, "q": "yes", "a": "never"})
    write("three.jsonl", {"q": "no way", "a": ""})
    return mmmonkey.open("a.mmk")


FIELDS = "--field", "q", "--field", "a"


def test_rows_name_their_file_their_own_fields_and_what_matched(index, run):
    options = *FIELDS, "--keep", "id", "--keep", "item", "--keep", "q", "--only-matches"
    done = run("overlap", "a.mmk", "tests", "three.jsonl", *options, "--json")
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert [(r["item"], r["file"], r["line"], r["id"], r["fields"], r["leaked"]) for r in rows] == [
        (0, "tests/one.jsonl", 1, "a", ["a"], True),
        (1, "tests/one.jsonl", 2, "b", ["q", "a"], True),
        (2, "tests/one.jsonl", 3, "c", ["a"], False),
        (4, "tests/two.jsonl", 1, 5, ["q"], False),
        (5, "three.jsonl", 1, None, ["q"], True),
    ]
    assert (rows[0]["metadata.item"], rows[0]["q"]) == ({"n": 1}, "all new")
    assert [span["field"] for span in rows[1]["spans"]] == ["q", "a"]
    assert re.search(r"tests/one.jsonl +4 +3 +1 +2 +50.0%", done.stderr)
    assert (
        "'ids' for --keep"
        in run("overlap", "a.mmk", "tests", *FIELDS, "--keep=ids", status=2).stderr
    )


def test_the_field_of_a_line(index):
    write("t.jsonl", {"q": f"x\n{OTHER}\ny", "a": f"{LONG}\nz"}, {"q": LONG, "a": OTHER})
    found = mmmonkey.audit(index, "t.jsonl", field=["q", "a"], documents="line", only_matches=True)
    assert [finding.fields for finding in found.findings] == [["q"], ["a"], ["q"], ["a"]]


@pytest.mark.parametrize("compact", [False, True])
def test_every_source(index, run, compact):
    mmmonkey.build("a.mmk", "b.mmk", compact=compact)
    index = mmmonkey.open("b.mmk")
    found = mmmonkey.audit(index, ["tests", "three.jsonl"], field="q", html="r.html")
    assert [file.leaked for file in found.files.values()] == [1, 0, 1]
    first = mmmonkey.audit(index, "tests", field="a", sources=None).findings[0]
    assert [hit.document for hit in first.overlap.spans[0].sources] == [0, 1, 2, 3, 4, 6]
    assert [hit.document for hit in first.documents] == list(range(7))
    table = run("overlap", "a.mmk", "tests/one.jsonl", "--field", "a", "--sources", "all").stdout
    assert table.splitlines()[1].count(".jsonl:") == 7


def test_the_threshold_holds_for_each_file_until_it_is_cleaned(index, run):
    done = run(
        "overlap", "a.mmk", "tests", *FIELDS, "--summary", "--csv", "--fail-above=0.45", status=3
    )
    rows = [(r["file"], r["items"], r["leaked"]) for r in csv.DictReader(done.stdout.splitlines())]
    assert rows == [("tests/one.jsonl", "4", "2"), ("tests/two.jsonl", "1", "0")]
    assert "Failed: 2 of 4 items of tests/one.jsonl leaked" in done.stderr
    files, options = ["tests", "three.jsonl"], {"field": ["q", "a"]}
    assert mmmonkey.audit(index, files, fail_above=0.5, **options).failed == ["three.jsonl"]
    mmmonkey.build_from(["yes and no"], "more.mmk", unit="word")
    mmmonkey.clean(mmmonkey.open(["a.mmk", "more.mmk"]), "b.mmk", against=files, **options)
    run("overlap", "b.mmk", *files, *FIELDS, "--fail-above", 0)
    with pytest.raises(mmmonkey.UsageError, match="below 1"):
        mmmonkey.audit(index, files, fail_above=5, **options)


def test_an_empty_file_does_not_pass(index):
    Path("empty.jsonl").touch()
    with pytest.raises(mmmonkey.InputError, match=r"empty\.jsonl is empty"):
        mmmonkey.audit(index, ["three.jsonl", "empty.jsonl"], field="q")


def test_the_report_warns_and_ranks_the_sources(index):
    mmmonkey.audit(index, "tests", field=["q", "a"], sources=1, html="r.html")
    page = Path("r.html").read_text("utf-8")
    assert "Warning: 2 of 5 items leaked" in page
    assert (page.count("⚠ Leak"), page.count("A match, but no leak")) == (2, 2)
    assert "<tr><td>&lt;b&gt;.jsonl<td>2<td>1\n<tr><td>web.jsonl<td>1<td>6\n" in page
    assert "<i>" not in page
    mmmonkey.audit(index, "tests/two.jsonl", field="q", html="r.html")
    assert "No item has leaked" in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize("sources", [3, None])
def test_the_report_blames_only_the_documents_that_clean_removes(index, sources):
    """A whole field of 9 tokens has leaked. As many from the longer field are too few."""
    write("t.jsonl", {"q": OTHER, "a": " ".join(LONG.split()[:9]) + " and a new end"})
    mmmonkey.audit(index, "t.jsonl", field=["q", "a"], sources=sources, html="r.html")
    page = Path("r.html").read_text("utf-8")
    assert re.findall(r"<tr><td>([^<]+)<td>1<td>(\d)", page) == [("&lt;b&gt;.jsonl", "1")]


def test_an_items_own_metadata_is_kept_in_a_spreadsheet(index, run):
    write("t.jsonl", {"q": "a", "metadata": {"n": 1}}, {"q": "b", "metadata": "x"}, {"q": "c"})
    table = run("overlap", "a.mmk", "t.jsonl", "--field", "q", "--keep", "metadata", "--csv").stdout
    rows = csv.DictReader(table.splitlines())
    assert [(row["n"], row["metadata"]) for row in rows] == [("1", ""), ("", "x"), ("", "")]
