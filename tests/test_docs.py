"""The manual's examples give the output that it shows, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import option_tables
import pytest

from mmmonkey.catalog import MODULES

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), ROOT / "formats/README.md"]
EXAMPLE = re.compile(r"(?ms)^```(console|python)\n(.*?)^```")
STEP = re.compile(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)")
TEXTS = ["primers/primer.txt", "primers/second-reader.txt", "ivtff/ZL3b-n.txt"]


def shell(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"}
    return subprocess.check_output(
        command, shell=True, stderr=subprocess.STDOUT, encoding="utf-8", env=environment
    )


def steady(output):
    """Without what follows the machine, or the release of a compression library."""
    return re.sub(r"(?m)[\d.]+ [kM]?B in [\d.]+ s| +$", "", output)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))],
    ids=lambda p: p.name,
)
def test_examples(page, request):
    examples = EXAMPLE.findall(page.read_text("utf-8"))
    for name in TEXTS:
        if Path(name).name in str(examples):
            shutil.copy(request.getfixturevalue("reference") / name, ".")
    for language, example in examples:
        if language == "python":
            Path("example.py").write_text(example, "utf-8")
            shell("python example.py")
        else:
            for command, shown in STEP.findall(example):
                assert steady(shell(command)) == steady(shown), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], anchor


def test_the_reference_is_what_the_verbs_declare():
    page = option_tables.PAGE.read_text("utf-8")
    assert page == option_tables.updated(page), "Run tools/option_tables.py."
    assert {name for _, name, _ in option_tables.BLOCK.findall(page)} >= MODULES.keys()
