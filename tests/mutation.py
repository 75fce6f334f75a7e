"""Damages indexes, side files and manifests at random, and asks them everything.

Only mmmonkey's errors may come of it.

python tests/mutation.py SEED ROUNDS
"""

import json
import random
import re
import shutil
import sys
import tempfile
import warnings
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

import forge
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from tokenizers import ByteLevelBPETokenizer
from verb_cases import cases

import mmmonkey
from mmmonkey.building.budget import Budget
from mmmonkey.storage.index_file import IndexFile
from mmmonkey.support.failures import Stored
from mmmonkey.support.zstd_frames import compress, decompress

TEXTS = ["a b " * 140 + "c", "é b,  A c’d e\u0301 \r\n" * 30, "b", "a b " * 80]
WIDE = [list(range(300)) * 2 + [5] * 2500, [2**40, 5, 5]]
FORMATS = Path(__file__).parent.parent / "formats"
RELEASED = sorted(FORMATS.glob("v1*.mmk"))
ODD_VALUES = [None, True, -1, 2, 1e999, "", "x", "../0.mmk", "\0", [], [[]], [[1, 2]], {}, {"a": 1}]
RECIPES = [
    (TEXTS, "char", 10**6),
    (TEXTS, "word", 1500),
    (TEXTS, "byte", 3000),
    (TEXTS, "grapheme", 10**6),
    (WIDE, "id", 10**6),
    (WIDE, "id", 15_000),
    (TEXTS, "tokenizer", 2000),
]


def flipped(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 5, 200])):
        data[rng.randrange(len(data))] = rng.randrange(256)
    return bytes(data)


def misspelled(outline, rng):
    """With one value of its JSON changed, or one mark more or less."""
    found = rng.choice(list(re.finditer(rb'"[^"]*"|\[[^][]*]|-?\d+|\w+|[\xfa-\xff]', outline)))
    marks = [b"", *(bytes([mark]) for mark in range(0xFA, 0x100))]
    new = rng.choice([*(json.dumps(odd).encode() for odd in [*ODD_VALUES, 10**12]), *marks])
    return outline[: found.start()] + new + outline[found.end() :]


def forged(data, rng):
    """Changed sections and settings, under checksums that are right."""
    sections, settings = forge.read(data)
    if (0, "originals") in sections and rng.random() < 0.2:  # a test's corpus has one frame
        edits = flipped(decompress(sections[0, "originals"]), rng)
        sections[0, "originals"] = compress(edits[: rng.choice([None, None, -1, 40])])
        sections[0, "originals_frames"][-1] = len(sections[0, "originals"])
        return forge.write(sections, settings)
    if (0, "outline") in sections and rng.random() < 0.3:
        sections[0, "outline"] = compress(misspelled(decompress(sections[0, "outline"]), rng))
        sections[0, "outline_frames"][-1] = len(sections[0, "outline"])
        return forge.write(sections, settings)
    for _ in range(rng.randint(1, 3)):
        array = sections[key := rng.choice(list(sections))]
        limits = np.iinfo(array.dtype)
        value = rng.choice(
            [0, 1, 127, limits.min, limits.max, rng.randint(0, limits.max), len(array)]
        )
        match rng.randrange(12):
            case 0:
                sections[key] = np.resize(array, rng.randrange(len(array) + 3))
            case 1:
                sections[key] = array.astype(rng.choice(["i1", "u1", "u2", "u4", "u8"]))
            case 2:
                settings[rng.choice(list(settings))] = rng.choice([0, 1, 200, 2**40, "x", "word"])
            case 3:
                array[:] = np.frombuffer(rng.randbytes(array.nbytes), array.dtype)
            case 4:
                rng.shuffle(array)
            case _:
                array[rng.randrange(len(array) + 1) :: rng.choice([1, 3, 999])] = min(
                    value, limits.max
                )
    return forge.write(sections, settings, version=int.from_bytes(data[8:12], "little"))


