import gc
import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import mmmonkey
from mmmonkey.building.budget import Budget

NAMES = (f"{number}.mmk" for number in itertools.count())

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("MMMONKEY_EXAMPLES", 12)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # with so many libraries loaded, collecting took a tenth of the time


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def reference():
    folder = os.environ.get("MMMONKEY_REFERENCE_DATA")
    if not folder:
        pytest.skip("MMMONKEY_REFERENCE_DATA is not set")
    return Path(folder)


@pytest.fixture
def room(monkeypatch):
    """Sets the bytes that builds may sort in, far below any budget that a user could give.

    As little is free to cache the tokens, which makes parts, unless `cache` gives more.
    """

    def limit(size, cache=None, threads=2):
        budget = Budget(size, threads)
        monkeypatch.setattr("mmmonkey.building.build.plan_budget", lambda *_: budget)
        monkeypatch.setattr(Budget, "page_cache", lambda _: cache or max(size // 6, 8))

    return limit


@pytest.fixture
def index_of():
    """Builds and opens an index of some documents."""

    def build(*documents, **options):
        mmmonkey.build_from(documents, name := next(NAMES), **options)
        return mmmonkey.open(name)

    return build


FULL_LAYOUTS = ["one sort", "tiny parts", "collection"]


@pytest.fixture(params=FULL_LAYOUTS)
def any_index_of(request, layouts):
    """As `index_of`, laid out in each way that must give the same answers."""
    return layouts[request.param]


@pytest.fixture(params=[*FULL_LAYOUTS, "both forms"])
def any_form_of(request, layouts):
    """The same, for what compact files answer too."""
    return layouts[request.param]


@pytest.fixture
def layouts(index_of, room, monkeypatch):
    def in_parts(*documents, **options):
        size = sum(map(len, documents))
        room(max(size * 3, 40))
        monkeypatch.setattr("mmmonkey.text.batch.BATCH_SIZE", size // 2 + 1)
        return index_of(*documents, **options)

    def in_files(*documents, **options):
        step, paths = len(documents) // 3 + 1, []
        for start in range(0, len(documents), step):
            some = documents[start : start + step]
            room(max(sum(map(len, some)) * (6 if paths else 100), 40))
            paths.append(next(NAMES))
            mmmonkey.build_from(some, paths[-1], **options)
        return mmmonkey.open(paths)

    def in_both_forms(*documents, **options):
        """A compact file, in parts; and for the last third of the documents, a full one."""
        cut = len(documents) - len(documents) // 3
        size = sum(map(len, documents[:cut]))
        room(max(size * 100, 4000), cache=size // 2 + 8)
        mmmonkey.build_from(documents[:cut], first := next(NAMES), **options, compact=True)
        if cut == len(documents):
            return mmmonkey.open(first)
        mmmonkey.build_from(documents[cut:], second := next(NAMES), **options)
        return mmmonkey.open([first, second])

    return dict(zip(FULL_LAYOUTS, [index_of, in_parts, in_files], strict=True)) | {
        "both forms": in_both_forms
    }


@pytest.fixture
def run():
    """Runs the command as a user would, and checks its exit status."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "mmmonkey", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
