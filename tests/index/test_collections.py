"""Folders of indexes, and the Dask builds that make them."""

import json
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

import mmmonkey
from mmmonkey.support.dask_cluster import Cluster


def test_appending_and_merging(run):
    Path("corpus").mkdir()
    mmmonkey.build_from(["b a", "a"], "corpus/1.mmk", unit="word")
    pickled = pickle.dumps(mmmonkey.open("corpus"))
    mmmonkey.build_from(["c a"], "corpus/2.MMK", unit="word", order=2)
    index = mmmonkey.open("corpus")
    assert (index.count("a"), index.info.vocabulary, index.document(2).text) == (3, 3, "c a")
    assert run("count", "corpus/1.mmk,corpus/2.MMK", "a", "--csv").stdout.split()[1] == "a,3"
    with pytest.raises(mmmonkey.ReplacedIndexError):
        pickle.loads(pickled)

    mmmonkey.build("corpus", "merged.mmk")
    assert list(mmmonkey.open("merged.mmk").concordance()) == list(index.concordance())
    mmmonkey.build("corpus", "corpus/merged.mmk")
    with pytest.raises(mmmonkey.CollectionError, match="twice"):
        mmmonkey.open("corpus")


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({"unit": "word"}, "unit"),
        ({"lowercase": True}, "lowercase="),
        ({"verbatim": True}, "verbatim="),
    ],
)
def test_files_with_different_rules_are_refused_by_name(options, rule):
    mmmonkey.build_from(["a"], "a.mmk")
    mmmonkey.build_from(["b"], "b.mmk", **options)
    with pytest.raises(mmmonkey.CollectionError, match=rf"b\.mmk and .*a\.mmk .* differ in {rule}"):
        mmmonkey.open(".")