def calls(index, folder):
    """Every verb, and what only the library has. `info` is first; `verify` and `build` are last."""
    tokens, queries = "ab", ["", "a", "a b a", "b " + "a b " * 70, "c é z"]
    if index.unit == "id":
        tokens, queries = "55", [[], [5], [1, 2, 3], [5] * 200, [2**40, 5, 999]]
    *verbs, verify, build = (
        partial(case.call, index) for case in cases(*tokens, queries, out=folder)
    )
    yield from verbs
    yield lambda: index.count_many(queries * 9)
    for query in queries:
        for ask in index.count, index.next, index.matches:
            yield lambda ask=ask, query=query: ask(query)
        for order in 1, 3, 150:
            yield lambda q=query, n=order: mmmonkey.sample(index, n, 30, prompt=q, seed=0)
    for longest in False, True:
        yield lambda longest=longest: index.next_many(queries * 2, 2, longest)
    yield lambda: mmmonkey.draft(index, queries)
    yield lambda: mmmonkey.count_by(index, queries[1], "id", where={"source": "*"})
    yield lambda: list(mmmonkey.ngrams(index, 200, 3))
    yield lambda: mmmonkey.keyness(index, index)
    yield lambda: mmmonkey.compare([index, index], 3)
    for name in "shards/", "clean.parquet":
        yield partial(mmmonkey.clean, index, f"{folder}/{name}", drop_query="de", overwrite=True)
    for model in mmmonkey.KneserNey, mmmonkey.Fallback, mmmonkey.Infinity:
        yield lambda model=model: model(index).score(queries)
        yield lambda model=model: model(index).distribution(queries[1], start=True)
        yield lambda model=model: model(index).logprobs(queries, 1000, 0)
        yield lambda model=model: model(index).sample(9, seed=0)
    for model in None, "kneser-ney":
        yield lambda m=model: mmmonkey.sample(index, 3, 9, model=m, top_p=0.9, max_copy=4, seed=0)
    yield lambda: mmmonkey.sample(index, 3, 9, whole=True, seed=0)
    yield lambda: mmmonkey.BagModel(index, mmmonkey.bags(index, 2), 2).score(queries)
    yield from (verify, build)


def copied_arrays(file, scan, arrays=IndexFile.arrays):
    """In the heap, a sanitizer sees where each section ends. They then have no pages to check."""
    parts = arrays(file, scan=scan).items()
    return Stored(
        {part: Stored({name: a.copy() for name, a in some.items()}) for part, some in parts}
    )


def replace(path, data):
    """As a new file, since the old one may still be mapped."""
    path.unlink(missing_ok=True)
    path.write_bytes(data)


def ask(paths, folder, in_heap):
    """Gives the number of calls that were made."""
    made = 0
    copying = patch.multiple(IndexFile, arrays=copied_arrays, pages=lambda *_, **__: None)
    with copying if in_heap else nullcontext(), suppress(mmmonkey.Error):
        for call in calls(mmmonkey.open(paths), folder):
            made += 1
            with suppress(mmmonkey.Error):
                call()
    return made


def damage_index(good, rng, folder):
    bad, damage = folder / "bad.mmk", flipped if rng.random() < 0.2 else forged
    replace(bad, damage(good.read_bytes(), rng))
    return ask(rng.choice([[bad], [bad, good], [good, bad]]), folder, rng.random() < 0.5)


def damage_side_file(good, rng, folder):
    """Damage that the checksums show must not even change an answer."""

    def answers():
        index = mmmonkey.open(path)
        models = mmmonkey.KneserNey(index), mmmonkey.Fallback(index)
        return [model.score([index.document(0).text[:200]]).perplexity for model in models]

    with (
        tempfile.TemporaryDirectory() as name,
        patch("mmmonkey.index.readers.side_cache.WORTH_KEEPING", 0),
    ):
        path = Path(shutil.copy(good, name))
        right = answers()
        side = rng.choice(sorted(Path(name).glob("*.stats")))
        intact = side.read_bytes()
        replace(side, flipped(intact, rng))
        assert answers() == right
        replace(side, forged(intact, rng))
        return ask(path, folder, False)


