"""Each verb through the library, cold and warm, through the server, and as a command."""

import json
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import mmmonkey
from mmmonkey.answers.rows import Blocks
from mmmonkey.server.corpora import Corpora
from mmmonkey.server.verbs import VERBS

from . import corpora
from .measure import MMMONKEY, best, duration, evict, warm

HEADING = ["Verb", "Library, cold", "Library", "Server", "Command"]
TEXT = "\0"  # stands for 20,000 characters of the corpus and 20,000 that are new
# Those whose time follows their hits, and not the corpus.
LOOK_UPS: list[tuple[str, dict[str, Any], str]] = [
    ("info", {}, ""),
    ("count", {"queries": ["of the"]}, "'of the'"),
    ("count", {"queries": ["of the"], "ignore_case": True}, "'of the' -i"),
    ("count", {"queries": ["water"], "by": "source"}, "water --by source"),
    ("next", {"context": "of the", "top": 10}, "'of the' --top 10"),
    ("find", {"query": "water"}, "water"),
    ("find", {"query": "water", "sort": "left"}, "water --sort left"),
    ("find", {"query": "water", "sort": "random"}, "water --sort random"),
    ("find", {"query": "in *{1,3} water", "pattern": True}, "'in *{1,3} water' --pattern"),
    ("collocates", {"query": "water"}, "water"),
    ("documents", {"all_of": ["water", "fire"], "within": 50}, "water fire --within 50"),
    ("concordance", {"start": 9999, "limit": 100}, "--start 9999 --limit 100"),
    ("overlap", {"items": [TEXT]}, "TEXT --documents file"),
    ("sample", {"order": 4, "seed": 0}, "-n 4 --seed 0"),
    ("sample", {"order": 4, "seed": 0, "top_p": 0.9}, "-n 4 --seed 0 --top-p 0.9"),
    ("sample", {"order": 9, "seed": 0, "max_copy": 12}, "-n 9 --seed 0 --max-copy 12"),
]
PASSES: list[tuple[str, dict[str, Any], str]] = [
    ("document", {"number": 0}, "0"),
    ("verify", {}, ""),
    ("ngrams", {"order": 3}, "-n 3"),
    ("entropy", {"max_order": 12}, "-n 1-12"),
    ("repeats", {}, ""),
    ("score", {"texts": [TEXT]}, "TEXT --documents file"),
    ("sample", {"model": "kneser-ney", "seed": 0}, "--model kneser-ney --seed 0"),
]


def rows(folder: Path, name: str = "book") -> Iterator[str]:
    source = corpora.kernel() if name == "kernel" else corpora.dictionary()
    with source.open(encoding="utf-8") as file:
        start = file.read(40_000_000)
    text = start[500_000:520_000] + start[:20_000][::-1]
    (folder / "text.txt").write_text(text, "utf-8")
    path = _built(name, start, folder)
    files = sorted(path.glob("*.mmk")) if path.is_dir() else [path]
    cases = LOOK_UPS if name == "kernel" else LOOK_UPS + PASSES
    bodies = [json.dumps(each).replace(json.dumps(TEXT), json.dumps(text)) for _, each, _ in cases]
    requests = [VERBS[v].model_validate_json(b) for (v, *_), b in zip(cases, bodies, strict=True)]
    if name != "kernel":
        mmmonkey.KneserNey(mmmonkey.open(path))  # its side files
    colds = []
    for request in requests:
        evict(files)
        colds.append(best(lambda r=request: _count(r.answer(Corpora.of(path))), 1)[0])
    warm(files)
    opened, opener = Corpora.of(path), build_opener(ProxyHandler({}))
    serving = MMMONKEY, "serve", path, "--port", "0"
    with subprocess.Popen(serving, stderr=subprocess.PIPE, text=True) as server:
        url = re.search(r"http\S+", server.stderr.readline())[0]
        try:
            for (verb, _, flags), body, request, cold in zip(
                cases, bodies, requests, colds, strict=True
            ):
                words = [MMMONKEY, verb, path, *shlex.split(flags.replace("TEXT", "text.txt"))]
                ways = (
                    lambda r=request: _count(r.answer(opened)),
                    lambda v=verb, b=body: opener.open(f"{url}api/{v}", b.encode()).read(),
                    lambda w=words: subprocess.run(w, cwd=folder, capture_output=True, check=True),
                )
                times = [cold, *(best(way, 2)[0] for way in ways)]
                yield f"| `{f'{verb} {flags}'.strip()}` | {' | '.join(map(duration, times))} |"
        finally:
            server.terminate()


def _built(name: str, start: str, folder: Path) -> Path:
    if name == "kernel":  # which takes minutes, and so is kept
        if not (path := corpora.kernel().absolute().with_name("kernel-letters.mmk")).exists():
            mmmonkey.build(corpora.kernel(), path)
        return path
    pieces = 1 if name == "book" else 16
    (folder / name).mkdir()
    for number in range(pieces):
        text = start[number * 1_000_000 :][:1_000_000]
        target = folder / name / f"{number:02}.mmk"
        mmmonkey.build_from([text], target, unit="word", documents="paragraph")
    return folder / name


def _count(answer: Any) -> int:
    return len(list(answer.blocks if isinstance(answer, Blocks) else answer.rows))
