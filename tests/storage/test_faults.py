"""Builds that fail, and readers that must not."""

import errno
import io
import itertools
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import mmmonkey

BUILD = [sys.executable, "-m", "mmmonkey", "build"]


def text_of(path):
    with mmmonkey.open(path) as index:
        mmmonkey.verify(index, deep=True)
        return index.document(0).text


def drafts():
    return list(Path().glob(".mmmonkey-*"))


class Disk:
    """Counts the steps of I/O, and fails one of them."""

    def __init__(self, monkeypatch, error):
        self.steps, self.failing, self.error = itertools.count(), None, error
        disk = self

        class File(io.BufferedRandom):
            write, flush = map(disk.step, (io.BufferedRandom.write, io.BufferedRandom.flush))
            truncate = disk.step(io.BufferedRandom.truncate)
            __del__ = lambda self: self.raw.close()  # noqa: E731

        temporary = tempfile.TemporaryFile
        monkeypatch.setattr(
            tempfile, "TemporaryFile", self.step(lambda dir: File(temporary(dir=dir, buffering=0)))
        )
        draft = self.step(lambda path, mode, opener: File(io.FileIO(path, mode, opener=opener)))
        monkeypatch.setattr("mmmonkey.storage.atomic_replace.open", draft, raising=False)
        for name in (
            "os.fsync",
            "os.replace",
            "os.fchmod",
            "mmmonkey.storage.section_writer.map_file",
        ):
            module, function = name.rsplit(".", 1)
            monkeypatch.setattr(name, self.step(getattr(sys.modules[module], function)))

    def step(self, call):
        def counted(*arguments, **options):
            if next(self.steps) == self.failing:
                raise self.error
            return call(*arguments, **options)

        return counted

    def fail_at(self, step):
        self.steps, self.failing = itertools.count(), step


@pytest.mark.one_in(2)
@pytest.mark.parametrize("size", [60, 10_000], ids=["parts", "one part"])
def test_each_step_of_io_fails_in_turn(monkeypatch, room, size):
    room(size)
    new = "the new text is longer than the old"
    mmmonkey.build_from(["old"], "a.mmk", unit="word")
    disk = Disk(monkeypatch, OSError(errno.ENOSPC, "No space left on device"))
    mmmonkey.build_from([new], "a.mmk", unit="word")
    steps, outcomes = next(disk.steps), []
    for step in range(steps):
        disk.fail_at(None)
        mmmonkey.build_from(["old"], "a.mmk", unit="word")
        disk.fail_at(step)
        try:
            mmmonkey.build_from([new], "a.mmk", unit="word")
            allowed = [new]
        except mmmonkey.FileError as error:
            assert "Cannot write a.mmk: No space" in str(error)
            allowed = ["old", new]
        disk.fail_at(None)
        outcomes.append(text_of("a.mmk"))
        assert outcomes[-1] in allowed
        assert os.listdir() == ["a.mmk"]
    assert outcomes.count("old") > 80  # half of the steps are the draft's


