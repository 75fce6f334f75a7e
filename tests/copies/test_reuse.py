"""`reuse`, against planted copies and dynamic programming."""

import json
import random
from itertools import chain
from pathlib import Path

import oracle
import pytest
from shards import save_lines

import mmmonkey


def words(rng, count):
    return [f"w{rng.randrange(2000)}" for _ in range(count)]


def edited(rng, tokens, every):
    """It keeps the ends, so that the copy's bounds are certain."""
    middle = [
        new
        for n, token in enumerate(tokens[5:-5])
        for new in ([token] if n % every else rng.choice([[], ["x"], ["x", token]]))
    ]
    return [*tokens[:5], *middle, *tokens[-5:]]


def texts_of(rows):
    return sorted(
        (r.first.document, r.second.document, r.first.match, r.second.match) for r in rows
    )


@pytest.mark.parametrize("seed", range(3))
def test_planted_copies_come_out_whole(any_form_of, seed):
    rng, corpus, planted = random.Random(seed), [], []
    for number in range(6):
        passage = words(rng, rng.randint(30, 200))
        copy = edited(rng, passage, rng.choice([8, 12, 1000]))
        if number % 2 and len(copy) > 100:  # an insertion that no one alignment gets across
            copy[50:50] = words(rng, 20)
        corpus += [[*words(rng, number), *each, *words(rng, 9)] for each in (passage, copy)]
        planted.append((number, number + 6, " ".join(passage), " ".join(copy)))
    corpus = corpus[::2] + corpus[1::2]
    rows = mmmonkey.reuse(any_form_of(*map(" ".join, corpus), unit="word"), threads=2)
    assert texts_of(rows) == planted
    assert [row.tokens for row in rows] == sorted((row.tokens for row in rows), reverse=True)


@pytest.mark.parametrize("similarity", [0.5, 0.8, 1])
@pytest.mark.parametrize("unit", ["char", "word"])
def test_every_row_is_as_similar_as_it_says(any_index_of, unit, similarity):
    """Texts of few and repeated phrases are like each other in every way."""
    rng, gap = random.Random(1), " " * (unit == "word")
    phrases = [rng.choices("abc", k=rng.randint(1, 14)) for _ in range(9)]
    corpus = [[*chain(*rng.choices(phrases, k=rng.randint(1, 12)))] for _ in range(12)]
    index = any_index_of(*map(gap.join, corpus), unit=unit)
    rows = mmmonkey.reuse(index, similarity=similarity, min_length=12, top=None)
    assert len(rows) > 10
    for tokens, share, first, second in rows:
        a, b = (hit.match.replace(" ", "") for hit in (first, second))
        assert first.document < second.document and tokens == max(len(a), len(b)) >= 12
        assert share == pytest.approx(1 - oracle.distance(a, b) / tokens)
        assert share >= similarity - 1e-9
    assert mmmonkey.reuse(index, similarity=similarity, min_length=12, top=3) == rows[:3]


@pytest.mark.parametrize("least", [1, 2, 7, 13, 16, 25, 40])
def test_an_exact_copy_of_the_least_length_is_found(index_of, least):
    passage = " ".join(f"p{n}" for n in range(least))
    for before in range(4):
        index = index_of(f"a {passage} b", f"{'c ' * before}{passage}", unit="word")
        assert texts_of(mmmonkey.reuse(index, min_length=least)) == [(0, 1, passage, passage)]
        assert mmmonkey.reuse(index, min_length=least + 1) == []


def test_boilerplate_is_paired_only_with_its_first_copy(any_index_of):
    rng = random.Random(2)
    licence = words(rng, 60)
    corpus = [" ".join([f"own{n}", *licence, f"end{n}"]) for n in range(2000)]
    rows = mmmonkey.reuse(any_index_of(*corpus, unit="word"), top=None)
    pairs = [(row.first.document, row.second.document, row.tokens) for row in rows]
    assert pairs == [(0, number, 60) for number in range(1, 2000)]


