"""Rules of the package as a whole."""

import ast
import os
import re
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import mmmonkey

ROOT = Path(__file__).parent.parent
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in (ROOT / "mmmonkey").rglob("*.py")
    if not path.stem.startswith("__") or path.parent.name != "mmmonkey"
}


def imports(module):
    """Those inside functions too."""
    for node in ast.walk(ast.parse(SOURCES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for name in node.names:
                inner = f"{base}.{name.name}"
                yield next((m for m in (inner, f"{base}.__init__") if m in SOURCES), base)


def test_imports_run_down_the_rows_of_the_architecture_page():
    table = re.findall(r"(?m)^\| (`[^|]*)\|", (ROOT / "docs/architecture.md").read_text("utf-8"))
    rows = {name: row for row, cell in enumerate(table) for name in re.findall(r"`(\w+)/?`", cell)}
    for module in SOURCES:
        for other in imports(module):
            own, theirs = module.split(".")[1], other.split(".")[1]
            assert own == theirs or rows[own] < rows[theirs], f"{module} imports {other}"
    TopologicalSorter({module: set(imports(module)) for module in SOURCES}).prepare()


def test_only_one_module_knows_the_operating_system():
    marks = re.compile(r"sys\.platform|os\.name|os\.O_|fcntl|import resource|madvise|/proc")
    assert [m for m, path in SOURCES.items() if marks.search(path.read_text("utf-8"))] == [
        "mmmonkey.system"
    ]


def test_the_stub_and_the_manual_have_every_public_name():
    stub = ast.parse((ROOT / "mmmonkey/__init__.pyi").read_text())
    assert sorted(name.name for node in stub.body for name in node.names) == mmmonkey.__all__
    manual = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    for name in mmmonkey.__all__:
        assert getattr(mmmonkey, name).__name__ == name
        assert re.search(rf"[`.]{name}\b", manual), name


def test_every_kernel_is_built_and_has_a_stub():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"][
        "ext-modules"
    ]
    kernels = sorted((ROOT / "mmmonkey/kernel").glob("*.pyx"))
    assert [ROOT / module["sources"][0] for module in listed] == kernels
    used = {other for module in SOURCES for other in imports(module) if ".kernel." in other}
    assert all((ROOT / f"{name.replace('.', '/')}.pyi").exists() for name in used - SOURCES.keys())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("en", "plain,entropy"), ("build a b --unit wo", "plain,word"), ("count bo", "file,bo")],
)
def test_completion(run, typed, offered):
    assert "_MMMONKEY_COMPLETE=bash_complete" in run("completion", "bash").stdout
    asking = {"COMP_WORDS": f"mmmonkey {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | asking | {"_MMMONKEY_COMPLETE": "bash_complete"}
    assert run(env=environment).stdout.split() == [offered]
