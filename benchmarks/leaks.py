"""Leaks: the share of planted items that are flagged, and of clean ones, beside two other rules.

A third of each test set is planted among paragraphs of the dictionary, with its question edited.
The index is of lower-case words without punctuation, unless the suite is named as
`leaks:punctuated`, `leaks:letters` or `leaks:GPT-2`. decon has its defaults; it is given an item's
other fields as its answer. In the rows with siblings, a further third of each set is in the corpus
but not in the test set, as a training split would be. There an item counts as clean only if no
document has two fifths of its trigrams, except among templates, where all do. The default rule was
tuned on these test sets, with another seed.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from itertools import compress, count
from pathlib import Path
from typing import NamedTuple

import mmmonkey

from . import corpora, planting
from .measure import quietly
from .planting import Item, Trial

HEADING = ["Items", "Number", "mmmonkey", "decon", "13-gram rule"]
PEER = "decontaminate==0.3.0.post4"
UNITS = {
    "words": {"unit": "word", "lowercase": True, "punctuation": "drop"},
    "punctuated": {"unit": "word"},
    "letters": {},
    "GPT-2": {"tokenizer": corpora.GPT2},
}
FIELDS = ["question", "others"]
SEED, ONE_IN_20 = 28, "1 word in 20 changed"


class Flags(NamedTuple):
    """For each item, whether it was planted, and whether each rule flags it."""

    planted: list[bool]
    rules: list[list[bool]]

    def row(self, name: str, chosen: list[bool]) -> str:
        shares = [f"{sum(compress(flags, chosen)) / sum(chosen):.1%}" for flags in self.rules]
        return f"| {' | '.join([name, f'{sum(chosen):,}', *shares])} |"


def rows(folder: Path, unit: str = "words") -> Iterator[str]:
    prose = [" ".join(text.split()) for text in corpora.pieces("dictionary", 600, 10_000_000)]
    ordinary, templated = planting.ordinary_sets(), planting.templated_sets()
    for kind, sets, background, edits in (
        ("", ordinary, prose, [edit for edit in planting.EDITS if edit != ONE_IN_20]),
        ("Templates: ", templated, prose + planting.few_shot_prompts(), ["Verbatim", ONE_IN_20]),
    ):
        for edit in edits:
            flags = flagged(folder, planting.trial(sets, edit, background, SEED, False), unit)
            yield flags.row(f"{kind}{edit}", flags.planted)
            if edit == "Verbatim":
                clean = flags.row(f"{kind}Not planted", [not each for each in flags.planted])
        yield clean
        trial = planting.trial(sets, "Verbatim", background, SEED, True)
        flags, items = flagged(folder, trial, unit), [i for s in trial.tests.values() for i in s]
        unlike = [True] * len(items) if kind else planting.is_unlike_all(trial.documents, items)
        chosen = [a and not b for a, b in zip(unlike, flags.planted, strict=True)]
        yield flags.row(f"{kind}Not planted, with siblings", chosen)


def flagged(folder: Path, trial: Trial, unit: str) -> Flags:
    write_tests(folder / "tests", trial.tests)
    write_lines(folder / "corpus/all.jsonl", [{"text": text} for text in trial.documents])
    mmmonkey.build(folder / "corpus", folder / "corpus.mmk", overwrite=True, **UNITS[unit])
    with mmmonkey.open(folder / "corpus.mmk") as index:
        files = [folder / f"tests/{name}.jsonl" for name in trial.tests]
        ours, published = (
            [each.leaked for each in mmmonkey.audit(index, files, field=FIELDS, **rule).findings]
            for rule in ({}, {"any_match": True})
        )
    found = decon(folder)[1]
    theirs = [(name, n) in found for name, items in trial.tests.items() for n in range(len(items))]
    return Flags(
        [flag for each in trial.planted.values() for flag in each], [ours, theirs, published]
    )


def write_tests(folder: Path, tests: dict[str, list[Item]]) -> None:
    """In decon's form, with the other fields also apart."""
    shutil.rmtree(folder, ignore_errors=True)
    ids = count(1)
    for name, items in tests.items():
        records = [
            {"eval_key": name, "eval_instance_index": number, "doc_id": next(ids)}
            | {"split": "test", "fingerprint": f"{name}-{number}", "is_correct": True}
            | {"question": question, "answer": "\n".join(others), "others": others}
            for number, (question, *others) in enumerate(items)
        ]
        write_lines(folder / f"{name}.jsonl", records)


def write_lines(path: Path, records: list[dict]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))


def decon(folder: Path) -> tuple[float, set[tuple[str, int]]]:
    """Scan the folder's `corpus` for its `tests`. Return the seconds, and the items found."""
    python, report = corpora.DATA / "decon/bin/python", folder / "report"
    if not python.exists():
        uv = Path(sys.executable).with_name("uv")
        quietly(uv, "venv", "--python", "3.12", python.parents[1])
        quietly(uv, "pip", "install", "--python", python, PEER)
    shutil.rmtree(report, ignore_errors=True)
    script = Path(__file__).with_name("decon_peer.py")
    seconds = float(
        quietly(python, script, folder / "corpus", folder / "tests", report).split()[-1]
    )
    lines = (line for path in report.rglob("*.jsonl") for line in path.read_text().splitlines())
    return seconds, {(r["eval_key"], r["eval_instance_index"]) for r in map(json.loads, lines)}
