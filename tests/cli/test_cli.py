import csv
import io
import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

import mmmonkey
from mmmonkey.cli import VERBS

COMMAND = [sys.executable, "-m", "mmmonkey"]
HOSTILE = "a\x1b]0;title\x07\x9b\u202eb"


@pytest.fixture
def rows(run):
    return lambda *words, **options: list(
        map(json.loads, run(*words, "--json", **options).stdout.split("\n")[:-1])
    )


@pytest.fixture
def lesson():
    mmmonkey.build_from(["ABABABABABC", "AB"], "a.mmk", order=4)
    return "a.mmk"


def on_a_terminal(*words, code="from mmmonkey.cli import main; main()"):
    ours, theirs = pty.openpty()
    os.system(f"stty cols 80 rows 24 < {os.ttyname(theirs)}")
    subprocess.run([sys.executable, "-c", code, *words], stdout=theirs, stderr=theirs, check=False)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    return shown


def test_build_prints_only_a_summary(run):
    Path("a.txt").write_text("one two\none\n")
    done = run("build", "a.txt", "a.mmk", "--unit", "word", "--documents", "line", "-n", 2)
    assert done.stdout == ""
    assert re.fullmatch(r"Built a.mmk: 3 tokens \(2 different\) in 2 documents; .*\n", done.stderr)


def test_a_long_build_shows_a_bar_on_a_terminal():
    Path("a.txt").write_text("text")
    impatient = (
        "import mmmonkey.building.progress as p, mmmonkey.cli as c; p.PATIENCE = 0; c.main()"
    )
    shown = on_a_terminal("build", "a.txt", "a.mmk", code=impatient)
    assert re.search(r"(?s)Reading +\d+%\|.*Sorting.*\rBuilt a.mmk", shown)


def test_info_and_verify(run, rows, lesson):
    expected = {"format_version": 2, "unit": "char", "order": 4, "tokens": 13, "documents": 2}
    expected |= {"vocabulary": 3, "parts": 1, "bytes": os.path.getsize(lesson)}
    assert rows("info", lesson)[0].items() >= expected.items()
    assert "intact" in run("verify", lesson, "--deep").stdout


def test_concordance(run, lesson):
    assert run("concordance", lesson, "--start", 2, "--limit", 2).stdout.splitlines() == [
        "row  count  text",
        "  2      4  ABAB",
        "  3     -1  ABAB",
    ]


def test_count(rows, lesson):
    Path("queries.txt").write_bytes(b"\xef\xbb\xbfBA\r\n\r\nX\r\n")
    assert rows("count", lesson, "AB", "--from", "queries.txt") == [
        {"query": query, "count": count} for query, count in [("AB", 6), ("BA", 4), ("X", 0)]
    ]


def test_next(rows, lesson):
    assert rows("next", lesson, "AB") == [
        {"token": token, "count": count, "probability": count / 6}
        for token, count in [("A", 4), ("C", 1), (None, 1)]
    ]
    assert len(rows("next", lesson, "AB", "--top", 1)) == 1


def test_sample_is_the_librarys(run, rows, lesson):
    expected = list(mmmonkey.samples(mmmonkey.open(lesson), 3, 9, count=4, prompt="BA", seed=5))
    words = "sample", lesson, "-n", 3, "--length", 9, "--count", 4, "--prompt", "BA", "--seed", 5
    assert [row["text"] for row in rows(*words)] == run(*words).stdout.split() == expected


def test_entropy(run, rows):
    mmmonkey.build_from(["ABABABABABC"], "a.mmk")
    assert [row["order"] for row in rows("entropy", "a.mmk", "-n", "2-4")] == [2, 3, 4]
    table = run("entropy", "a.mmk", "-n", 4).stdout
    assert re.search(r"(?s)h0 = 1.584963.* 4 +0.405639 .* 12.5% +\*\n\* Undersampled", table)


def test_find_aligns_its_matches_and_gives_the_total(run, rows):
    Path("a.txt").write_text("漢字 x one\n\nx two x")
    mmmonkey.build("a.txt", "a.mmk", unit="word", documents="line")
    done = run("find", "a.mmk", "x", "--limit", 2)
    assert done.stdout.splitlines() == ["a.txt:1  漢字 [x] one", "a.txt:3       [x] two x"]
    assert done.stderr == "3 hits in all.\n"
    expected = {"document": 1, "source": "a.txt", "line": 3, "left": "x two ", "match": "x"}
    assert rows("find", "a.mmk", "x", "--offset", 2)[0].items() >= (expected | {"total": 3}).items()
    assert "\x1b[1mx\x1b[0m" in on_a_terminal("find", "a.mmk", "x")


def test_documents(run, rows, lesson):
    assert [row["document"] for row in rows("documents", lesson, "AB", "--none-of", "C")] == [1]
    assert rows("documents", lesson, "AB", "C", "--within", 2, "--count") == [{"documents": 1}]
    assert run("document", lesson, 1).stdout == "AB\n"


def test_ngrams_and_repeats(run, rows, lesson):
    assert rows("ngrams", lesson, "-n", 2, "--top", 1) == [{"count": 6, "text": "AB"}]
    assert [row["text"] for row in rows("ngrams", lesson, "--min-count", 3)] == ["ABAB", "BABA"]
    first = rows("repeats", lesson, "--min-length", 2)[0]
    assert (first["text"], first["length"], first["count"]) == ("ABABABAB", 8, 2)
    assert "92.31% of the corpus" in run("repeats", lesson, "--min-length", 2).stderr


