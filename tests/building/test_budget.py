"""Builds in little memory and on little disk, and builds that resume."""

import os
import re
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import mmmonkey
from mmmonkey.building.budget import parse_size, plan_budget
from mmmonkey.building.summary import remarks_on_build
from mmmonkey.storage.checkpoint import is_checkpoint
from mmmonkey.suffixes.construction import run_sorter
from mmmonkey.support.system.limits import available_memory
from mmmonkey.terminal.console import tell

TEXT = "the quick brown fox jumps over the lazy dog " * 3


def peak_memory(*words):
    """The most anonymous memory that the command is seen to hold."""
    peak = 0
    with subprocess.Popen([sys.executable, "-m", "mmmonkey", *words]) as process:
        while process.poll() is None:
            found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = max(peak, 1024 * int(found[1]) if found else 0)
    assert process.returncode == 0
    return peak


@pytest.mark.one_in(2)
@pytest.mark.parametrize("unit", ["word", "char"])
def test_the_budget_holds_for_one_long_line_of_different_words(unit):
    numbers = np.random.default_rng(0).integers(0, 10**9, 1_500_000)
    Path("a.txt").write_text(text := " ".join(map(str, numbers.tolist())))
    assert peak_memory("build", "a.txt", "a.mmk", "--unit", unit, "--memory", "92M") < 92 << 20
    index = mmmonkey.open("a.mmk")
    assert index.info.parts == 1
    assert unit == "char" or index.info.vocabulary == len(set(numbers))
    assert index.count(text) == 1


def test_queries_run_in_less_memory_than_the_index(run):
    mmmonkey.build_from([np.random.default_rng(0).integers(0, 300, 24_000_000, np.uint16)], "a.mmk")
    limit = lambda: resource.setrlimit(resource.RLIMIT_DATA, (130 << 20, 130 << 20))  # noqa: E731
    assert os.path.getsize("a.mmk") > 150 << 20
    for words in "count a.mmk 1", "next a.mmk 1", "sample a.mmk", "entropy a.mmk --threads 2":
        assert run(*words.split(), preexec_fn=limit).stdout


def test_a_small_budget_is_refused_with_one_that_works():
    with pytest.raises(mmmonkey.BudgetError, match=r"needs at least \d+M") as caught:
        mmmonkey.build_from([TEXT], "a.mmk", memory="10M")
    needed = re.search(r"least (\d+M)", str(caught.value))[1]
    assert mmmonkey.build_from([TEXT], "a.mmk", memory=needed).tokens == len(TEXT) - 1


def test_a_small_disk_is_refused_before_the_sort(monkeypatch):
    size = mmmonkey.build_from([TEXT * 3000], "a.mmk").bytes
    monkeypatch.delattr(run_sorter, "_divsufsort")
    real = shutil.disk_usage(".")
    for free in size // 100, size * 0.8:

        def usage(_, free=free):
            return real._replace(free=free - sum(map(os.path.getsize, Path().glob(".*.tmp"))))

        monkeypatch.setattr(shutil, "disk_usage", usage)
        with pytest.raises(mmmonkey.BudgetError, match="needs about") as caught:
            mmmonkey.build_from([TEXT * 3000], "b.mmk")
        needed = float(re.search(r"about ([\d.]+) MB", str(caught.value))[1])
        assert needed * 1e6 == pytest.approx(size + 4.5 * len(TEXT) * 3000, rel=0.2)


def test_sizes():
    sizes = ["2G", "2gib", "2 GB", "1.5M", "4096", 7]
    assert list(map(parse_size, sizes)) == [2**31, 2**31, 2 * 10**9, 3 * 2**19, 4096, 7]


@pytest.mark.parametrize(
    ("group", "files", "expected"),
    [
        ("0::/", {"memory.max": "max"}, 9000 * 1024),
        ("0::/a/b", {"a/memory.max": "5000", "a/memory.stat": "anon 1000\nfile 3000"}, 4000),
        ("0::/outside", {"memory.max": "5000", "memory.stat": "anon 2000"}, 3000),
        (
            "4:memory:/",
            {"memory/memory.limit_in_bytes": "700", "memory/memory.stat": "total_rss 5"},
            695,
        ),
    ],
)
def test_available_memory_heeds_containers(tmp_path, group, files, expected):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    files |= {"proc/self/cgroup": f"3:cpu:/\n{group}\n", "proc/meminfo": "MemAvailable: 9000 kB\n"}
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    assert available_memory(tmp_path) == expected


