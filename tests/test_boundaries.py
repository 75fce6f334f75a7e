"""What only one place may know."""

import re

import pytest
from test_house import SOURCES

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
