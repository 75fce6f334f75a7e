import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

import mmmonkey

HOSTILE = "</p><script>alert(1)</script> <img src=x onerror=alert(1)> &amp; \x1b É"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.marked, self.text, self.inside = [], [], "", False
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self.inside = tag == "mark"

    def handle_endtag(self, tag):
        self.inside = False

    def handle_data(self, data):
        self.text += data
        self.marked += [data] * self.inside


@pytest.mark.parametrize("unit", ["char", "word", "whitespace", "byte"])
def test_spans_are_marked_and_linked_and_text_stays_text(run, unit):
    Path("<i>.jsonl").write_text(json.dumps({"text": HOSTILE, "<u>": HOSTILE}))
    Path("<s>.txt").write_text(f"ñ\t{HOSTILE}\tz\nclean", "utf-8")
    mmmonkey.build("<i>.jsonl", "a.mmk", unit=unit)
    run("overlap", "a.mmk", "<s>.txt", "--documents", "line", "--min-length", 5, "--html", "a.html")
    page = Page("a.html")
    assert page.marked[0] == HOSTILE.replace("\x1b", "\\x1b")
    assert all(text in page.text for text in ("<i>.jsonl", "<u>", "<s>.txt", "clean"))
    assert not {tag for tag, _ in page.tags} & {"script", "img", "i", "u", "s", "link"}
    links = [attributes["href"] for tag, attributes in page.tags if tag == "a"]
    assert (
        links == [f"#{attributes['id']}" for tag, attributes in page.tags if tag == "aside"] != []
    )


def test_items_keep_their_case_and_wrapping(index_of):
    index, items = index_of("a b c d", unit="word", lowercase=True), ["X A\nB  C y"]
    mmmonkey.write_report(index, items, mmmonkey.overlap(index, items, 2), "a.html")
    assert Page("a.html").marked == ["A\nB  C", "a b c"]


def test_a_report_does_not_replace_other_files(run):
    mmmonkey.build_from(["text"], "a.mmk")
    Path("test.txt").write_text("precious")
    assert (
        "left alone" in run("overlap", "a.mmk", "test.txt", "--html", "test.txt", status=1).stderr
    )
    assert Path("test.txt").read_text() == "precious"


def test_rows_of_a_lesser_length_than_the_usual_have_their_sources_ranked(index_of):
    index, items = index_of("a b c d e f g h i", unit="word"), ["a b c d e f g h i x y z x y z"]
    mmmonkey.write_report(index, items, mmmonkey.overlap(index, items, 9), "a.html")
    assert "document 0" in Page("a.html").text.partition("leak most")[2].partition("Leaks come")[0]
