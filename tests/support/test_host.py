"""The machine, container, process or cluster that we are a guest in."""

import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import tokenizers
from distributed import LocalCluster

import mmmonkey
from mmmonkey.building import budget
from mmmonkey.support import dask_cluster
from mmmonkey.support.system import limits


def lay_out(files):
    for name, text in files.items():
        path = Path(name if name.startswith("proc/") else f"sys/fs/cgroup/{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return Path.cwd()


def python(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a/memory.max": "max", "a/memory.high": "900", "a/memory.stat": "anon 100"}, 800),
        ({"memory.max": "900", "memory.stat": "anon 100\nfile 700\nshmem 500"}, 300),
        ({"memory.high": "900", "memory.stat": "anon 1000"}, 0),
        (
            {
                "proc/self/cgroup": "4:memory:/",
                "memory/memory.limit_in_bytes": "900",
                "memory/memory.stat": "shmem 1\ntotal_rss 100\ntotal_shmem 500",
            },
            300,
        ),
    ],
)
def test_every_memory_limit_of_a_container_is_heeded(files, expected):
    usual = {"proc/self/cgroup": "0::/a", "proc/meminfo": "MemAvailable: 9000 kB"}
    assert limits.available_memory(lay_out(usual | files)) == expected


@pytest.mark.parametrize("files", [{}, {"proc/meminfo": "MemTotal: 9 kB"}])
def test_without_proc_files_half_the_machine_is_available(files):
    whole = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    assert limits.available_memory(lay_out(files)) == whole // 2


@pytest.mark.parametrize(
    ("group", "files", "expected"),
    [
        ("0::/a", {"a/cpu.max": "max 100000"}, 64),
        ("0::/a/b", {"a/cpu.max": "250000 100000\n", "a/b/cpu.max": "800000 100000"}, 3),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 64),
        (
            "2:cpu,cpuacct:/",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50\n", "cpu,cpuacct/cpu.cfs_period_us": "100\n"},
            1,
        ),
    ],
)
def test_a_containers_share_of_the_processors_is_heeded(monkeypatch, group, files, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    assert limits.usable_cores(lay_out({"proc/self/cgroup": group} | files)) == expected


def fill_shelf(count):
    Path("shelf").mkdir()
    for number in range(count):
        mmmonkey.build_from([f"one two {number}"], f"shelf/{number}.mmk", unit="word")


def test_many_indexes_open_and_merge_with_few_descriptors(run):
    fill_shelf(129)
    limit = lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))  # noqa: E731
    assert "129" in run("count", "shelf", "two", preexec_fn=limit).stdout
    run("build", "shelf", "all.mmk", preexec_fn=limit)
    assert mmmonkey.open("all.mmk").count("one two") == 129


def test_opening_a_folder_leaves_the_limit_on_open_files_alone():
    fill_shelf(40)
    script = """
import mmmonkey
from resource import *
setrlimit(RLIMIT_NOFILE, (200, 1000))
mmmonkey.open("shelf")
print(*getrlimit(RLIMIT_NOFILE))
"""
    assert python(script) == ["200", "1000"]


def test_a_build_leaves_its_hosts_allocator_alone():
    script = """
import ctypes, mmmonkey
libc = ctypes.CDLL(None)
class Info(ctypes.Structure):
    _fields_ = [("n", ctypes.c_size_t * 10)]  # the fourth counts mapped blocks
libc.mallinfo2.restype = Info
libc.mallopt(-3, 32 << 20)  # the host wants no block under 32 MiB to be mapped by itself
mmmonkey.build_from(["a"], "a.mmk", memory="92M")
before = libc.mallinfo2().n[3]
blocks = [bytearray(8 << 20) for _ in range(4)]
print(libc.mallinfo2().n[3] - before)
"""
    assert python(script) == ["0"]


