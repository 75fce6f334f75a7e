import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import mmmonkey

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("MMMONKEY_EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
def index_of():
    """Builds and opens an index of some documents."""
    names = (f"{number}.mmk" for number in itertools.count())

    def build(*documents, **options):
        mmmonkey.build_from(documents, name := next(names), **options)
        return mmmonkey.open(name)

    return build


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