def test_overlap(run, rows, lesson):
    Path("a.jsonl").write_text('{"q": "xABCx"}\n{"q": "xy"}')
    words = "overlap", lesson, "a.jsonl", "--field", "q", "--min-length", 3
    first, second = rows(*words)
    assert [first[name] for name in ("item", "tokens", "covered", "longest")] == [0, 5, 3, 3]
    assert (first["spans"][0]["sources"][0]["document"], second["spans"]) == (0, [])
    assert "42.9% of 7 tokens" in run(*words).stderr


def test_score(run, rows, lesson):
    Path("a.txt").write_text("ABX\n\nAB\n")
    model, words = mmmonkey.Fallback(mmmonkey.open(lesson), 2), ("score", lesson, "a.txt")
    words += "--model", "fallback", "-n", 2, "--documents", "line"
    assert rows(*words) == [model.score(["ABX", "AB"])._asdict()]
    assert [(r["line"], r["events"]) for r in rows(*words, "--per", "document")] == [(1, 4), (3, 3)]
    tokens = [(r["token"], r["context"], r["unknown"]) for r in rows(*words, "--per", "token")]
    assert tokens[:4] == [("A", 0, False), ("B", 1, False), ("X", 0, True), (None, 0, False)]
    assert re.search(r"\x1b\[48;5;\d+mX", run(*words, "--color").stdout)
    assert rows("score", lesson, "a.txt", "--unsmoothed")[0]["perplexity"] is None


def test_export_and_steered_samples(run, rows, lesson):
    assert "Wrote a.arpa: 12 n-grams" in run("export", lesson, "a.arpa", "-n", 2).stderr
    found = rows("sample", lesson, "-n", "inf", "--whole", "--top-k", 1, "--longest-copy")
    assert found == [{"text": "AB", "length": 2, "longest_copy": 2}]
    assert "Nothing follows" in run("sample", lesson, "--prompt", "ABC").stderr


def test_ids(run, rows):
    mmmonkey.build_from([[7, 8, 7, 900]], "a.mmk")
    assert rows("count", "a.mmk", "7 8", "[7, 900]", "9")[1] == {"query": "[7, 900]", "count": 1}
    assert [row["token"] for row in rows("next", "a.mmk", "7")] == [8, 900]
    assert run("sample", "a.mmk", "--prompt", "8").stdout == "8 7 900\n"


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("info nowhere.mmk", 1),
        ("build nowhere.txt b.mmk", 1),
        ("build a.mmk nowhere/b.mmk", 1),
        ("count a.mmk --from a.mmk", 1),
        ("sample a.mmk -n 0", 2),
        ("entropy a.mmk -n 3-1", 2),
    ],
)
def test_a_failure_is_one_sentence(run, lesson, words, status):
    done = run(*words.split(), status=status)
    assert done.stdout == ""
    assert re.fullmatch(r"Error: .*\.\n", done.stderr)


@pytest.mark.parametrize("words", ["count a.mmk", "entropy a.mmk -n x", "build a.mmk", "nonsense"])
def test_wrong_usage(run, lesson, words):
    assert "Usage:" in run(*words.split(), status=2).stderr


@pytest.mark.parametrize(
    "words",
    [
        ["sample", "a.mmk", "-n", "99"],
        ["next", "a.mmk", ""],
        ["concordance", "a.mmk", "--csv"],
        ["concordance", "a.mmk", "--json"],
        ["count", "a.mmk", HOSTILE],
        ["document", "a.mmk", "0"],
        ["ngrams", "a.mmk"],
        ["info", HOSTILE],
    ],
)
def test_controls_are_escaped_on_a_terminal(words):
    mmmonkey.build_from([HOSTILE], "a.mmk")
    shown = on_a_terminal(*words)
    assert re.search(r"\\(x|u00)1b", shown)
    assert not set(shown) & set(HOSTILE) - set("ab]0;title")


def test_piped_text_is_exact(run, rows):
    mmmonkey.build_from([HOSTILE], "a.mmk")
    assert run("sample", "a.mmk", "-n", 99).stdout == HOSTILE + "\n"
    assert rows("sample", "a.mmk", "-n", 99)[0]["text"] == HOSTILE


def test_csv_cells_are_never_formulas(run, lesson):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"]
    table = run("count", lesson, "--csv", "--", *formulas, 'a,"b').stdout
    cells = [row["query"] for row in csv.DictReader(io.StringIO(table))]
    assert cells == [*("'" + formula for formula in formulas), 'a,"b']
    assert "3,-1,ABAB" in run("concordance", lesson, "--csv").stdout


def test_a_closed_pipe_is_quiet():
    mmmonkey.build_from(["ab" * 50_000], "a.mmk")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "concordance", "a.mmk"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_ascii_locale(run, rows):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    Path("é").mkdir()
    Path("é/é.jsonl").write_text('{"é": "café"}', "utf-8")
    run("build", "é", "é.mmk", "--field", "é", env=ascii_only)
    assert rows("count", "é.mmk", "fé", env=ascii_only) == [{"query": "fé", "count": 1}]
    assert mmmonkey.open("é.mmk").document(0).source == "é/é.jsonl"


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_has_an_example_and_every_flag_is_documented(run, verb):
    helped = run(verb, "--help").stdout
    manual = (Path(__file__).parents[2] / "docs/commands.md").read_text("utf-8")
    assert f"  mmmonkey {verb} " in helped.partition("Example:")[2]
    assert f"mmmonkey {verb} " in manual
    assert set(re.findall(r"--[a-z-]+", helped)) <= set(re.findall(r"--[a-z-]+", manual))


def test_numpy_loads_only_after_the_command_has_limited_its_threads():
    code = "import sys, mmmonkey.cli; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