def test_long_runs_take_linear_time(index_of, run):
    path = index_of(*["0 , " * 300_000, "0 , 1 , " * 100_000] * 2, unit="word").reader.paths[0]
    rows = map(json.loads, run("reuse", path, "--top", 2, "--json", timeout=60).stdout.splitlines())
    assert [(row["tokens"], row["similarity"]) for row in rows] == [(600_000, 1), (400_000, 1)]


def test_between_two_corpora(any_form_of, index_of):
    rng = random.Random(3)
    own, lent = (" ".join(words(rng, 40)) for _ in range(2))
    copy = " ".join(edited(rng, lent.split(), 9))
    first = any_form_of(own, f"aaa {lent}", own, unit="word")
    second = index_of("zzz " * 30, "zzz " * 30, f"{copy} zzz", unit="word")
    assert texts_of(mmmonkey.reuse(first, second)) == [(1, 2, lent, copy)]
    assert texts_of(mmmonkey.reuse(second, first)) == [(2, 1, copy, lent)]
    with pytest.raises(mmmonkey.CollectionError, match="differ in"):
        mmmonkey.reuse(first, index_of(lent))


def test_many_copies_in_either_corpus_each_have_a_pair(index_of):
    quoted = " ".join(words(random.Random(6), 40))
    one = index_of(quoted, unit="word")
    many = index_of(*(f"a{n} {quoted} b{n}" for n in range(40)), unit="word")
    assert [row.first.document for row in mmmonkey.reuse(many, one, top=None)] == [*range(40)]
    assert [row.second.document for row in mmmonkey.reuse(one, many, top=None)] == [*range(40)]


def test_by_a_field(index_of):
    rng = random.Random(4)
    a, b, c = (" ".join(words(rng, size)) for size in (30, 50, 40))
    texts = {a: ["x", "y"], b: ["y", "x"], c: [["x", "z"], None]}
    records = [{"text": text, "who": who} for text, each in texts.items() for who in each]
    index = index_of(*records, unit="word")
    expected = [("x", "y", 2, 80), ("x", None, 1, 40), ("z", None, 1, 40)]
    assert mmmonkey.reuse(index, by="who") == expected
    assert mmmonkey.reuse(index, by="document", top=1) == [(2, 3, 1, 50)]
    with pytest.raises(mmmonkey.UsageError, match="'whom'"):
        mmmonkey.reuse(index, by="whom")


def test_the_command_and_its_report(run):
    passage = " ".join(words(random.Random(5), 40))
    save_lines("a.jsonl", [{"text": f"{passage} {odd} {passage[::-1]}"} for odd in ("<b>", "two")])
    done = run("reuse", "a.jsonl", "--all", "--html", "r.html")
    assert "a.jsonl:1" in done.stdout and "Found 1 pair of passages." in done.stderr
    assert "<del>&lt;b&gt;</del>" in Path("r.html").read_text("utf-8")
    assert ",first.source," in run("reuse", "a.jsonl", "--csv").stdout
    Path("one.txt").write_text(passage)
    assert "--documents" in run("reuse", "one.txt", status=2).stderr
    assert "one.txt:1" in run("reuse", "a.jsonl", "one.txt").stdout


def test_the_known_parallels_of_the_king_james_bible(reference):
    mmmonkey.build(reference / "kjv/chapters.jsonl", "kjv.mmk", unit="word")
    index = mmmonkey.open("kjv.mmk")
    covered = {
        tuple("{book} {chapter}".format(**hit.metadata) for hit in row[2:]): len(row.first.match)
        / len(index.document(row.first.document).text)
        for row in reversed(mmmonkey.reuse(index, top=25))
    }
    known = ("2 Samuel 22", "Psalms 18"), ("Psalms 14", "Psalms 53")
    for pair in *known, ("1 Samuel 31", "1 Chronicles 10"):
        assert covered[pair] > 0.85
