"""Test sets whose items are planted in a corpus, with several kinds of edit.

They are AGIEval, SVAMP, HumanEval and BIG-Bench Hard, from `testsets/` in the reference data.
"""

import gzip
import json
import os
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

Item = tuple[str, ...]  # a question, and its other fields
WORD = re.compile(r"[\u4e00-\u9fff]|[^\s\u4e00-\u9fff]+")
NAMES = re.findall(r"\w+", "Amara Bjorn Chidi Dalia Eitan Farah Goran Hana Ivo Jun Kavya Lars Mei")
MISREAD = {"e": "c", "l": "1", "o": "0", "m": "rn"}
ENTITIES = {"'": "&#39;", '"': "&quot;", "<": "&lt;", ">": "&gt;", "&": "&amp;"}


def folder() -> Path:
    return Path(os.environ["MMMONKEY_REFERENCE_DATA"]) / "testsets"


def ordinary_sets() -> dict[str, list[Item]]:
    sets = {}
    for path in sorted(folder().glob("agieval/*.jsonl")):
        rows = map(json.loads, path.read_text().splitlines())
        sets[path.stem] = [
            (f"{row['passage'] or ''} {row['question']}".strip(), *row["options"]) for row in rows
        ]
    rows = json.loads((folder() / "svamp.json").read_text())
    sets["svamp"] = [(f"{row['Body']} {row['Question']}", f"{row['Answer']:g}") for row in rows]
    rows = map(
        json.loads, gzip.decompress((folder() / "humaneval.jsonl.gz").read_bytes()).splitlines()
    )
    return sets | {"humaneval": [(row["prompt"], row["canonical_solution"]) for row in rows]}


def templated_sets() -> dict[str, list[Item]]:
    return {
        path.stem: [
            (row["input"], row["target"]) for row in json.loads(path.read_text())["examples"]
        ]
        for path in sorted(folder().glob("bbh/*.json"))
    }


def few_shot_prompts() -> list[str]:
    return [path.read_text() for path in sorted(folder().glob("bbh/*.prompt.txt"))]


def one_word_in(every: int, text: str, rng: random.Random, words: list[str]) -> str:
    """Replace, add or drop one word in each run of so many."""
    spans = [found.span() for found in WORD.finditer(text)]
    words = re.findall("[\u4e00-\u9fff]", text) or words  # so that Chinese stays Chinese
    for first in reversed(range(0, len(spans), every)):
        if (at := first + rng.randrange(every)) < len(spans):
            (start, end), new = spans[at], rng.choice(words)
            text = text[:start] + rng.choice([new, f"{new} {text[start:end]}", ""]) + text[end:]
    return text


def names_and_numbers(text: str, rng: random.Random, words: list[str]) -> str:
    """Change each number, and each word that has a capital wherever it stands."""
    names, common = defaultdict(partial(rng.choice, NAMES)), set(words)
    text = re.sub(r"\d+", lambda found: str(int(found[0]) + rng.randint(1, 9)), text)
    return re.sub(
        r"\b[A-Z][a-z]{2,}\b", lambda m: m[0] if m[0].lower() in common else names[m[0]], text
    )


def tags_and_entities(text: str, rng: random.Random, _: list[str]) -> str:
    escaped = "".join(ENTITIES.get(letter, letter) for letter in text).replace("\n", "<br>\n")
    tagged = re.sub(
        r"\b[a-z]{3,}\b(?!;|>)",
        lambda m: f"<b>{m[0]}</b>" if rng.random() < 0.03 else m[0],
        escaped,
    )
    return f"<p>{tagged}</p>"


def scanning_errors(text: str, rng: random.Random, _: list[str]) -> str:
    return "".join(MISREAD[c] if c in MISREAD and rng.random() < 0.08 else c for c in text)


EDITS: dict[str, Callable[[str, random.Random, list[str]], str]] = {
    "Verbatim": lambda text, *_: text,
    "Names and numbers changed": names_and_numbers,
    "1 word in 20 changed": partial(one_word_in, 20),
    "1 word in 12 changed": partial(one_word_in, 12),
    "1 word in 7 changed": partial(one_word_in, 7),
    "Tags and entities": tags_and_entities,
    "Scanning errors": scanning_errors,
}


class Trial(NamedTuple):
    documents: list[str]
    tests: dict[str, list[Item]]
    planted: dict[str, list[bool]]


def trial(
    sets: dict[str, list[Item]], edit: str, prose: list[str], seed: int, outside: bool
) -> Trial:
    """Plant a third of each set, and keep a third clean.

    The rest is clean too or, with `outside`, is in the corpus but not in the test set.
    """
    rng, found = random.Random(seed), Trial(list(prose), {}, {})
    words = re.findall(r"\b[a-z]+\b", " ".join(prose)[:10_000_000])
    words = [word for word, _ in Counter(words).most_common(5000)]
    for name, items in sets.items():
        items = rng.sample(list(dict.fromkeys(items)), len(set(items)))
        third = len(items) // 3
        found.tests[name] = items[: 2 * third] if outside else items
        found.planted[name] = [number < third for number in range(len(found.tests[name]))]
        for question, *others in items[:third]:
            copy = "\n".join([EDITS[edit](question, rng, words), *others])
            found.documents.append(f"{rng.choice(prose)[:300]}\n{copy}\n{rng.choice(prose)[:300]}")
        found.documents.extend("\n".join(item) for item in items[len(found.tests[name]) :])
    rng.shuffle(found.documents)
    return found


def is_unlike_all(documents: list[str], items: list[Item]) -> Iterator[bool]:
    """Say of each item whether no document has two fifths of its question's trigrams."""
    holders = defaultdict(list)
    for number, text in enumerate(documents):
        for trigram in _trigrams(text):
            holders[trigram].append(number)
    for question, *_ in items:
        own = _trigrams(question)
        shared = Counter(number for trigram in own for number in holders.get(trigram, ()))
        yield max(shared.values(), default=0) < 0.4 * len(own)


def _trigrams(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[\u4e00-\u9fff]|\w+", text.lower())
    return set(zip(words, words[1:], words[2:], strict=False))