def test_the_default_budget_is_what_is_available(monkeypatch):
    monkeypatch.setattr("mmmonkey.building.budget.available_memory", lambda: 100 << 20)
    assert plan_budget(None, 1, set()) == plan_budget("92M", 1, set())


def test_tokens_that_cannot_stay_cached_make_the_fewest_parts_that_can(monkeypatch, capsys):
    monkeypatch.setattr("mmmonkey.building.budget.LEAST_CACHE", 50_000)
    for free, parts in (1 << 30, 1), (0, 3):
        monkeypatch.setattr("mmmonkey.building.budget.available_memory", lambda free=free: free)
        summary = mmmonkey.build_from([TEXT * 1000], "a.mmk", memory="100M")
        assert (summary.parts, summary.crowded) == (parts, parts > 1)
        mmmonkey.verify(mmmonkey.open("a.mmk"), deep=True)
    tell(*remarks_on_build("a.mmk", summary))
    assert "3 parts, as too little memory was free" in capsys.readouterr().err


@pytest.fixture
def interrupted(monkeypatch, room):
    """A build to a.mmk that was stopped in its fourth sort; gives its draft."""
    room(200, cache=1000, threads=1)
    sorts, sort = iter([True] * 3 + [False]), run_sorter.CodedText.sort

    def sort_or_stop(*arguments):
        if not next(sorts, True):
            raise KeyboardInterrupt
        return sort(*arguments)

    monkeypatch.setattr(run_sorter.CodedText, "sort", sort_or_stop)
    with pytest.raises(KeyboardInterrupt) as caught:
        mmmonkey.build_from([TEXT], "a.mmk")
    [draft] = Path().iterdir()
    with pytest.raises(mmmonkey.ForeignFileError):
        mmmonkey.open(draft)
    yield draft
    del caught  # kept so long as a notebook keeps it, with the mappings in its frames


def resumed_runs(text, **options):
    """Build again, and check that the file is the one that a fresh build gives."""
    summary = mmmonkey.build_from([text], "a.mmk", **options)
    mmmonkey.build_from([text], "fresh.mmk", **options)
    assert Path("a.mmk").read_bytes() == Path("fresh.mmk").read_bytes()
    assert sorted(os.listdir()) == ["a.mmk", "fresh.mmk"]
    return summary.resumed


def test_a_build_resumes_even_after_a_slip(interrupted):
    with pytest.raises(mmmonkey.InputError):
        mmmonkey.build_from([""], "a.mmk")
    assert resumed_runs(TEXT) == 3


@pytest.mark.parametrize("text", [TEXT[:-4] + "god", "short"])
def test_nothing_is_resumed_after_a_change(interrupted, text):
    assert resumed_runs(text) == 0


def test_a_damaged_run_is_sorted_again_whichever_byte_it_is(interrupted):
    good, outcomes = interrupted.read_bytes(), Counter()
    for place in range(0, len(good), 7):
        interrupted.write_bytes(good[:place] + bytes([good[place] ^ 4]) + good[place + 1 :])
        outcomes[resumed_runs(TEXT)] += 1
    assert outcomes[2] > len(good) // 28


def test_a_checkpoint_that_was_cut_short_gives_its_whole_runs(interrupted):
    os.truncate(interrupted, interrupted.stat().st_size - 1)
    assert resumed_runs(TEXT) == 2


def test_a_build_resumes_under_another_budget_and_order(interrupted, room):
    room(10_000)
    assert resumed_runs(TEXT, order=2) == 3


def test_a_build_that_is_killed_resumes():
    np.random.default_rng(0).integers(97, 101, 7_000_000, np.uint8).tofile("a.txt")
    words = "build", "a.txt", "a.mmk", "--memory", "92M"
    with subprocess.Popen([sys.executable, "-m", "mmmonkey", *words]) as build:
        while not any(map(holds_a_run, Path().glob(".*.tmp"))):
            assert build.poll() is None
            time.sleep(0.005)
        build.kill()
    assert mmmonkey.build("a.txt", "a.mmk").resumed
    mmmonkey.build("a.txt", "fresh.mmk")
    assert Path("a.mmk").read_bytes() == Path("fresh.mmk").read_bytes()
    assert sorted(os.listdir()) == ["a.mmk", "a.txt", "fresh.mmk"]


def holds_a_run(draft):
    with open(draft, "rb") as file:
        return is_checkpoint(file)
