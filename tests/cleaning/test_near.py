"""Near duplicates are pairs, by the exact Jaccard similarity of their runs of five tokens."""

import random
import time

import naive
import pytest
from shards import lines_of, save_lines

import mmmonkey


def numbers_left(cleaned, documents, share):
    save_lines("a.jsonl", [{"n": n, "text": " ".join(own)} for n, own in enumerate(documents)])
    cleaned("a.jsonl", "b.jsonl", near=share)
    return [record["n"] for record in lines_of("b.jsonl")]


def words(rng, count, among=10**9):
    return tuple(f"w{rng.randrange(among)}" for _ in range(count))


@pytest.mark.parametrize("share", [0.02, 0.3, 0.5, 0.7, 0.8, 0.95, 1])
def test_families_of_edited_copies(cleaned, small_steps, share):
    small_steps(rng := random.Random(share))
    documents = [words(rng, rng.choice([3, 5, 6, 30, 90]), rng.choice([3, 999])) for _ in range(25)]
    for _ in range(75):
        copy = list(rng.choice(documents))
        for _ in range(rng.randrange(4)):
            at = rng.randrange(len(copy))
            copy[at : at + rng.randrange(2)] = words(rng, rng.randint(1, 2))
        documents.append(tuple(copy))
    rng.shuffle(documents)
    left, _ = naive.clean(documents, 0, near=share)
    assert len(left) < len(documents)
    assert numbers_left(cleaned, documents, share) == list(left)


@pytest.mark.parametrize(("share", "size"), [(0.8, 5), (0.8, 200), (0.5, 2), (0.5, 60), (0.9, 50)])
def test_pairs_at_the_very_threshold_go_and_those_just_under_it_stay(cleaned, share, size):
    rng, documents, shared = random.Random(size), [], round(share * size)
    for _ in range(1000):
        whole, other = words(rng, size + 4), words(rng, size + 5)
        documents += whole, whole[: shared + 4], other, other[: shared + 4]
    assert naive.jaccard(*documents[:2]) == share > naive.jaccard(*documents[2:4])
    left = numbers_left(cleaned, documents, share)
    assert [n for n in left if n % 4 != 1] == [n for n in range(4000) if n % 4 != 1]
    assert len(left) <= 3000 + 10


def test_no_document_is_a_copy_of_itself_or_of_its_own_parts(cleaned):
    paragraphs = [words(random.Random(n), 40) for n in range(4)]
    documents = [("-",) * 80, *paragraphs, sum(paragraphs, ())]
    assert numbers_left(cleaned, documents, 0.8) == list(range(6))


def test_a_long_document_of_few_runs(cleaned):
    documents = [("ha", "ho") * 9000, ("ho", "ha") * 5, ("he",) * 9000]
    assert numbers_left(cleaned, documents, 0.8) == [0, 2]


@pytest.mark.parametrize("own", [12, 17, 30])
def test_a_template_takes_linear_time(own):
    """Every pair is alike, but not quite enough: by 0.79, 0.73 or 0.6."""
    rng, seconds = random.Random(0), []
    template = words(rng, 94)
    for count in 2000, 20_000:
        save_lines(
            "a.jsonl", [{"text": " ".join(template + words(rng, own))} for _ in range(count)]
        )
        began = time.process_time()
        assert mmmonkey.clean("a.jsonl", f"{count}.jsonl", near=0.8).documents == count
        seconds.append(time.process_time() - began)
    assert seconds[1] < 30 * seconds[0]
