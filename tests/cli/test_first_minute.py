"""What a new user meets first."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import mmmonkey
from mmmonkey.cli import JOBS, VERBS, verbs

BOOK = "Call me a cat. The cat sat on the mat, and the dog sat on the cat.\nSo it went on.\n" * 3


def typed(command, status=0):
    done = CliRunner().invoke(verbs, command, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


@pytest.fixture
def book(monkeypatch, tmp_path):
    Path("book.txt").write_text(BOOK)
    Path("temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    yield
    assert Path("book.txt").read_text() == BOOK
    assert not os.listdir("temporary")


@pytest.mark.parametrize(
    ("command", "rules"),
    [
        ("sample {} -n 3 --seed 1", ""),
        ("count {} at", ""),
        ("find {} cat", ""),
        ("next {} th", ""),
        ("ngrams {} -n 2 --unit word --lowercase", "--unit word --lowercase"),
        ("collocates {} cat", "--unit word"),
        ("score {} book.txt", ""),
        ("overlap {} book.txt", ""),
        ("document {} 0", ""),
    ],
)
def test_a_small_text_stands_in_for_its_index(book, command, rules):
    done = typed(command.format("book.txt"))
    assert sorted(os.listdir()) == ["book.txt", "temporary"]
    typed(f"build book.txt book.mmk {rules}")
    assert done.stdout == typed(command.format("book.mmk").removesuffix(rules)).stdout != ""


def test_a_large_text_and_a_missing_output_are_told_how_to_build(book, monkeypatch):
    monkeypatch.setattr("mmmonkey.cli.stand_in.SMALL", 99)
    assert "`mmmonkey build book.txt book.mmk`" in typed("sample book.txt", 2).stderr
    assert (
        "output is missing; try `mmmonkey build book.txt book.mmk`"
        in typed("build book.txt", 2).stderr
    )


def test_an_index_is_never_taken_for_a_text(book):
    Path("shelf/deep").mkdir(parents=True)
    Path("shelf/a.txt").write_text("abc")
    assert typed("count shelf b --csv").stdout.split() == ["query,count", "b,1"]
    Path("shelf/deep/damaged.mmk").write_text("abc")
    assert "no index in" in typed("count shelf b", 1).stderr
    typed("count shelf/deep/damaged.mmk b", 1)
    typed("verify book.txt", 1)
    typed("build book.txt book.mmk")
    assert "its own rules" in typed("count book.mmk a --unit word", 2).stderr


@pytest.mark.parametrize(
    "text",
    [
        'She said, "It costs $3.50, or 1,200 yen at 10:30."',
        "In 1961, 200 men met; by 1962. 3 left, with 1, 2 or 12,345,678.9 each: 5 in all.",
        "'No,' said he ('twice'), \"not the dogs' dinner, but 'this.'\" Why?",
    ],
)
def test_a_word_monkey_spaces_prose_as_people_do(index_of, monkeypatch, text):
    index = index_of(text, unit="word")
    assert mmmonkey.sample(index, 4, whole=True) == text
    monkeypatch.setattr("mmmonkey.generation.steered_sampler.BLOCK", 1)
    assert mmmonkey.sample(index, 4, prompt=text[:3], top_k=1) == text


def test_a_sample_from_inside_a_quotation_closes_it(index_of):
    index = index_of('She said, "It costs $3.50, or 1,200 yen at 10:30."', unit="word")
    assert mmmonkey.sample(index, 3, prompt="yen at") == 'yen at 10:30."'
    assert mmmonkey.sample(index, 3, prompt='said, "').startswith('said, "It costs')


def test_a_monkey_that_only_recites_gives_a_hint(book):
    assert "recites" in typed("sample book.txt -n 40 --prompt Call").stderr
    assert "recites" not in typed("sample book.txt -n 2 --seed 0").stderr


def test_samples_are_told_apart(book):
    letters = typed("sample book.txt -n 3 --count 3 --seed 0").stdout
    assert re.findall(r"(?m)^--- sample (\d) of 3 ---$", letters) == ["1", "2", "3"]
    assert typed("sample book.txt --unit word -n 2 --count 3").stdout.count("\n") == 3


def test_help_groups_the_verbs_by_job_and_cuts_nothing_short():
    text = typed("--help").stdout
    assert re.findall(r"(?m)^(\w.*):$", text) == ["Options", *JOBS]
    assert re.findall(r"(?m)^  ([a-z]+)  +\S.*[^.]\.$", text) == list(VERBS)


def test_concordance_points_to_find(book):
    assert "`mmmonkey find book.txt 'the cat'`" in typed("concordance book.txt the cat", 2).stderr


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("find a.mmk cat --width 30", "cat"),
        ("repeats a.mmk --min-length 3", "length"),
        ("count a.mmk " + "猫" * 50, "0"),
        ("score a.mmk book.txt", "corpus_entropy"),
        ("documents a.mmk cat", "metadata"),
    ],
    ids=lambda text: text.split()[0],
)
def test_tables_fit_the_terminal(book, command, kept):
    pty = pytest.importorskip("pty")
    mmmonkey.build_from([{"text": BOOK, "note": "long " * 40}], "a.mmk", unit="word")
    ours, theirs = pty.openpty()
    words, environment = [sys.executable, "-m", "mmmonkey", *command.split()], {"COLUMNS": "56"}
    subprocess.run(words, stdout=theirs, env=os.environ | environment, check=True)
    shown = re.sub(r"\x1b\[[\d;]*m", "", os.read(ours, 9999).decode()).replace("猫", "..")
    os.close(ours)
    os.close(theirs)
    assert max(map(len, shown.splitlines())) <= 56
    assert kept in shown


def test_a_text_is_cleaned_with_no_build_and_never_in_its_own_place(book):
    Path("a.jsonl").write_text(records := '{"text":"a b"}\n' * 2)
    assert "the inputs" in typed("clean a.jsonl ./a.jsonl --duplicates --overwrite", 1).stderr
    typed("clean a.jsonl b.jsonl --duplicates")
    assert Path("a.jsonl").read_text() == records == 2 * Path("b.jsonl").read_text()


@pytest.fixture
def news():
    records = [{"text": "a cat (b) sat", "genre": genre} for genre in ("news", "sport")]
    mmmonkey.build_from(records, "a.mmk", unit="word")


@pytest.mark.parametrize(
    "command",
    [
        "count a.mmk cat --where",
        "count a.mmk cat --by genre --where",
        "find a.mmk cat --where",
        "clean a.mmk a.jsonl --overwrite --drop",
    ],
)
def test_a_value_that_no_document_has_is_named(news, command):
    said = "No document has genre=Sport; its values are such as 'news', 'sport'.\n"
    assert typed(f"{command} genre=Sport").stderr.endswith(said)
    assert "No document has document=2;" in typed(f"{command} document=2").stderr
    assert "No document" not in typed(f"{command.replace('cat', 'dog')} genre=sport").stderr


@pytest.mark.parametrize(
    "command",
    ["count a.mmk cat --where", "find a.mmk cat --where", "clean a.mmk a.jsonl --overwrite --drop"],
)
def test_one_mistyped_value_among_several_is_named(command):
    records = [{"text": "a cat", "id": n, "tags": ["x", f"t{n}"]} for n in range(3000)]
    mmmonkey.build_from([*records, {"text": "a dog", "id": "last"}], "a.mmk", unit="word")

    def said(*conditions):
        return typed(f"{command} " + f" {command.split()[-1]} ".join(conditions)).stderr

    assert "No document has id=lost;" in said("id=1", "id=lost", "id=last")
    assert "No document has document=3001;" in said("document=0", "document=3001")
    assert "No document has source=*.csv" in said("source=*", "source=*.csv")
    assert "id=-10 or 15 more;" in said("id=1", *(f"id=-{n}" for n in range(1, 26)))
    assert "No document" not in said("tags=x", "tags=t2999", "tags=null", "id=1.0", "id=last")


def test_a_phrase_that_drops_nothing_is_named(news):
    said = typed("clean a.mmk a.jsonl --drop genre=news --drop-query cat --drop-query cta").stderr
    assert said.endswith("documents.\nNo document holds 'cta'.\n")
    with mmmonkey.open("a.mmk") as index:
        drop = {"genre": ["news", "spot"], "document": 0}
        cleaned = mmmonkey.clean(index, "b.jsonl", drop=drop, drop_query=["cat", "cta"])
    assert (cleaned.unmet_drops, cleaned.unmet_queries) == ({"genre": ["spot"]}, ["cta"])


def test_a_column_that_moves_to_another_block_takes_the_room_there(book, monkeypatch):
    monkeypatch.setattr("mmmonkey.terminal.table.terminal_width", lambda file: 80)
    shown = typed("score book.txt book.txt --per document").stdout
    assert BOOK[:50] in shown and max(map(len, shown.splitlines())) <= 80


@pytest.mark.parametrize("flag", ["--keep id", "--only-matches", "--sources 5"])
def test_a_summary_refuses_what_it_would_ignore(book, flag):
    said = typed(f"overlap book.txt book.txt --summary {flag}", 2).stderr
    assert f"{flag.split()[0]} cannot go with" in said


def test_a_wrong_name_for_bags_is_refused_plainly(book):
    said = typed("bags book.txt --count 2 --save x.json", 2).stderr
    assert "x.json would be a list of bags, which" in said


@pytest.mark.parametrize(
    "command",
    [
        "count a.mmk --pattern",
        "find a.mmk --pattern",
        "collocates a.mmk --pattern",
        "ngrams a.mmk --like",
    ],
)
def test_a_regular_expression_is_told_from_a_pattern(news, command):
    habits = {"(cat|dog)+": "+", "[bc]at": "[", "c.?t": ".", r"\wat": r"\w"}
    for pattern, sign in habits.items():
        assert f"so `{sign}` has no special meaning" in typed(f"{command} '{pattern}'").stderr
    for pattern in "( * )", r"\(dog\)", "dog *{0,2}":
        assert "regular" not in typed(f"{command} '{pattern}'").stderr


@pytest.mark.parametrize("verb", ["count", "find", "collocates"])
def test_a_pattern_without_its_option_is_pointed_out(news, verb):
    assert "add --pattern" in typed(f"{verb} a.mmk 'a *'").stderr
    assert "add --pattern" not in typed(f"{verb} a.mmk dog").stderr


@pytest.mark.parametrize(
    "command",
    ["count --from ''", "chunk ''", "chunk --gold ''", "compression ''", "sample --bags ''"],
)
def test_an_empty_path_is_refused_and_not_left_out(news, command):
    assert "not a path" in typed(command.replace(" ", " a.mmk ", 1), 2).stderr


def test_every_count_heeds_its_threads(news):
    for flags in "--pattern", "--by genre":
        assert "at least 1" in typed(f"count a.mmk cat {flags} --threads 0", 2).stderr


def test_an_empty_sample_is_no_error():
    mmmonkey.build_from([[1, 2, 3]], "a.mmk")
    assert typed("sample a.mmk --prompt '2 3'").stdout == "2 3\n"
    assert typed("sample a.mmk --length 0 --json").stderr == ""
