"""From JSON Lines to an index of GPT-2 ids, beside `python -m infini_gram.indexing`.

Both use every core, on records of 4 KB that neither tidies. Each side's time on 50 records is taken
off, since infini-gram takes seconds to import transformers. That package needs `tokenizers` 0.2x,
so the comparison uses that release on both sides, and it is most of both times.
"""

import os
import resource
import sys
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np

import mmmonkey

from . import corpora, peers
from .cleaning import write_records
from .measure import MMMONKEY, Row, agree, alone, best, quietly, speed
from .queries import draw

SIZE = 40_000_000  # bytes
WORK = "Tokenize and build"


def rows(folder: Path, corpus: str = "go") -> Iterator[Row]:
    texts = [text.strip() for text in corpora.pieces(corpus, 4000, SIZE)]
    few, whole = folder / "few", folder / "whole"
    for source, some in (few, texts[:50]), (whole, texts):
        source.mkdir()
        write_records(source / "records.jsonl", some)
    theirs = min(infini_gram(few, f"{few}-{turn}") for turn in range(2))
    theirs = infini_gram(whole, saved := folder / "infini-gram") - theirs
    grams = draw(np.fromfile(saved / "tokenized.0", "<u2"), 2000, 3).tolist()
    engine = peers.open_infini_gram(saved)

    def ours() -> float:
        seconds = build(whole, 1) - build(few, 2)
        with mmmonkey.open(whole.with_suffix(".mmk")) as index:
            agree("tokens", index.info.tokens + index.info.documents, engine.count([])["count"])
            counts = index.count_many(grams).tolist()
        agree("counts", counts, [engine.count(gram)["count"] for gram in grams])
        return seconds

    yield speed(WORK, ours(), "infini-gram", theirs)
    with patch.dict(os.environ, PYTHONPATH=with_newer_tokenizers()):
        yield alone(f"{WORK} with `tokenizers` 1.x", ours())


def with_newer_tokenizers() -> str:
    """A `PYTHONPATH` that starts with `tokenizers` 1.x."""
    folder = quietly(Path(__file__).parents[1] / "tools/newer-tokenizers").strip()
    return os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))


def infini_gram(source: Path, target: Path | str) -> float:
    command = [sys.executable, "-m", "infini_gram.indexing", "--tokenizer", "gpt2", "--mem", 16]
    command += ["--data_dir", source, "--save_dir", target, "--cpus", os.cpu_count()]
    command += ["--ulimit", resource.getrlimit(resource.RLIMIT_NOFILE)[1]]
    return best(lambda: quietly(*command), 1)[0]


def build(source: Path, rounds: int) -> float:
    paths = source / "records.jsonl", source.with_suffix(".mmk")
    options = "--tokenizer", corpora.GPT2, "--verbatim"
    return best(lambda: quietly(MMMONKEY, "build", *paths, *options), rounds)[0]
