"""Damage gives an error that names the file, or changes no answer."""

import random
import re
from collections import Counter
from pathlib import Path

import forge
import numpy as np
import pytest
from mutation import calls, replace

import mmmonkey
from mmmonkey.storage.header import unpack

PAGE = 4096
DICE = random.Random(0)
TEXTS = ["a b " * 140 + "c", "é b, a c d " * 30]
TEXTS += ["".join(DICE.choices(["a ", "b ", "c\n", "de ", "fg, "], k=99)) for _ in range(12)]
IDS = [[5] * 300 + [2**40], *(DICE.choices([1, 2, 3, 5, 999], k=99) for _ in range(12))]


class Subject:
    """An index whose sections share no page, so that no check can stand in for another."""

    def __init__(self, unit, compact):
        options = {"unit": unit, "order": 3, "compact": compact}
        if unit == "id":
            mmmonkey.build_from(IDS, "built.mmk", **options)
        else:
            Path("text.txt").write_text("\n\n".join(TEXTS), "utf-8")
            mmmonkey.build("text.txt", "built.mmk", **options, documents="paragraph")
        sections, settings = forge.read(Path("built.mmk").read_bytes())
        self.data = forge.write(sections, settings, alignment=PAGE)
        listed = unpack(memoryview(self.data), "").sections
        self.sections = [section for section in listed if section.length]
        replace(Path("bad.mmk"), self.data)
        # The last two verify and rebuild, which read whole sections by their own checksums.
        count = len(list(calls(mmmonkey.open("bad.mmk"), Path()))) - 2
        self.right = [answer(number) for number in range(count)]

    def outcomes(self, data, numbers):
        replace(Path("bad.mmk"), data)
        for number in numbers:
            try:
                assert answer(number) == self.right[number], number
                yield "right"
            except mmmonkey.DamagedIndexError as error:
                assert "bad.mmk is damaged" in str(error)
                yield "refused"


def answer(number):
    """From an index that is opened anew, so that no other call can have warned it."""
    call = list(calls(mmmonkey.open("bad.mmk"), Path()))[number]
    try:
        with np.printoptions(threshold=10**6):
            return re.sub(r"seconds=[^,]*", "", repr(call()))
    except (mmmonkey.UsageError, mmmonkey.CompactIndexError) as error:
        return str(error)


def flipped(data, place, bit=0):
    return data[:place] + bytes([data[place] ^ 1 << bit]) + data[place + 1 :]


@pytest.mark.parametrize("compact", [False, True])
def test_300_flipped_bits_change_no_answer(compact):
    subject, rng, seen = Subject("word", compact), random.Random(1), Counter()
    for _ in range(300):
        section = rng.choice(subject.sections)
        data = flipped(
            subject.data, section.offset + rng.randrange(section.length), rng.randrange(8)
        )
        seen.update(subject.outcomes(data, rng.sample(range(len(subject.right)), 3)))
    assert min(seen["right"], seen["refused"]) > 100


@pytest.mark.parametrize(("unit", "compact"), [("word", False), ("id", False), ("word", True)])
def test_no_call_trusts_any_section(unit, compact):
    """One bit seldom matters to one call, so here a whole section is wrong."""
    subject = Subject(unit, compact)
    for section in subject.sections:
        if compact and section.name.startswith("outline"):
            continue  # only `clean` reads it, and that needs the full form
        data = bytearray(subject.data)
        data[section.extent] = bytes(byte ^ 3 for byte in data[section.extent])
        seen = set(subject.outcomes(data, range(len(subject.right))))
        assert "refused" in seen, section.name


def test_every_bit_of_a_word_and_every_word_of_a_page_is_summed(index_of):
    data = Path(index_of("abc" * 5000).reader.paths[0]).read_bytes()
    tokens = next(s for s in unpack(memoryview(data), "").sections if s.name == "tokens")
    assert forge.write(*forge.read(data)) == data
    assert tokens.offset < PAGE and tokens.extent.stop > 2 * PAGE
    for word in range(PAGE // 8):
        replace(Path("bad.mmk"), flipped(data, PAGE + 8 * word + word // 8 % 8, word % 8))
        with pytest.raises(mmmonkey.DamagedIndexError, match="page at byte 4,096 does not"):
            mmmonkey.open("bad.mmk").document(0)


def test_another_files_pages_are_refused_even_with_their_sums(index_of):
    one, other = (Path(index_of(text).reader.paths[0]).read_bytes() for text in ("aab", "abb"))
    end = unpack(memoryview(one), "").offset
    stretch = next(s for s in unpack(memoryview(one), "").sections if s.name == "stretch")
    assert len(one) == len(other) and one[stretch.extent] == other[stretch.extent]
    Path("mixed.mmk").write_bytes(one[:64] + other[64:end] + one[end:])
    with pytest.raises(mmmonkey.DamagedIndexError, match=r"mixed\.mmk"):
        mmmonkey.open("mixed.mmk").count("a")


@pytest.mark.parametrize("sums", [np.zeros(0, "u8"), np.zeros(9, "u8"), np.zeros(1, "u4")])
def test_sums_that_do_not_fit_are_refused(index_of, sums):
    sections, settings = forge.read(Path(index_of("ab").reader.paths[0]).read_bytes())
    Path("bad.mmk").write_bytes(forge.write(sections | {(0, "page_sums"): sums}, settings))
    with pytest.raises(mmmonkey.DamagedIndexError, match="pages' sums"):
        mmmonkey.open("bad.mmk")


def test_an_untouched_page_is_not_read_but_damage_is_not_forgotten(index_of):
    data = Path(index_of("abc" * 5000, "c").reader.paths[0]).read_bytes()
    Path("bad.mmk").write_bytes(flipped(data, PAGE))
    mmmonkey.build_from(["a"], "good.mmk")
    index = mmmonkey.open(["good.mmk", "bad.mmk"])
    assert index.count("a") == 5001
    for call in lambda: index.document(1), lambda: index.count("a"):
        with pytest.raises(mmmonkey.DamagedIndexError, match=r"^bad\.mmk is damaged"):
            call()


@pytest.mark.parametrize("name", ["starts", "kneser-ney-3"])
@pytest.mark.parametrize("reopen", [False, True])
def test_a_large_side_file_is_checked_by_the_page_and_made_again(monkeypatch, name, reopen):
    monkeypatch.setattr("mmmonkey.index.readers.side_cache.WORTH_KEEPING", 0)
    monkeypatch.setattr("mmmonkey.storage.side_file.SMALL", 0)
    mmmonkey.build_from([f"{n**3}" for n in range(5000)], "a.mmk", order=3)

    def score(index):
        return mmmonkey.KneserNey(index).score(map(str, range(1000)))

    right, side = score(mmmonkey.open("a.mmk")), Path(f"a.mmk.{name}.stats")
    intact = side.read_bytes()
    replace(side, flipped(intact, 64))
    index = mmmonkey.open("a.mmk")
    model = mmmonkey.KneserNey(index)
    with pytest.raises(mmmonkey.DamagedIndexError, match=rf"{name}\.stats is damaged.*made anew"):
        model.score(map(str, range(1000)))
    assert score(mmmonkey.open("a.mmk") if reopen else index) == right
    with pytest.raises(mmmonkey.DamagedIndexError):
        model.score(["1"])
    assert side.read_bytes() == intact