def test_a_file_size_limit_is_one_sentence(run):
    import resource

    Path("a.txt").write_text("abc" * 100_000)
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))  # noqa: E731
    done = run("build", "a.txt", "a.mmk", status=1, preexec_fn=limit)
    assert done.stderr == "Error: Cannot write a.mmk: File too large.\n"
    assert os.listdir() == ["a.txt"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_build_that_is_stopped_in_its_sort(stop):
    np.random.default_rng(0).integers(97, 101, 40_000_000, np.uint8).tofile("big.txt")
    mmmonkey.build_from(["old"], "a.mmk")
    with subprocess.Popen([*BUILD, "big.txt", "a.mmk"], stderr=subprocess.PIPE) as build:
        while not any(draft.stat().st_size > 40_000_000 for draft in drafts()):
            assert build.poll() is None
            time.sleep(0.01)
        time.sleep(0.4)
        build.send_signal(stop)
        _, said = build.communicate(timeout=2)
    assert text_of("a.mmk") == "old"
    if stop == signal.SIGKILL:
        assert drafts()
        mmmonkey.build_from(["new"], "other.mmk")
    else:
        assert (build.returncode, said) == (130, b"Interrupted.\n")
    assert not drafts()


def test_two_builds_to_one_path_do_not_mix():
    def first():
        yield "first"
        yield "first again"
        mmmonkey.build_from(["second"], "a.mmk")
        assert text_of("a.mmk") == "second"

    mmmonkey.build_from(first(), "a.mmk")
    assert text_of("a.mmk") == "first"
    assert os.listdir() == ["a.mmk"]


@pytest.mark.parametrize("content", ["precious", ""])
def test_only_an_index_is_overwritten(run, content):
    Path("a.txt").write_text("text")
    Path("b.txt").write_text(content)
    assert "b.txt exists and is not an index" in run("build", "a.txt", "b.txt", status=1).stderr
    assert Path("b.txt").read_text() == content


def test_nor_a_file_that_appears_during_the_build():
    def documents():
        yield from "ab"
        Path("a.mmk").write_text("precious")

    with pytest.raises(mmmonkey.ForeignFileError):
        mmmonkey.build_from(documents(), "a.mmk")
    assert Path("a.mmk").read_text() == "precious"


def test_a_rebuild_keeps_permissions_and_links():
    Path("usual").touch()
    mmmonkey.build_from(["old"], "a.mmk")
    assert os.stat("a.mmk").st_mode == os.stat("usual").st_mode
    os.chmod("a.mmk", 0o600)
    os.symlink("a.mmk", "link.mmk")
    mmmonkey.build_from(["new"], "link.mmk")
    assert (text_of("a.mmk"), os.stat("a.mmk").st_mode & 0o777) == ("new", 0o600)


def test_the_bytes_do_not_depend_on_threads_or_place(monkeypatch):
    monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", 999)
    words = np.random.default_rng(0).zipf(1.3, 30_000)
    for folder, threads in ("one", 1), ("two", 5):
        Path(folder).mkdir()
        Path(folder, "a.txt").write_text(" ".join(map(str, words)))
        mmmonkey.build(
            Path(folder, "a.txt").absolute(), f"{folder}.mmk", unit="word", threads=threads
        )
    assert Path("one.mmk").read_bytes() == Path("two.mmk").read_bytes()


def test_no_damage_crashes_or_hangs_a_call():
    script = Path(__file__).parent.with_name("mutation.py")
    done = subprocess.run([sys.executable, script, "0", "40"], capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()
    assert int(done.stdout.split()[0]) > 750


def test_readers_outlive_a_rebuild_but_pickles_refuse_it():
    mmmonkey.build_from(["old old"], "a.mmk")
    index = mmmonkey.open("a.mmk")
    pickled = pickle.dumps(index)
    assert len(pickled) < 500
    assert pickle.loads(pickled).count("old") == 2
    mmmonkey.build_from(["new"], "a.mmk")
    assert (index.count("old"), mmmonkey.entropy(index, 1).ngrams) == (2, 7)
    with pytest.raises(mmmonkey.ReplacedIndexError):
        pickle.loads(pickled)


def test_threads_share_an_index_that_closes_under_them(index_of):
    index, started = index_of("abc" * 50_000), threading.Barrier(5)

    def ask():
        started.wait()
        with pytest.raises(mmmonkey.UsageError, match="closed"):
            while True:
                assert index.count_many(["cab"] * 500).sum() == 500 * 49_999
                assert index.matches("abc" * 99).lengths[-1] == 297
                assert mmmonkey.entropy(index, 2).distinct == 3

    with ThreadPoolExecutor(4) as pool:
        askers = [pool.submit(ask) for _ in range(4)]
        started.wait()
        time.sleep(0.1)
        index.close()
    for asker in askers:
        asker.result()


def test_results_outlive_the_mapping(index_of):
    with index_of([1, 2, 1, 3]) as index:
        found, document = index.next([1]), index.document(0)
    assert str(Path.cwd()) not in Path("/proc/self/maps").read_text()
    assert (found.tokens.tolist(), document.text.tolist()) == ([2, 3], [1, 2, 1, 3])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_can_query_and_build(index_of):
    ids = np.random.default_rng(0).integers(0, 9, 300_000)
    index = index_of(ids, threads=2)

    def child():
        assert index.count([3]) == index_of(ids, threads=2).count([3]) == (ids == 3).sum()

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0
