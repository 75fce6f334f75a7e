"""The rule for leaks, which `overlap` and `clean` share."""

import json
import random
from pathlib import Path

import oracle
import pytest
from hub import GPT2
from shards import lines_of, save_lines

import mmmonkey

BARE = {"unit": "word", "lowercase": True, "punctuation": "drop"}
UNITS = {"bare": BARE, "words": {"unit": "word"}, "letters": {}, "bytes": {"unit": "byte"}}
UNITS["subwords"] = {"tokenizer": GPT2}
FERRY = (
    "A ferry carries 14 sheep and 3 goats across the sound every morning. If the farmer sells half"
    " of the sheep at the harbour market, how many animals come home with him in the evening?"
)
ORCHARD = "Nobody in the valley remembers who planted the walnut orchard behind the ruined chapel."
ORDER = "Choose the single best answer to the following question and explain each step clearly."


def verdicts(index, *records, **options):
    save_lines("t.jsonl", records)
    fields = list(dict.fromkeys(key for record in records for key in record))
    return [f.overlap for f in mmmonkey.audit(index, "t.jsonl", field=fields, **options).findings]


def reasons(index, *texts, **options):
    return [row.reason for row in mmmonkey.overlap(index, texts, **options)]


@pytest.mark.parametrize("unit", UNITS)
def test_an_edited_copy_has_leaked(index_of, unit):
    copy = FERRY.replace("14", "18").replace("farmer", "owner").replace("morning", "day")
    index = index_of(ORCHARD, f"Exercise 9. {copy} Show your work.", **UNITS[unit])
    leak, clean = mmmonkey.overlap(index, [FERRY, "How deep is the northern well of the island?"])
    assert (leak.leaked, leak.closest.document, leak.closest.match.strip("? ")) == (
        True,
        1,
        copy[:-1],
    )
    assert (clean.leaked, clean.similarity, clean.closest, clean.reason) == (
        False,
        None,
        None,
        None,
    )
    assert not any(reasons(index, FERRY, any_match=True, min_length=150))


def test_similarity_is_that_of_the_closest_passage(any_form_of):
    rng, words = random.Random(0), [f"word{number}" for number in range(300)]
    items, corpus = [rng.sample(words, 20) for _ in range(10)], []
    for edits, item in enumerate(items):
        for more in (2, 0):
            changed = rng.sample(range(20), edits + more)
            corpus.append(["x", *(f"y{n}" if n in changed else w for n, w in enumerate(item))])
    index = any_form_of(*map(" ".join, corpus), unit="word")
    for item, row in zip(items, mmmonkey.overlap(index, map(" ".join, items)), strict=True):
        edits = min((hit[-1] for hit in oracle.within_edits(corpus, item, 6)), default=None)
        assert row.similarity == (None if edits is None else pytest.approx(1 - edits / 20))
        assert row.leaked == (edits is not None)
        assert not row.closest or oracle.distance(item, row.closest.match.split()) == edits


def test_ids(index_of):
    index = index_of([7, *range(100, 110), 5, *range(111, 130)], [1, 2, 3], unit="id")
    rows = mmmonkey.overlap(index, [range(100, 130), range(200, 230), []])
    assert [row.leaked for row in rows] == [True, False, False]


@pytest.mark.parametrize("unit", UNITS)
def test_short_fields_count_when_they_stand_together(index_of, unit):
    item = {"q": "Which bird wades?", "choices": ["the swift", "the grey heron", "the wren"]}
    quiz = "Quiz 4. Which bird wades? (A) the wren (B) the swift (C) the grey heron"
    apart = [f"Which bird wades? {FERRY} {FERRY} the swift", "the grey heron, the wren"]
    assert [row.leaked for row in verdicts(index_of(*apart, **UNITS[unit]), item)] == [False]
    [row] = verdicts(index_of(*apart, quiz, **UNITS[unit]), item)
    assert (row.leaked, row.closest.document) == (True, 2)


@pytest.mark.parametrize("unit", UNITS)
def test_each_question_on_a_shared_passage_counts(index_of, unit):
    asked = [
        ("Which creatures does the ferry carry?", "Sheep and goats"),
        ("Where are half of the animals sold?", "At the harbour market"),
        ("When does the farmer come home again?", "In the evening"),
        ("Who planted the walnut trees there?", "Nobody remembers"),
    ]
    sheet = FERRY + "".join(f"\nQ: {question}\nA: {answer}" for question, answer in asked[:3])
    index = index_of(ORCHARD, sheet, **UNITS[unit])
    for items in [(FERRY, *pair) for pair in asked], [(f"{FERRY} {q}", a) for q, a in asked]:
        assert [row.leaked for row in mmmonkey.overlap(index, items)] == [True] * 3 + [False]


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("copy", [FERRY, FERRY.replace("every", "each")])
def test_an_answer_does_not_hide_a_question_that_has_a_twin(index_of, unit, copy):
    items = [(FERRY, "10"), (FERRY.replace("sells half", "sells none"), "17")]
    assert [row.leaked for row in mmmonkey.overlap(index_of(copy, **UNITS[unit]), items)] == [
        True,
        False,
    ]


@pytest.mark.parametrize("unit", UNITS)
def test_a_long_part_counts(index_of, unit):
    item = " ".join([ORCHARD, FERRY, *(f"Then comes line {n} of the rest." for n in range(20))])
    assert reasons(index_of("other", FERRY, **UNITS[unit]), item) == ["part"]


