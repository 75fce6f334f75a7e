"""Indexes among the inputs lend their sorted rows."""

import random
from itertools import groupby
from pathlib import Path

import forge
import numpy as np
import pytest
from test_merging import ONE_PART, assert_naive, random_corpus

import mmmonkey
from mmmonkey.suffixes.construction.run_sorter import RunSorter

FORMATS = Path(__file__).parents[2] / "formats"


@pytest.fixture
def sorted_positions(monkeypatch):
    """Those that builds have sorted."""
    positions, runs = set(), RunSorter.runs

    def watched(sorter, start, stop):
        positions.update(range(start, stop))
        return runs(sorter, start, stop)

    monkeypatch.setattr(RunSorter, "runs", watched)
    return positions


def as_version_1(path, rng):
    """Its rows of equal text then stand in no particular order."""
    sections, settings = forge.read(Path(path).read_bytes())
    tokens = sections[0, "tokens"].tolist()
    for part in {part for part, _ in sections} - {0}:
        (start, stop), data = sections[part, "stretch"].tolist(), sections[part, "suffixes"]
        bits, packed = max((stop - start - 1).bit_length(), 1), int.from_bytes(data, "little")
        old = [packed >> bits * row & 2**bits - 1 for row in range(len(sections[part, "shared"]))]
        groups = groupby(old, lambda p, s=start: tokens[s + p : tokens.index(0, s + p)])
        new = [p for _, group in groups for p in sorted(group, key=lambda _: rng.random())]
        packed = sum(position << bits * row for row, position in enumerate(new))
        sections[part, "suffixes"] = np.frombuffer(packed.to_bytes(len(data), "little"), np.uint8)
        sections[part, "floors"][:] = 0
    Path(path).write_bytes(forge.write(sections, settings, version=1))


@pytest.mark.parametrize("seed", range(20))
def test_indexes_of_both_versions_merge_without_a_sort(room, monkeypatch, sorted_positions, seed):
    rng, paths = random.Random(seed), ["a.mmk", "b.mmk", "c.mmk"]
    corpus = random_corpus(rng)
    for path in paths:
        documents = rng.choice([corpus, random_corpus(rng)])
        size = sum(map(len, documents))
        room(8 * size + 40, cache=rng.choice([size // 2 + 8, ONE_PART]))
        mmmonkey.build_from(documents, path)
        if rng.random() < 0.6:
            as_version_1(path, rng)
    room(1 << 24, ONE_PART)
    monkeypatch.setattr("mmmonkey.suffixes.construction.reused_rows.STEP", rng.choice([7, 1000]))
    sorted_positions.clear()
    Path("new").mkdir()
    assert mmmonkey.build(paths, "new/all.mmk").parts == 1
    assert not sorted_positions
    assert_naive("new/all.mmk")


def test_only_the_added_text_is_sorted(sorted_positions):
    Path("before.txt").write_text("a bad cab")
    Path("after.txt").write_text("a bat, an abacus")
    mmmonkey.build_from(["the cat at a tab", "a tab"], "a.mmk")
    sorted_positions.clear()
    mmmonkey.build(["before.txt", "a.mmk", "after.txt"], "a.mmk")
    assert sorted_positions == {*range(10), *range(33, 50)}
    assert_naive("a.mmk")


@pytest.mark.parametrize("name", ["v1", "v1-words", "v1-graphemes"])
def test_the_golden_files_of_version_1_are_upgraded_without_a_sort(sorted_positions, name):
    mmmonkey.build(FORMATS / f"{name}.mmk", "new.mmk")
    assert not sorted_positions
    assert_naive("new.mmk")


def test_damaged_rows_are_sorted_again(sorted_positions):
    mmmonkey.build_from(["the cat at a tab"], "a.mmk")
    data = bytearray(Path("a.mmk").read_bytes())
    data[data.index(forge.read(data)[0][1, "suffixes"].tobytes())] ^= 1
    Path("a.mmk").write_bytes(data)
    sorted_positions.clear()
    mmmonkey.build("a.mmk", "b.mmk")
    assert sorted_positions
    assert_naive("b.mmk")


def test_tokens_that_newer_rules_change_are_sorted_again():
    mmmonkey.build_from(["zb ab zb"], "a.mmk", unit="word")
    sections, settings = forge.read(Path("a.mmk").read_bytes())
    sections[0, "spellings"] = np.frombuffer("z“".encode(), np.uint8)  # it becomes ", before z
    sections[0, "spelling_bounds"] = np.array([0, 1, 4], np.uint64)
    del sections[0, "grapheme_classes"]
    Path("a.mmk").write_bytes(forge.write(sections, settings | {"edition": "1"}))
    Path("more.txt").write_text("z")
    mmmonkey.build(["a.mmk", "more.txt"], "a.mmk")
    assert mmmonkey.open("a.mmk").count('" z "') == 1
    assert_naive("a.mmk")


def test_a_stray_bit_on_a_long_lcp_leaves_room_for_it(room):
    room(100_000, cache=1500)
    mmmonkey.build_from([[1] * 3000], "parts.mmk")
    sections, settings = forge.read(Path("parts.mmk").read_bytes())
    for (_, name), column in sections.items():
        column[column == 127] |= 128 if name == "shared" else 0
    Path("forged.mmk").write_bytes(forge.write(sections, settings))
    room(1 << 24)
    for name in "parts", "forged":
        mmmonkey.build(f"{name}.mmk", f"{name}-merged.mmk")
    assert mmmonkey.open("parts.mmk").info.parts > 1
    assert Path("forged-merged.mmk").read_bytes() == Path("parts-merged.mmk").read_bytes()


@pytest.mark.parametrize("lines", [0, 2, 4])
def test_documents_without_their_lines_are_damage(lines):
    mmmonkey.build_from(["one", "two", "three"], "a.mmk")
    sections, settings = forge.read(Path("a.mmk").read_bytes())
    sections[0, "document_lines"] = np.resize(sections[0, "document_lines"], lines)
    Path("a.mmk").write_bytes(forge.write(sections, settings))
    with pytest.raises(mmmonkey.DamagedIndexError):
        mmmonkey.build("a.mmk", "b.mmk")


@pytest.mark.parametrize("bug", [KeyError, TypeError])
@pytest.mark.parametrize(
    "place", ["building.reused_parts.sorts_alike", "building.index_input.codec_for"]
)
def test_a_bug_of_ours_is_taken_neither_for_damage_nor_for_a_reason_to_sort(
    monkeypatch, place, bug
):
    def fail(*_):
        raise bug("ours")

    mmmonkey.build_from(["one", "two"], "a.mmk")
    monkeypatch.setattr(f"mmmonkey.{place}", fail)
    with pytest.raises(bug, match="ours"):
        mmmonkey.build("a.mmk", "b.mmk")
