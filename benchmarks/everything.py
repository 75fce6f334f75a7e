"""Each verb through the library, cold and warm, through the server, and as a command.

Where we are slow:

- Nearly all of a short command's time is Python's start and NumPy's.
- A folder's vocabularies are merged at each opening, and a pass merges its rows. `compare` and
  `export` look n-grams up in each file. One merged file has none of these costs.
- A cold `overlap` reads a few pages from the disk for each position of its text.
- `--sort left` and `--where` visit every hit.
- `entropy --estimate` sorts a shuffled copy and two more samples.
- `--bags` matches the bags' words with the vocabulary at each call.
- `chunk` learns from its sample first, whatever the length of its text.
"""

import json
import re
import shlex
import subprocess
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import mmmonkey
from mmmonkey.server.corpora import Corpora
from mmmonkey.server.requests import VERBS, Request
from mmmonkey.verbs.answer import Blocks

from . import corpora
from .cases import LOOK_UPS, PASSES, WRITERS
from .measure import MMMONKEY, best, duration, evict, warm

HEADING = ["Verb", "Library, cold", "Library", "Server", "Command"]


def rows(folder: Path, name: str = "book") -> Iterator[str]:
    source = corpora.kernel() if name == "kernel" else corpora.dictionary()
    with source.open(encoding="utf-8") as file:
        start = file.read(40_000_000)
    path = _built(name, start, folder)
    files = sorted(path.glob("*.mmk")) if path.is_dir() else [path]
    cases = LOOK_UPS if name == "kernel" else LOOK_UPS + PASSES + WRITERS
    with chdir(folder):
        inputs = _inputs(path, start, has_passes=name != "kernel")
        calls = [partial(_call, verb, _filled(keywords, inputs)) for verb, keywords, _ in cases]
        colds = []
        for call in calls:  # first, since a file that is mapped stays in the cache
            evict(files)
            colds.append(_time(lambda call=call: call(Corpora.of(path)), 1))
        warm(files)
        opened, opener = Corpora.of(path), build_opener(ProxyHandler({}))
        serving = MMMONKEY, "serve", path, "--port", "0"
        with subprocess.Popen(serving, stderr=subprocess.PIPE, text=True) as server:
            url = re.search(r"http\S+", server.stderr.readline())[0]
            try:
                for (verb, keywords, flags), call, cold in zip(cases, calls, colds, strict=True):
                    body = json.dumps(_filled(keywords, inputs), default=str).encode()
                    words = [MMMONKEY, verb, path, *_filled(shlex.split(flags), inputs, True)]
                    ask = partial(opener.open, f"{url}api/{verb}", body)
                    times = (
                        cold,
                        _time(partial(call, opened)),
                        _time(lambda ask=ask: ask().read()) if verb in VERBS else "",
                        _time(partial(subprocess.run, words, capture_output=True, check=True)),
                    )
                    yield f"| `{f'{verb} {flags}'.strip()}` | {' | '.join(times)} |"
            finally:
                server.terminate()


def _built(name: str, start: str, folder: Path) -> Path:
    if name == "kernel":  # which takes minutes, and so is kept
        if not (path := corpora.kernel().absolute().with_name("kernel-letters.mmk")).exists():
            mmmonkey.build(corpora.kernel(), path)
        return path
    (folder / name).mkdir()
    for number in range(1 if name == "book" else 16):
        (text := folder / f"{number:02}.txt").write_text(start[number * 10**6 :][: 10**6], "utf-8")
        mmmonkey.build(text, folder / name / f"{number:02}.mmk", unit="word", documents="paragraph")
    return folder / name


def _inputs(path: Path, start: str, has_passes: bool) -> dict[str, Any]:
    """What the cases' capitals stand for. All but SOURCE are also files of those names."""
    text = " ".join((start[500_000:520_000] + start[:20_000][::-1]).split())
    words = start[:1_000_000].split()
    lines = [" ".join(words[at : at + 3]) for at in range(0, 50_000, 50)]
    Path("TEXT").write_text(text, "utf-8")
    Path("LINES").write_text("\n".join(lines), "utf-8")
    with mmmonkey.open(path) as index:
        inputs = {"TEXT": text, "LINES": lines, "SOURCE": index.origin(0)[0]}
        if has_passes:
            mmmonkey.KneserNey(index)  # its side files
            inputs["BAGS"] = {bag.bag: bag.words for bag in mmmonkey.bags(index, 50)}
            mmmonkey.save_bags(inputs["BAGS"], "BAGS")
    return inputs


def _filled(value: Any, inputs: dict[str, Any], as_files: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: _filled(each, inputs) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, inputs, as_files) for each in value]
    if not isinstance(value, str):
        return value
    value = value.replace("SOURCE", inputs["SOURCE"])
    return value if as_files else inputs.get(value, value)


def _call(verb: str, keywords: dict[str, Any], opened: Corpora) -> None:
    if verb in VERBS:
        with VERBS[verb].answer(Request(VERBS[verb], keywords).arguments(opened)) as answer:
            list(answer.rows.blocks if isinstance(answer.rows, Blocks) else answer.rows)
    else:
        getattr(mmmonkey, verb)(opened.named(None), **keywords)


def _time(work: Callable[[], Any], rounds: int = 2) -> str:
    times = []
    for _ in range(rounds):
        for written in Path().glob("out.*"):
            written.unlink()
        times.append(best(work, 1)[0])
    return duration(min(times))