@pytest.mark.parametrize("unit", UNITS)
def test_what_items_share_is_no_evidence(index_of, unit):
    items = [f"{ORDER} {end}" for end in ("Why do herons wade?", "How deep is the well?")]
    corpus = [f"{ORDER} Topic number {n}." for n in range(50)]
    assert reasons(index_of(*corpus, **UNITS[unit]), *items) == [None, None]
    assert reasons(index_of(*corpus, items[1], **UNITS[unit]), *items) == [None, "copy"]


@pytest.mark.parametrize("unit", ["bare", "words", "letters"])
def test_a_run_that_could_be_anyone_s_is_no_leak(index_of, unit):
    numbers = ", ".join(map(str, range(1, 31)))
    index = index_of(f"days = [{numbers}]", "关于细胞，下列说法错误的是哪一项", **UNITS[unit])
    rows = verdicts(
        index,
        {"q": f"Write a function that sums the odd elements of a list, such as [{numbers}]."},
        {"q": "下列说法错误的是", "a": ["渡船在天亮以前离开码头", "没有人看见它"]},
    )
    assert [(row.covered > 0, row.leaked) for row in rows] == [(True, False)] * 2


def test_items_that_the_index_cannot_tell_apart_are_not_judged(index_of, run):
    items = [{"text": f"{ORDER} Input: {signs}"} for signs in ("[ [", "< (", "{ ( [")]
    save_lines("t.jsonl", items)
    path = index_of(f"{ORDER} Input: < (", **BARE).reader.paths[0]
    assert "3 items cannot be judged" in run("overlap", path, "t.jsonl").stderr
    done = run("clean", path, "out.jsonl", "--against", "t.jsonl")
    assert "3 items cannot be judged" in done.stderr
    index = index_of(f"{ORDER} Input: < (", unit="word")
    assert [row.leaked for row in verdicts(index, *items)] == [False, True, False]


def test_a_short_item_must_be_a_whole_document(index_of):
    index = index_of("Well, who goes there? A friend.", "no way", **BARE)
    assert reasons(index, "Who goes there?", "No way!", "Who else?") == ["too short", "copy", None]


def test_a_list_with_an_item_on_each_line(index_of, run):
    Path("t.txt").write_text(f"{ORDER}\nWho kept the light at the north harbour in 1851?\n{FERRY}")
    index = index_of("Trivia: Who kept the light at the north harbour in 1851? Nobody.", **BARE)
    done = run("overlap", index.reader.paths[0], "t.txt", "--fail-above", 0, status=3)
    assert "--documents line" in done.stderr


def test_each_file_uses_the_fields_that_it_has(index_of):
    Path("tests").mkdir()
    save_lines("tests/a.jsonl", [{"question": FERRY}])
    Path("tests/b.csv").write_text(f"id,prompt\n1,{ORCHARD}\n")
    index = index_of(FERRY, ORCHARD, **BARE)
    assert mmmonkey.audit(index, "tests", field=["question", "prompt"]).total.leaked == 2
    with pytest.raises(mmmonkey.InputError, match="'promt'"):
        mmmonkey.audit(index, "tests", field=["question", "prompt", "promt"])


@pytest.mark.parametrize("options", [{}, {"similarity": 0.95}, {"any_match": True}])
def test_clean_removes_exactly_the_documents_behind_the_verdicts(options):
    edited = " ".join(word if n % 7 else "thing" for n, word in enumerate(FERRY.split()))
    texts = [f"{ORDER} Topic one.", edited, "Yes", f"As they say: {ORCHARD}", FERRY]
    save_lines("a.jsonl", [{"text": text} for text in texts])
    tests = [FERRY, ORCHARD, f"{ORDER} Why do herons wade?", f"{ORDER} How deep is the well?"]
    save_lines("t.jsonl", [{"text": text} for text in tests])
    mmmonkey.build("a.jsonl", "a.mmk", **BARE)
    found = mmmonkey.audit(mmmonkey.open("a.mmk"), "t.jsonl", sources=None, **options).findings
    blamed = sorted(hit.document for finding in found for hit in finding.documents)
    expected = {"similarity": {3, 4}, "any_match": {0, 3, 4}}.get("".join(options), {1, 3, 4})
    assert set(blamed) == expected
    mmmonkey.clean(mmmonkey.open("a.mmk"), "b.jsonl", against="t.jsonl", **options)
    left = [text for number, text in enumerate(texts) if number not in expected]
    assert [record["text"] for record in lines_of("b.jsonl")] == left


def test_the_report_marks_the_differences(index_of):
    save_lines("t.jsonl", [{"text": FERRY}])
    mmmonkey.audit(index_of(FERRY.replace("goats", "<ducks>"), **BARE), "t.jsonl", html="r.html")
    page = Path("r.html").read_text("utf-8")
    assert "<del>goats</del>" in page and "<ins>&lt;ducks&gt;</ins>" in page


def test_big_bench_hard_has_not_leaked_into_its_own_prompts(reference, index_of):
    tasks = sorted((reference / "testsets/bbh").glob("*.json"))
    prompts = [task.with_suffix(".prompt.txt").read_text("utf-8") for task in tasks]
    index = index_of(*prompts, unit="word")
    for task in tasks:
        items = [row["input"] for row in json.loads(task.read_text("utf-8"))["examples"]]
        leaked = [row.leaked for row in mmmonkey.overlap(index, items)]
        assert sum(leaked) <= len(items) // 100 + sum(item in "".join(prompts) for item in items)
