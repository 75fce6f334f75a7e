"""A folder never counts a corpus twice, and writing into one is always allowed."""

import shutil
from pathlib import Path

import pytest

import mmmonkey


@pytest.fixture(autouse=True)
def shelf(in_empty_folder):
    Path("shelf").mkdir()
    mmmonkey.build_from(["cat", "cat dog"], "shelf/1.mmk")
    mmmonkey.build_from(["cat eel"], "shelf/2.mmk")


def by_way_of_others():
    mmmonkey.build("shelf/1.mmk", "small.mmk", compact=True)
    mmmonkey.build("small.mmk", "full.mmk")
    mmmonkey.clean("full.mmk", "clean.mmk", drop_query="dog")
    mmmonkey.build("clean.mmk", "shelf/new.mmk", compact=True)


def with_more_text():
    Path("more.txt").write_text("fox")
    mmmonkey.build(["shelf/1.mmk", "more.txt"], "shelf/new.mmk")


@pytest.mark.parametrize(
    "make",
    [
        lambda: shutil.copy("shelf/1.mmk", "shelf/new.mmk"),
        lambda: mmmonkey.build("shelf/1.mmk", "shelf/new.mmk", compact=True),
        lambda: mmmonkey.build_from(["cat", "cat dog"], "shelf/new.mmk", order=2, compact=True),
        lambda: mmmonkey.clean("shelf/1.mmk", "shelf/new.mmk", drop_query="dog"),
        lambda: mmmonkey.clean(
            "shelf/1.mmk", "shelf/new.mmk", cut_repeats=True, cut_length=2, cut_at="token"
        ),
        lambda: mmmonkey.build(["shelf/1.mmk", "shelf/2.mmk"], "shelf/new.mmk"),
        by_way_of_others,
        with_more_text,
    ],
)
def test_a_folder_with_both_is_refused(make):
    make()
    with pytest.raises(
        mmmonkey.CollectionError, match=r"new\.mmk .* shelf.[12]\.mmk, so shelf would"
    ):
        mmmonkey.open("shelf")
    assert mmmonkey.open(["shelf/1.mmk", "shelf/new.mmk"]).count("cat") > 2
    for name in "12":
        Path(f"shelf/{name}.mmk").unlink()
    assert mmmonkey.open("shelf").info.files == 1


def test_a_folder_may_be_merged_into_itself_and_split_in_two():
    mmmonkey.build("shelf", "shelf/all.mmk")
    Path("halves").mkdir()
    mmmonkey.clean("shelf/all.mmk", "halves/a.mmk", drop="document=0")
    mmmonkey.clean("shelf/all.mmk", "halves/b.mmk", drop=["document=1", "document=2"])
    assert mmmonkey.open("halves").count("cat") == 3
