"""No way of merging indexes into their own folder doubles its counts unannounced."""

from pathlib import Path

import pytest

import mmmonkey

PARTS = ["shelf/1.mmk", "shelf/2.mmk"]


@pytest.fixture(autouse=True)
def shelf(in_empty_folder):
    """With a folder of links to its indexes, and a link to a new file in it."""
    for folder in "shelf", "links":
        Path(folder).mkdir()
    for path in map(Path, PARTS):
        mmmonkey.build_from(["cat"], path)
        Path("links", path.name).symlink_to(path.absolute())
    Path("link.mmk").symlink_to("shelf/all.mmk")


@pytest.mark.parametrize(
    ("inputs", "target"),
    [
        (PARTS, "shelf/1.mmk"),
        (PARTS, "links/all.mmk"),
        ("links", "shelf/all.mmk"),
        (PARTS, "link.mmk"),
        ("shelf", "link.mmk"),
    ],
)
def test_a_collection_is_refused(inputs, target):
    with pytest.raises(mmmonkey.UsageError, match="twice"):
        mmmonkey.build(inputs, target)
    assert [mmmonkey.open(folder).count("cat") for folder in ("shelf", "links")] == [2, 2]


def test_the_working_folder_gets_a_warning(run):
    done = run("build", "1.mmk", "2.mmk", "all.mmk", cwd="shelf")
    assert "Warning: all.mmk will repeat 1.mmk" in done.stderr
    assert mmmonkey.open("shelf/all.mmk").count("cat") == 2


def test_a_folder_of_texts_too_gets_a_warning():
    for path in PARTS:
        Path(path).with_suffix(".txt").write_text("cat")
    with pytest.warns(UserWarning, match="double counts"):
        mmmonkey.build(PARTS, "shelf/all.mmk")
