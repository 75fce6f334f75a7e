"""Rules of the package as a whole."""

import os
import re
from graphlib import TopologicalSorter
from importlib.metadata import version
from importlib.util import resolve_name
from pathlib import Path

import pytest

import mmmonkey

ROOT = Path(__file__).parent.parent
IMPORT = re.compile(r"(?m)^ *from ((?:\.|mmmonkey)[\w.]*) c?import (\([^)]*\)|.*)")
SOURCES = {}  # each module's text; that of a compiled one is its .pxd and its .pyx
for path in sorted((ROOT / "mmmonkey").glob("**/*.p[yx]*")):
    is_front = path.stem.startswith("__") and path.parent.name == "mmmonkey"
    if path.suffix in (".py", ".pyx", ".pxd") and not is_front:
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        SOURCES[name] = SOURCES.get(name, "") + path.read_text("utf-8")


def imports(module):
    """Those inside functions too."""
    for base, names in IMPORT.findall(SOURCES[module]):
        base = resolve_name(base, module.rpartition(".")[0])
        for name in re.findall(r"(?:^|[,(])\s*(\w+)", names):
            yield next((m for m in (f"{base}.{name}", f"{base}.__init__") if m in SOURCES), base)


def test_imports_and_cimports_run_down_the_rows_of_the_architecture_page():
    page = (ROOT / "docs/architecture.md").read_text("utf-8").split("\n## ")[0]
    table = re.findall(r"(?m)^\| (`[^|]*)\|", page)
    rows = {
        f"mmmonkey.{name.replace('/', '.')}": row
        for row, cell in enumerate(table)
        for name in re.findall(r"`([\w/]+?)/?`", cell)
    }

    def package(module):
        return max((name for name in rows if f"{module}.".startswith(f"{name}.")), key=len)

    assert "mmmonkey.suffixes._part" in imports("mmmonkey.suffixes._binary_search")
    for module in SOURCES:
        for other in imports(module):
            own, theirs = package(module), package(other)
            assert own == theirs or rows[own] < rows[theirs], f"{module} imports {other}"
    TopologicalSorter({module: set(imports(module)) for module in SOURCES}).prepare()


def test_only_one_package_knows_the_operating_system():
    marks = re.compile(r"sys\.platform|os\.name|os\.O_|fcntl|import resource|madvise|/proc")
    knowing = [module for module, text in SOURCES.items() if marks.search(text)]
    assert {module.rpartition(".")[0] for module in knowing} == {"mmmonkey.support.system"}


def test_the_manual_has_every_public_name():
    manual = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    assert mmmonkey.__version__ == version("mmmonkey")
    for name in set(mmmonkey.__all__) - {"__version__"}:
        assert getattr(mmmonkey, name).__name__ == name
        assert re.search(rf"[`.]{name}\b", manual), name


def test_no_package_hides_a_public_name():
    assert not {module.split(".")[1] for module in SOURCES} & set(mmmonkey.__all__)


def test_every_compiled_module_has_a_stub():
    compiled = list((ROOT / "mmmonkey").rglob("*.pyx"))
    assert compiled
    assert [path for path in compiled if not path.with_suffix(".pyi").exists()] == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("en", "plain,entropy"), ("build a b --unit wo", "plain,word"), ("count bo", "file,bo")],
)
def test_completion(run, typed, offered):
    assert "_MMMONKEY_COMPLETE=bash_complete" in run("completion", "bash").stdout
    asking = {"COMP_WORDS": f"mmmonkey {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | asking | {"_MMMONKEY_COMPLETE": "bash_complete"}
    assert run(env=environment).stdout.split() == [offered]


def test_every_file_that_the_architecture_page_names_exists():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    named = set(re.findall(r"`([\w/]+\.p(?:yx|xd|yi|y))`", page)) - {"_name.pyx"}
    files = [
        path.as_posix()
        for top in ("mmmonkey", "tests", "tools")
        for path in (ROOT / top).rglob("*")
    ]
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


def test_a_plain_verb_is_named_in_three_files():
    sources = (ROOT / "mmmonkey").rglob("*.py*")
    naming = [
        path.name
        for path in sources
        if path.suffix != ".pyc" and "collocates" in path.read_text("utf-8")
    ]
    assert sorted(naming) == ["__init__.pyi", "catalog.py", "collocates.py"]