def damage_manifest(good, rng, folder):
    shard = "shard-0123456789abcdef-00000.mmk"
    shards = {shard: mmmonkey.open(good).info.content_id}
    manifest = {"version": 1, "shards": shards}
    with tempfile.TemporaryDirectory() as name:
        shutil.copy(good, Path(name, shard))
        path = Path(name, "mmmonkey.json")
        path.write_text(intact := json.dumps(manifest))
        assert mmmonkey.open(name).info.tokens == mmmonkey.open(good).info.tokens
        damaged = [flipped(intact.encode(), rng), intact[: rng.randrange(len(intact))].encode()]
        for odd in ODD_VALUES:
            changes = [{"version": odd}, {"shards": odd}, {"shards": {shard: odd}}]
            changes.append({"shards": shards | {str(odd): shards[shard]}})
            damaged += [json.dumps(manifest | change).encode() for change in changes]
            damaged.append(json.dumps(odd).encode())
        for data in damaged:
            path.write_bytes(data)
            with suppress(mmmonkey.Error):
                assert mmmonkey.open(name).info.tokens == mmmonkey.open(good).info.tokens
    return len(damaged)


def indexes_of_records(folder):
    """One of each format, for their outlines."""
    rows = [{"id": n, "chat": [{"says": text}, {"says": None}]} for n, text in enumerate(TEXTS)]
    (folder / "tree.json").write_text(json.dumps({"version": 1, "rows": rows}))
    table = pa.Table.from_pylist(rows).append_column("at", pa.array(range(4), pa.timestamp("ms")))
    pq.write_table(table, folder / "table.parquet")
    yield Path(shutil.copy(FORMATS / "v2-records.mmk", folder))
    for name, field in ("tree.json", "rows.chat.says"), ("table.parquet", "chat.says"):
        mmmonkey.build(folder / name, folder / f"{name}.mmk", unit="word", field=field)
        yield folder / f"{name}.mmk"


def run(seed, rounds, folder):
    """Gives the number of calls that were made."""
    rng, made = random.Random(seed), 0
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(TEXTS, vocab_size=270, show_progress=False)
    tokenizer.save(str(folder / "tokenizer.json"))
    for number, (documents, unit, room) in enumerate(RECIPES):
        tokens = {"tokenizer": folder / "tokenizer.json"} if unit == "tokenizer" else {"unit": unit}
        with (
            patch("mmmonkey.building.build.plan_budget", return_value=Budget(room, 1)),
            patch.object(Budget, "page_cache", return_value=max(room // 6, 8)),
        ):
            mmmonkey.build_from(documents, folder / f"{number}.mmk", order=3, **tokens)
            mmmonkey.build(folder / f"{number}.mmk", folder / f"c{number}.mmk", compact=True)
    indexes = [folder / f"{number}.mmk" for number in range(len(RECIPES))]
    compact = [folder / f"c{number}.mmk" for number in range(len(RECIPES))]
    compact.append(Path(shutil.copy(FORMATS / "v2-compact.mmk", folder)))
    indexes += [Path(shutil.copy(path, folder)) for path in RELEASED]
    indexes += indexes_of_records(folder)
    for damage in rng.choices(
        [damage_index, damage_side_file, damage_manifest], [40, 9, 1], k=rounds
    ):
        # A compact file has no model, and so none of their side files.
        made += damage(
            rng.choice(indexes + (compact if damage is damage_index else [])), rng, folder
        )
    return made


if __name__ == "__main__":
    warnings.simplefilter("ignore", mmmonkey.HintWarning)
    with tempfile.TemporaryDirectory() as name:
        print(run(int(sys.argv[1]), int(sys.argv[2]), Path(name)), "calls")
