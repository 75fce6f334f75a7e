"""The compact form: its layout, its build, and what it refuses. Other files test its answers."""

import random
import shlex
from pathlib import Path

import forge
import numpy as np
import pytest
from mutation import calls, replace

import mmmonkey
from mmmonkey.building.compact_writer import GapWriter
from mmmonkey.storage.schema import SUCCESSORS
from mmmonkey.storage.section_writer import SectionWriter
from mmmonkey.suffixes._gap_sequence import GROUP, Gaps
from mmmonkey.suffixes._part import Parts
from mmmonkey.suffixes.compact._compact_part import CompactPart, sample_counts
from mmmonkey.suffixes.compact._gap_encoder import encode
from mmmonkey.suffixes.compact._successor_sort import Links, by_symbol
from mmmonkey.suffixes.compact.gap_codes import plan_codes
from mmmonkey.support.spool import Scratch

FORMATS = Path(__file__).parents[2] / "formats"
DICE = random.Random(0)
WORDS = ["The ", "cat ", "sat\n", "on  ", "a ", "Mat, ", "é ", "\n"]
PROSE = "".join(DICE.choices(WORDS, [9, 5, 3, 3, 6, 1, 1, 0.3], k=6000))


def number(data, bit, bits):
    return (
        int.from_bytes(data[bit // 8 : bit // 8 + 9].tobytes(), "little") >> bit % 8 & 2**bits - 1
    )


def sequence(sections, part, name, bits):
    """Decoded from formats/README.md alone."""
    data, tables = sections[part, name], sections[part, f"{name}_codes"].tolist()
    *groups, count = sections[part, f"{name}_groups"].tolist()
    values = []
    for block in range(-(-count // 128)):
        base, word = groups[block // 32 * 2 :][:2]
        start, h, e = 8 * (word % 2**48), word >> 48 & 255, word >> 56
        entry = start + block % 32 * e
        values.append(base + number(data, entry, h))
        code, at = (
            number(data, entry + h, 4),
            start + 32 * e + number(data, entry + h + 4, e - h - 4),
        )
        while len(values) < min(128 * (block + 1), count):
            found = tables[256 * code + number(data, at, 8)]
            total, length = found & 63, found >> 8 & 15
            n = 2 ** (total - length) + number(data, at + length, total - length)
            values += range(values[-1] + 1, values[-1] + n + 1) if found >> 15 else [values[-1] + n]
            at += total
    return [value % 2**bits for value in values]


def sampled_rank(stretch, spacing):
    mixed = stretch * 0x9E3779B97F4A7C15 % 2**64
    return (stretch << spacing) + (
        (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 % 2**64 >> 64 - spacing
    )


def by_rank(tokens):
    """The positions, for symbols of one byte."""
    return sorted(range(len(tokens)), key=lambda i: (tokens[i : tokens.index(0, i)], i))


def check_layout(compact, full):
    (sections, settings), (plain, plain_settings) = (
        forge.read(p.read_bytes()) for p in (compact, full)
    )
    settings.pop("corpus", None)  # which stands for the tokens that it lacks
    assert settings == plain_settings and (0, "tokens") not in sections
    tokens = plain[0, "tokens"][:-8].tobytes()
    order = by_rank(tokens)
    ranks, bits = np.argsort(order).tolist(), (len(tokens) - 1).bit_length()
    assert sequence(sections, 1, "successors", bits) == [ranks[(i + 1) % len(order)] for i in order]
    rows, spacing = sections[1, "shape"].tolist()
    assert rows == len(tokens) - tokens.count(0)
    assert sections[1, "first_rows"].tolist() == plain[1, "first_rows"].tolist()
    chosen = [sampled_rank(i, spacing) for i in range(len(ranks[:: 1 << spacing]))]
    for name, expected in {
        "sampled_ranks": ranks[:: 1 << spacing],
        "sampled_positions": [order[0], *(order[r] if 0 < r < len(order) else 0 for r in chosen)],
    }.items():
        assert [number(sections[1, name], i * bits, bits) for i in range(len(expected))] == expected
    gaps = sequence(sections, 0, "line_gaps", 41)
    assert [value - i for i, value in enumerate(gaps)] == plain[0, "line_breaks"].tolist()


def test_the_golden_file_follows_the_specification():
    golden = FORMATS / "v2-compact.mmk"
    check_layout(golden, FORMATS / "v2-words.mmk")
    mmmonkey.verify(mmmonkey.open(golden), deep=True)
    mmmonkey.build(FORMATS / "v2-words.mmk", "new.mmk", compact=True)
    (new, _), (old, _) = (forge.read(path.read_bytes()) for path in (Path("new.mmk"), golden))
    assert list(new) == list(old)
    for key in (key for key in old if key[0] or key[1].startswith("line_gaps")):
        np.testing.assert_array_equal(new[key], old[key], strict=True)


def test_a_file_of_many_groups_and_codes_follows_it_too():
    Path("a.txt").write_text(PROSE)
    for name, compact in ("compact.mmk", True), ("full.mmk", False):
        mmmonkey.build("a.txt", name, documents="paragraph", compact=compact)
    assert len(forge.read(Path("compact.mmk").read_bytes())[0][1, "successors_codes"]) > 256
    check_layout(Path("compact.mmk"), Path("full.mmk"))


@pytest.mark.parametrize("unit", ["char", "word", "byte"])
def test_any_way_gives_one_file_and_nothing_is_lost(room, monkeypatch, unit):
    def built(inputs, **options):
        mmmonkey.build(inputs, "new.mmk", overwrite=True, **options)
        return Path("new.mmk").read_bytes()

    Path("a.txt").write_text(PROSE)
    Path("b.jsonl").write_text('{"text": "The  Cat", "id": 1}\n{"text": "sat\\non"}\n')
    options = {"unit": unit, "documents": "paragraph"} if unit != "byte" else {"unit": unit}
    full = built(["a.txt", "b.jsonl"], **options)
    compact = built(["a.txt", "b.jsonl"], **options, compact=True, threads=1)
    assert len(compact) < len(full) * 0.6
    replace(Path("full.mmk"), full), replace(Path("compact.mmk"), compact)
    room(30_000, cache=10**9, threads=3)
    monkeypatch.setattr("mmmonkey.suffixes.compact.compact_sections.STEP", 999)
    assert built("compact.mmk") == full
    assert built("full.mmk", compact=True) == built("compact.mmk", compact=True) == compact
    room(30_000, cache=2000)
    replace(Path("parts.mmk"), built("full.mmk", compact=True))
    assert mmmonkey.open("parts.mmk").info.parts > 1
    mmmonkey.verify(mmmonkey.open("parts.mmk"), deep=True)
    room(10**6, cache=10**9)
    assert built("parts.mmk") == full


@pytest.mark.parametrize("unit", ["char", "word"])
def test_each_call_gives_the_full_forms_answer_or_names_the_command(unit):
    Path("a.txt").write_text("a b " * 140 + "c\n\n" + PROSE[:900].lower())
    for name, compact in ("my corpus.mmk", True), ("usual.mmk", False):
        mmmonkey.build("a.txt", name, unit=unit, documents="paragraph", order=3, compact=compact)
    compact, full = mmmonkey.open("my corpus.mmk"), mmmonkey.open("usual.mmk")
    assert compact.info.compact and not full.info.compact
    refusals, answered = set(), 0
    for own, usual in list(zip(calls(compact, Path()), calls(full, Path()), strict=True))[1:-2]:
        try:
            answer = own()
        except mmmonkey.CompactIndexError as error:
            refusals.add(str(error))
        except mmmonkey.UsageError:
            with pytest.raises(mmmonkey.UsageError):
                usual()
        else:
            assert repr(answer).replace("my corpus", "usual") == repr(usual())
            answered += 1
    assert answered > 50
    [command] = {refusal.split("`")[1] for refusal in refusals}
    assert shlex.split(command) == ["mmmonkey", "build", "my corpus.mmk", "full.mmk", "-n", "3"]


def test_matches_of_a_long_copy_take_linear_time(run):
    """Searching for each beginning anew would take many minutes."""
    text = "".join(random.Random(0).choices("ACGT", k=100_000))
    mmmonkey.build_from([text, text[:75_000] + "N", text[9:]], "a.mmk", compact=True)
    Path("query.txt").write_text(text)
    done = run("overlap", "a.mmk", "query.txt", "--similarity", 0.99, "--json", timeout=60)
    assert '"longest": 100000' in done.stdout


def test_successors_that_cycle_are_damage():
    mmmonkey.build_from([PROSE[:3000]], "good.mmk", compact=True)
    sections, settings = forge.read(Path("good.mmk").read_bytes())
    values = np.arange(sections[1, "stretch"][1], dtype=np.int64)  # each leads to itself
    with open("gaps", "w+b") as file:
        writer = SectionWriter(file)
        GapWriter(lambda a, b: values[a:b], len(values), 12, Scratch(Path())).write(
            writer, SUCCESSORS
        )
        sections |= {(1, s.name): writer.read_back(s) for s in writer.sections}
    Path("bad.mmk").write_bytes(forge.write(sections, settings))
    for sort in "random", "right":
        with pytest.raises(mmmonkey.DamagedIndexError, match="do not lead through"):
            mmmonkey.find(mmmonkey.open("bad.mmk"), "a", sort=sort)


def test_what_deep_verify_passes_is_a_suffix_array():
    """A change to `first_rows` may leave that of another text."""
    mmmonkey.build_from([PROSE[:500], "ab", "a" * 300], "good.mmk", compact=True)
    sections, settings = forge.read(Path("good.mmk").read_bytes())
    caught = 0
    for key in (key for key in sections if key[0]):
        for place in range(0, len(sections[key]), 1 + len(sections[key]) // 30):
            changed = sections[key].copy()
            changed[place] ^= 2
            replace(Path("bad.mmk"), forge.write(sections | {key: changed}, settings))
            try:
                mmmonkey.verify(index := mmmonkey.open("bad.mmk"), deep=True)
            except mmmonkey.DamagedIndexError:
                caught += 1
                continue
            layer = index.reader.members[0].lookup
            positions = layer.each_part[0].positions(0, 999).tolist()
            assert positions == by_rank(layer.tokens[:-8].tobytes())[3:], key
    assert caught > 50


def test_ranks_past_32_bits():
    """The last rows of a sparse file: a run of one symbol, each of whose rows leads to the next."""
    span, bits = 2**32 + 2 * GROUP, 33
    last = np.append(np.arange(span - GROUP + 1, span), 0)
    codes = plan_codes(lambda a, b: last[a:b], GROUP, bits)
    data, pair = encode(last, bits, codes.lengths, codes.words)
    groups = np.memmap("g", "u8", "w+", shape=2 * span // GROUP + 1)
    groups[-3:-1] = pair[0]
    successors = Gaps(np.append(data, np.zeros(8, "u1")), groups, codes.tables, span, bits)
    assert successors.take(np.array([span - 9, span - 1])).tolist() == [span - 8, 0]

    positions, ranks = (
        np.memmap(name, "u1", "w+", shape=(count * bits + 7) // 8 + 8)
        for name, count in zip("pr", sample_counts(span, 12), strict=True)
    )

    def store(column, place, value):
        column[place * bits // 8 :][:8] = np.array([value << place * bits % 8], "<u8").view("u1")

    store(positions, 0, span - 1)
    store(positions, span // GROUP, sampled_rank(span // GROUP - 1, 12) - 1)
    store(ranks, span // GROUP - 1, span - GROUP + 1)
    bounds, first_rows = np.array([0, span], "u8"), np.array([0, 0, span - 2, span - 1], "u8")
    part = CompactPart(bounds, bounds, span - 1, 12, successors, positions, ranks, first_rows)
    assert part.positions(span - GROUP, span - 1).tolist() == list(range(span - GROUP, span - 1))
    assert part.symbols(part.ranks(span - 4, span)).tolist() == [1, 1, 2, 0]
    assert Parts([part]).symbols(0, span - 4, 9).tolist() == [1, 1, 2]


def test_successors_are_gathered_past_32_bits():
    far = 2**32 + 5
    places = np.memmap("p", "u4", "w+", shape=far + 3)
    places[far:], runs = by_symbol(np.array([3, 2, 3], "u4"), 2)
    pieces = np.array([[far, 0], [far + 3, len(runs)]])
    links = Links(places, runs, pieces, np.array([0, 0, far, far + 1, far + 3], "u8"))
    assert links.successors(far, far + 3).tolist() == [far + 1, far, far + 2]
