"""Long repeats and huge documents cost what other text of their size does.

Where a command has a minute, work that grew with the square of its size would take many.
"""

import json
import random
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import mmmonkey
from mmmonkey.cli import verbs
from mmmonkey.index.queries.occurrences import Occurrences


def naive_matches(documents, text):
    """The longest ending at each position that a document has, and how often they have it."""
    length = 0
    for end in range(1, len(text) + 1):
        length += 1
        while length and not any(text[end - length : end] in d for d in documents):
            length -= 1
        ending = text[end - length : end]
        count = sum(d.startswith(ending, i) for d in documents for i in range(len(d)))
        yield length, count if length else 0


def fibonacci(length):
    before, word = "a", "ab"
    while len(word) < length:
        before, word = word, word + before
    return word[:length]


def repetitive(seed):
    """Runs of a few periods, each a little longer or shorter than the last."""
    rng = random.Random(seed)
    periods = rng.choices(["a", "a", "ab", "aab", fibonacci(89)], k=6)
    return "".join((p * 400)[: rng.randint(90, 400)] + rng.choice(["", "b", "c"]) for p in periods)


@pytest.mark.one_in(3)
@pytest.mark.parametrize("seed", range(3))
def test_remembered_misses_give_the_true_matches(any_form_of, seed):
    documents = [repetitive(seed)[:500], repetitive(seed + 10)[:500], "a" * 70, "ab" * 50, "c"]
    text = "a" * 900 + repetitive(seed) + "ab" * 500 + repetitive(seed + 10) * 2
    index = any_form_of(*documents)
    lengths, counts = index.matches(text)
    expected = list(naive_matches(documents, text))
    assert list(zip(lengths.tolist(), counts.tolist(), strict=True)) == expected
    model = mmmonkey.Infinity(index, smoothed=False)
    assert model.score_tokens(text).context.tolist() == [0] + [length for length, _ in expected]


@pytest.mark.parametrize("step", [7, 1 << 17])
def test_forms_of_a_query_are_found_together_and_once(any_index_of, monkeypatch, step):
    monkeypatch.setattr("mmmonkey.index.queries.occurrences.STEP", step)
    monkeypatch.setattr("mmmonkey.index.queries.occurrences.COMMON", 3)
    rng = random.Random(0)
    index = any_index_of(*("".join(rng.choices("abc", k=400)) for _ in range(3)))
    forms = ["cab", "ab", "abc", "bbba", "ab", "z"]
    for member in index.reader.members:
        text = "".join(member.document(i).text + "$" for i in range(member.documents))
        expected = {
            i: min(len(form) for form in forms if text.startswith(form, i))
            for i in range(len(text))
            if text.startswith(tuple(forms), i)
        }
        found = Occurrences(member, list(map(member.codec.encode, forms)))
        assert found.total == len(expected)
        assert found.lengths_at(np.array(list(expected))).tolist() == list(expected.values())
        for most in (None, 2, 30):
            positions = [i for block in found.in_order(most) for i in block.tolist()]
            assert positions[:most] == list(expected)[:most]


def random_text(seed, length, letters="ACGT"):
    return "".join(random.Random(seed).choices(letters, k=length))


def peak_of(work):
    """What `work` gives, and the most memory that it held at once."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.one_in(2)
@pytest.mark.parametrize("period", ["N", "NXY"])
def test_a_run_twice_as_long_as_the_corpus_has(any_form_of, run, period):
    gap = period * (150_000 // len(period))
    index = any_form_of(random_text(0, 500) + gap + random_text(1, 500), "ACGT", period * 9_000)
    paths = ",".join(index.reader.paths)
    Path("query.txt").write_text(gap * 2)
    found = json.loads(run("overlap", paths, "query.txt", "--json", timeout=60).stdout)
    assert (found["longest"], found["covered"]) == (len(gap), 2 * len(gap))
    scored = json.loads(
        run("score", paths, "query.txt", "--unsmoothed", "--json", timeout=60).stdout
    )
    assert scored["events"] == 2 * len(gap) + 1


@pytest.mark.parametrize(
    "options", [("-n", 50_000), ("-n", 50_000, "--top-k", 1), ("-n", "inf", "--max-copy", 50_000)]
)
def test_samples_inside_a_long_run(run, options):
    mmmonkey.build_from(["N" * 400_000 + "A", "NNC"], "a.mmk")
    words = "--prompt", "N" * 100_000, "--length", 100_000, "--seed", 1, "--longest-copy"
    text = run("sample", "a.mmk", *options, *words, timeout=60).stdout
    if "--max-copy" in options:
        assert text[100_000:] == "C\n"  # all that follows a shorter run, and not a longer one
    else:
        assert text.startswith("N" * 110_000)


def test_many_hits_take_one_scan_of_the_rows(index_of, monkeypatch):
    class Counted:
        def __init__(self, part):
            self.part = part

        def __getattr__(self, name):
            def read(start, stop, *more):
                scanned.append(stop - start)
                return getattr(self.part, name)(start, stop, *more)

            return read

    monkeypatch.setattr("mmmonkey.index.queries.occurrences.MOST_AT_ONCE", 500)
    monkeypatch.setattr("mmmonkey.index.queries.occurrences.STEP", 100)
    documents = [random_text(seed, 5, "ab") for seed in range(2000)]
    index, hits = index_of(*documents), "".join(documents).count("a")
    layer = index.reader.members[0].scan
    layer.each_part = list(map(Counted, layer.each_part))
    scanned = []
    assert mmmonkey.count_documents(index, "a") == sum("a" in each for each in documents)
    assert sum(scanned) == hits
    scanned = []
    assert len(mmmonkey.find(index, "a", None).hits) == sum(scanned) == hits


def test_the_repeats_of_one_line_are_not_all_held(any_index_of, capsys):
    line = random_text(0, 999) + "\n"
    index = any_index_of(line * 600, "x", "y")
    longest = mmmonkey.repeats(index, top=3).passages
    assert [(p.text, p.count) for p in longest] == [
        ((line * (600 - i))[:-1], i + 1) for i in (1, 2, 3)
    ]
    second = longest[0].places[1]
    assert (second.start, second.left, second.right) == (1000, line[-40:], "")
    assert longest[0].places[0].right == "\n" + line[:39]
    assert all(hit.match is passage.text for passage in longest for hit in passage.places)

    words = ["repeats", ",".join(index.reader.paths), "--threads", "1"]
    _, peak = peak_of(lambda: verbs(words, standalone_mode=False))
    assert "598,999" in capsys.readouterr().out
    assert peak < 24e6  # of which the merge reserves 17 MB, whatever the text


def test_a_long_document_is_scored_in_little_memory(index_of):
    model = mmmonkey.Infinity(index_of(random_text(0, 3000)), smoothed=False, threads=1)
    text = random_text(1, 2_000_000)
    score, peak = peak_of(lambda: model.score([text]))
    assert score.events == len(text) + 1
    assert peak < 4 * len(text)
