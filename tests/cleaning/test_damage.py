"""What is the fault of an index, and what is ours."""

from pathlib import Path

import forge
import pytest

import mmmonkey
from mmmonkey.support.zstd_frames import compress, decompress


@pytest.fixture
def index():
    Path("a.jsonl").write_text('{"text": "the cat sat on the mat"}\n' * 3)
    mmmonkey.build("a.jsonl", "a.mmk", unit="word")
    return mmmonkey.open("a.mmk")


@pytest.mark.parametrize("bug", [KeyError, TypeError, ValueError])
@pytest.mark.parametrize("place", ["drop.Drop._fitting", "cut_repeats.window_of"])
def test_a_bug_in_a_rule_is_not_called_damage(index, monkeypatch, place, bug):
    def fail(*_):
        raise bug("ours")

    monkeypatch.setattr(f"mmmonkey.cleaning.rules.{place}", fail)
    with pytest.raises(bug, match="ours") as raised:
        mmmonkey.clean(index, "b.jsonl", drop="document=2", cut_repeats=True, cut_length=3)
    assert not isinstance(raised.value, mmmonkey.Error)


def test_a_header_with_no_format_is_damage(index):
    sections, settings = forge.read(Path("a.mmk").read_bytes())
    outline = decompress(sections[0, "outline"]).replace(b'"format"', b'"formal"')
    sections[0, "outline"] = compress(outline)
    sections[0, "outline_frames"][-1] = len(sections[0, "outline"])
    Path("bad.mmk").write_bytes(forge.write(sections, settings))
    with pytest.raises(mmmonkey.DamagedIndexError, match="outline"):
        mmmonkey.clean(mmmonkey.open("bad.mmk"), "b.jsonl", duplicates=True)