def test_no_files_or_one_twice():
    with pytest.raises(mmmonkey.CollectionError, match="no index in"):
        mmmonkey.open(".")
    mmmonkey.build_from(["a"], "a.mmk")
    with pytest.raises(mmmonkey.CollectionError, match="twice"):
        mmmonkey.open([".", "a.mmk"])


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The address of a real scheduler, and its two workers."""
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:

        def start(*words):
            command = [
                sys.executable,
                "-m",
                "dask",
                *words,
                "--host",
                "127.0.0.1",
                "--no-dashboard",
            ]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "address.json"]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "2", "--no-nanny") for _ in range(2)]
        while not (folder / "address.json").exists():
            assert scheduler.poll() is None
            time.sleep(0.1)
        from distributed import Client

        with Client(scheduler_file=folder / "address.json") as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, workers


def save_corpus(records, words):
    rng = random.Random(0)
    rows = [
        {"text": " ".join(f"w{int(n * rng.random() ** 4)}" for _ in range(words)), "n": n}
        for n in range(records)
    ]
    Path("a.jsonl").write_text("".join(json.dumps(row) + "\n" * (1 + row["n"] % 2) for row in rows))
    return rows


def assert_same_answers(inputs, address, **options):
    mmmonkey.build(inputs, "single.mmk", **options)
    single, shards = mmmonkey.open("single.mmk"), mmmonkey.open("shards")
    mmmonkey.verify(shards)
    assert shards.info[:6] == single.info[:6]
    for number in range(0, single.info.documents, 97):
        assert shards.document(number) == single.document(number)
    queries = [f"w{n % 50} w{n % 7}" for n in range(70_000)]
    assert (shards.count_many(queries, scheduler=address) == single.count_many(queries)).all()
    spread = mmmonkey.entropy_profile(shards, 4, scheduler=address)
    for ours, expected in zip(spread, mmmonkey.entropy_profile(single, 4), strict=True):
        assert tuple(ours) == pytest.approx(tuple(expected), abs=1e-9)


@pytest.mark.parametrize(("name", "form"), [("a.jsonl", []), ("a.parquet", ["--compact"])])
def test_one_large_file_is_split_among_workers(cluster, run, name, form):
    address, _ = cluster
    rows = save_corpus(3000, 40)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), "a.parquet", row_group_size=400)
    Path("empty.txt").touch()
    run("build", name, "empty.txt", "shards", "--unit", "word", "--scheduler", address, *form)
    assert mmmonkey.open("shards").info.compact == bool(form)
    sizes = [mmmonkey.open(path).info.documents for path in Path("shards").glob("*.mmk")]
    assert sizes == [pytest.approx(1500, rel=0.2)] * 2  # one file for each worker
    assert_same_answers([name, "empty.txt"], address, unit="word")
    Path("items.txt").write_text("\n".join(row["text"][9:] for row in rows[::9]))
    leaks = ["overlap", "shards", "items.txt", "--documents", "line", "--json"]
    for verb in leaks, ["count", "shards", "w0"], ["entropy", "shards"]:
        assert run(*verb, "--scheduler", address).stdout == run(*verb).stdout


def test_workers_read_archives_and_name_what_they_leave_out(cluster):
    rows = save_corpus(1500, 40)
    Path("data").mkdir()
    for name in "a", "b":
        Path(f"data/{name}.json").write_text(json.dumps(rows, indent=1))
    Path("data/settings.json").write_text("{}")
    inputs = ["data", *(shutil.make_archive("data", kind, "data") for kind in ("zip", "gztar"))]
    summary = mmmonkey.build(inputs, "shards", unit="word", scheduler=cluster[0])
    assert (summary.documents, summary.tokens) == (6 * 1500, 6 * 1500 * 40)
    assert [Path(file.path).name for file in summary.left_out] == ["settings.json"] * 3


def test_tasks_that_are_kept_apart_go_to_different_workers(cluster):
    address, workers = cluster
    with Cluster(address) as dask:
        pids = dask.map(lambda *_: os.getpid(), None, range(2), apart=True)
        assert set(pids) == {worker.pid for worker in workers}


def test_a_folder_opens_only_if_it_is_whole(cluster):
    address, _ = cluster
    save_corpus(3000, 40)
    for _ in range(2):  # the second build replaces the first
        mmmonkey.build("a.jsonl", "shards", scheduler=address)
    mmmonkey.build_from(["appended"], "shards/more.mmk")
    assert mmmonkey.open("shards").info.documents == 3001
    assert len(before := os.listdir("shards")) == mmmonkey.open("shards").info.files + 1

    with open("a.jsonl", "a") as file:
        file.write("broken")
    with pytest.raises(mmmonkey.InputError, match=r"a\.jsonl, line 4,501,"):
        mmmonkey.build("a.jsonl", "shards", scheduler=address)
    assert set(os.listdir("shards")) == set(before)

    shard = next(Path("shards").glob("shard-*"))
    mmmonkey.build_from(["another"], shard)
    for lose, complaint in (
        (None, "not the file"),
        (shard, "has lost"),
        ("shards/mmmonkey.json", "not written"),
    ):
        if lose:
            os.remove(lose)
        with pytest.raises(mmmonkey.CollectionError, match=complaint):
            mmmonkey.open("shards")


def test_a_worker_that_is_killed_changes_nothing(cluster):
    address, workers = cluster
    save_corpus(4000, 500)

    def killed_at_work():
        with ThreadPoolExecutor(1) as pool:
            build = pool.submit(mmmonkey.build, "a.jsonl", "shards", scheduler=address)
            caught = False
            while not (caught or build.done()):
                caught = any(".mmmonkey-" in str(link) for link in _open_files(workers[0].pid))
            if caught:
                workers[0].send_signal(signal.SIGKILL)
            build.result()
        return caught

    assert any(killed_at_work() for _ in range(20))  # on a busy machine, a build can slip by unseen
    assert not list(Path("shards").glob(".*"))
    assert_same_answers("a.jsonl", address)


def _open_files(pid):
    try:
        return [link.readlink() for link in Path(f"/proc/{pid}/fd").iterdir()]
    except FileNotFoundError:
        return []
