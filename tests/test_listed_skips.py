import subprocess
import sys
from pathlib import Path

TESTS = """
import pytest

def test_listed():
    pytest.skip("no moon")

@pytest.mark.skip("no sun")
def test_not_listed():
    pass
"""


def test_only_a_listed_skip_passes(monkeypatch):
    Path("test_a.py").write_text(TESTS)
    Path("test_b.py").write_text("import pytest; pytest.importorskip('no_such_package')")
    Path("skips.txt").write_text("# Why.\nno moon\n")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    options = "-p listed_skips --listed-skips=skips.txt --continue-on-collection-errors"
    done = subprocess.run([sys.executable, "-m", "pytest", *options.split()], capture_output=True)
    assert done.returncode == 1
    assert b"1 skipped, 2 errors" in done.stdout and b"not listed: no sun" in done.stdout
