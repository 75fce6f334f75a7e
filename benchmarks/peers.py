"""Building and opening the peers' indexes, each in its fastest way."""

import multiprocessing
import os
import shutil
import time
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from .corpora import SEPARATOR
from .measure import apart

END = 50256  # GPT-2's id for the end of a text
PATIENCE = 180  # seconds


def build_infini_gram(ids: Path, folder: Path) -> float:
    """Its own sort of a token file that is already in its layout: separators come first."""
    from infini_gram.indexing import build_sa

    folder.mkdir()
    tokens = np.roll(np.fromfile(ids, "<u2"), 1)
    tokens.tofile(folder / "tokenized.0")
    (np.flatnonzero(tokens == SEPARATOR) * 2).astype("<u8").tofile(folder / "offset.0")
    options = Namespace(
        save_dir=folder, temp_dir=folder, token_width=2, mem=16, cpus=os.cpu_count()
    )
    options.worker_id, options.workers, options.shards = 0, 1, 1
    began = time.perf_counter()
    with redirect_stdout(None):
        build_sa(options)
    return time.perf_counter() - began


def kept_infini_gram(ids: Path) -> Path:
    """Its index beside the ids, built once."""
    folder, unfinished = ids.with_suffix(".infini-gram"), ids.with_suffix(".unfinished")
    if not folder.exists():
        shutil.rmtree(unfinished, ignore_errors=True)
        apart(build_infini_gram, ids, unfinished)
        unfinished.rename(folder)
    return folder


def open_infini_gram(folder: Path, prefetch: bool = False) -> Any:
    from infini_gram.engine import InfiniGramEngine

    no_prefetch = {"ds_prefetch_depth": 0, "sa_prefetch_depth": 0, "od_prefetch_depth": 0}
    return InfiniGramEngine(str(folder), eos_token_id=END, **({} if prefetch else no_prefetch))


def build_tokengrams(ids: Path, table: Path) -> float | None:
    """None if its sort is too slow, as it is on long repeats. So is opening its index then."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(_sort_by_tokengrams, (ids, table)).get(PATIENCE)
        except multiprocessing.TimeoutError:
            return None


def _sort_by_tokengrams(ids: Path, table: Path) -> float:
    from tokengrams import MemmapIndex

    os.dup2(2, 1)  # it prints its progress
    began = time.perf_counter()
    MemmapIndex.build(str(ids), str(table))
    return time.perf_counter() - began
