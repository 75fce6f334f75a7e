"""What only one place may know."""

import re

import pytest
from test_house import ROOT, SOURCES, imports

from mmmonkey.text.traits import TRAITS

INSIDE = ("index", "building", "storage", "suffixes")
OF_THE_FILE = r"reader\.members|member\.lookup|"
OF_THE_FILE += r"\.(each_part|part_sizes|row_ranges|document_starts)\b|\.arrays\("
OF_THE_FILE += r"|range\([\w.]*parts\b|\.ranges\["
UNIT = "|".join(TRAITS)


@pytest.mark.parametrize(
    ("pattern", "allowed"),
    [
        (OF_THE_FILE, INSIDE),
        (rf'(unit|usual) (==|!=|in|not in) \(?"({UNIT})"', ()),
    ],
    ids=["sections and parts", "names of units"],
)
def test_it_is_known_nowhere_else(pattern, allowed):
    knowing = [module for module, text in SOURCES.items() if re.search(pattern, text)]
    assert [module for module in knowing if module.split(".")[1] not in allowed] == []


def test_the_index_is_entered_only_as_the_architecture_page_says():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    table = page.partition("## The boundary around the index")[2].partition("\n## ")[0]
    ways = {
        "mmmonkey.index." + module.replace("/", "."): re.findall(r"`(\w+)/`", open_to)
        for modules, open_to in re.findall(r"(?m)^\|[^|]*\| (`[^|]*)\|(.*)\|$", table)
        for module in re.findall(r"`([\w/]+)`", modules)
    }
    front = "mmmonkey.index.__init__"
    used = {
        (module.split(".")[1], other)
        for module in SOURCES
        for other in imports(module)
        if other.startswith("mmmonkey.index.") and not module.startswith("mmmonkey.index.")
    }
    assert {other for _, other in used} == ways.keys() | {front}
    assert [(user, way) for user, way in used if ways.get(way) and user not in ways[way]] == []