@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_the_kernels_header_compiles_for_msvc(processor):
    if not shutil.which("clang"):
        pytest.skip("clang is not installed")
    Path("string.h").write_text("void *memcpy(void *, const void *, unsigned long long);")
    Path("use.c").write_text(
        '#include "machine.h"\n'
        "int use(uint8_t *p) { prefetch(p); set_bits(p, 1);"
        " return lowest_bit(load64(p)) + highest_bit(load32(p)); }"
    )
    target, kernel = f"--target={processor}-pc-windows-msvc", f"-I{mmmonkey.__path__[0]}/support"
    command = ["clang", target, "-ffreestanding", "-Werror", "-I.", kernel, "-c", "use.c"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("extras", "least"), [({"tokenizer"}, 348), ({"parquet"}, 284), ({"tokenizer", "parquet"}, 540)]
)
def test_the_manuals_least_budgets_are_the_least(extras, least):
    assert budget.plan_budget(f"{least}M", 1, extras).memory >= 32 << 20
    with pytest.raises(mmmonkey.BudgetError, match=f"at least {least}M"):
        budget.plan_budget(f"{least - 1}M", 1, extras)


def test_a_large_tokenizer_needs_a_larger_budget():
    entries = [(f"{number:x}-entry", -1.0) for number in range(250_000)]
    tokenizers.Tokenizer(tokenizers.models.Unigram(entries)).save("tokenizer.json")
    with pytest.raises(mmmonkey.BudgetError, match="at least"):
        mmmonkey.build_from(["0-entry"], "a.mmk", tokenizer=".", memory="360M")


def test_text_that_cannot_be_cut_is_refused_if_it_does_not_fit(index_of):
    tokenizers.Tokenizer(tokenizers.models.BPE({"a": 0, "c": 1}, [])).save("tokenizer.json")
    with pytest.raises(mmmonkey.BudgetError, match="no end of a word"):
        index_of("ac" * 150_000, tokenizer=".", memory="360M")
    assert index_of("ac" * 150_000, tokenizer=".", memory="700M").info.tokens == 300_000


@pytest.fixture
def crowded():
    """One worker, with 16 threads and 2 GB."""
    with LocalCluster(
        n_workers=1,
        threads_per_worker=16,
        memory_limit="2GB",
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
    ) as local:
        yield local


def test_a_cluster_with_little_memory_then_with_no_worker(crowded, monkeypatch):
    address = crowded.scheduler_address
    Path("a.jsonl").write_text('{"text": "the cat sat on the mat"}\n' * 20_000)
    os.chmod("a.jsonl", 0o600)
    mmmonkey.build("a.jsonl", "shards", scheduler=address)
    assert {shard.stat().st_mode & 0o777 for shard in Path("shards").glob("*.mmk")} == {0o600}
    assert mmmonkey.open("shards").count("cat") == 20_000
    assert mmmonkey.open("shards").info.files == 1

    def reserve(least, _):
        with dask_cluster.whole_worker(least) as given:
            start = time.monotonic()
            time.sleep(0.05)
            return start, time.monotonic(), given

    def lost():
        yield 1
        raise KeyError("mine")

    with dask_cluster.Cluster(address) as workers:
        starts, ends, given = zip(*sorted(workers.map(reserve, 300 << 20, range(8))), strict=True)
        assert set(given) == {(10**9, 16)}
        assert all(end <= start for end, start in zip(ends, starts[1:], strict=False))
        with pytest.raises(mmmonkey.BudgetError, match="memory limit"):
            list(workers.map(reserve, 3 << 30, [1]))
        with pytest.raises(KeyError, match="mine"):
            list(workers.map(max, 0, lost()))

        monkeypatch.setattr(dask_cluster, "PATIENCE", 0.5)
        crowded.scale(0)
        crowded.sync(crowded._correct_state)
        with pytest.raises(mmmonkey.ClusterError, match=r"lost all its workers.* 0\.5 seconds"):
            list(workers.map(max, 0, [1]))
