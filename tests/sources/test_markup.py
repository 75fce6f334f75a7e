"""XML, TEI, HTML and web archives give their text."""

import gzip
import json
import sys
import xml.etree.ElementTree as ElementTree
from collections import Counter
from pathlib import Path

import oracle
import pytest
from saving import documents, saved, texts

import mmmonkey

HEADER = """<teiHeader><fileDesc><titleStmt><title>The
   Ferry</title><author>Anon.</author></titleStmt>
  <publicationStmt><date when="2020-01-01"/></publicationStmt>
  <sourceDesc><bibl><title>Other</title><date>1871</date></bibl></sourceDesc></fileDesc></teiHeader>"""


def tei(body):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}<text><body>{body}</body></text></TEI>'
    )


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "<p>The <hi>F</hi>erry\n    left.</p><p>Tea &amp; caf&#233;</p>",
            "The Ferry left.\n\nTea & café",
        ),
        ('<sp who="#b"><speaker>Bo</speaker><l>Row,</l><l> row</l></sp>', "Bo\nRow,\nrow"),
        ('<p>one<lb/>two fer\n<lb break="no"/>\nry<!-- no --><?pi no?></p>', "one\ntwo ferry"),
        (
            "<p>bo<choice><sic>o<hi>o</hi></sic><corr>a</corr></choice>t<note>1</note>s</p>",
            "boat 1 s",
        ),
        ("<p><persName><forename>Bo</forename><surname>Li</surname></persName>'s</p>", "Bo Li's"),
        ("<p><s><w>We</w><w>row</w><pc>.</pc></s><s><w>Go</w></s></p>", "We row. Go"),
        (
            "<table><row><cell>a</cell><cell>b</cell></row><row><cell>c</cell></row></table>",
            "a b\nc",
        ),
    ],
)
def test_tei(body, text):
    [document] = documents(saved("a.xml", tei(body)))
    assert document.text == text
    assert document.metadata == {"title": "The Ferry", "author": "Anon.", "date": "1871"}


def test_a_corpus_of_tei_has_a_record_for_each():
    saved(
        "a.tei",
        f"<teiCorpus>{HEADER}{tei('<p>a</p><p>b</p>')}<TEI><text>c</text></TEI></teiCorpus>",
    )
    found = documents("a.tei", documents="paragraph")
    assert [(d.text, d.line, len(d.metadata)) for d in found] == [
        ("a", 1, 3),
        ("b", 1, 3),
        ("c", 2, 0),
    ]


def test_the_novels_count_as_another_library_extracts_them(reference):
    for path in sorted((reference / "tei").glob("*.xml")):
        body = ElementTree.parse(path).getroot().find("{*}text")
        for line in body.findall(".//{*}l"):
            line.tail = "\n" + (line.tail or "")
        text = "".join(body.itertext())
        expected = Counter(oracle.tokens(oracle.tidy(text, lowercase=True, unit="word"), "word"))
        mmmonkey.build(path, "a.mmk", unit="word", lowercase=True)
        assert dict(zip(*mmmonkey.open("a.mmk").next("")[:2], strict=True)) == expected


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (
            "<r><x>one</x><y>two\n  lines</y><z><q>W</q>ord<![CDATA[<s>]]></z></r>",
            "one\n\ntwo\n  lines\n\nWord<s>",
        ),
        ('\n<?xml version="1.0" encoding="latin1"?><r>é</r>'.encode("latin-1"), "é"),
        ("<r>é</r>".encode("utf-16"), "é"),
        ('<!DOCTYPE r [<!ENTITY ship "ferry">]><r>a &ship;</r>', "a ferry"),
        ('<!DOCTYPE r SYSTEM "own.dtd"><r>caf&eacute;</r>', "café"),
    ],
)
def test_any_other_file_is_all_its_text(content, text):
    saved("own.dtd", '<!ENTITY eacute "SECRET">')
    assert texts(saved("a.xml", content)) == [text]


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    "content",
    [
        "<r><a></r>",
        "<r>cut sho",
        "<r>a</r><r>b</r>",
        "<r>a &nothing; b</r>",
        '<!DOCTYPE r SYSTEM "own.dtd"><r>a &own; b</r>',
        '<!DOCTYPE r [<!ENTITY own SYSTEM "own.txt">]><r>a &own;</r>',
        '<!DOCTYPE r [<!ENTITY % all SYSTEM "own.dtd">%all;]><r>a &own;</r>',
        f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r>&e10;</r>',
    ],
)
def test_bad_xml_is_refused_and_nothing_is_fetched(content):
    saved("own.txt", "SECRET"), saved("own.dtd", '<!ENTITY own "SECRET">')
    with pytest.raises(mmmonkey.InputError, match=r'is not XML.*format="text"'):
        texts(saved("a.xml", content))


SUMS = """<set name="all"><unit n="1"><topic>eggs</topic>
  <Sum id="a"><Body>Two <b>hens</b>.</Body><Ask>How many?</Ask><tag>x</tag><tag>y</tag></Sum>
  <Sum id="b" hint="Count."><Body>One.</Body><Body>More.</Body></Sum></unit></set>"""


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        (
            ["Sum.Ask", "Sum.Body"],
            [
                ("How many?\n\nTwo hens.", {"id": "a", "tag": ["x", "y"]}),
                ("One.\n\nMore.", {"id": "b", "hint": "Count."}),
            ],
        ),
        ("Ask", [("How many?", {"id": "a", "Body": {"b": "hens"}, "tag": ["x", "y"]})]),
        (
            "unit.Sum.hint",
            [("Count.", {"n": "1", "topic": "eggs", "id": "b", "Body": ["One.", "More."]})],
        ),
    ],
)
def test_fields(field, expected):
    found = documents(saved("a.xml", SUMS), field=field)
    assert [(document.text, document.metadata) for document in found] == expected


def test_each_text_under_the_root_is_a_record():
    found = documents(saved("a.xml", '<r><s n="1">a</s><s n="2">b</s></r>'), field="s")
    assert [(d.text, d.metadata) for d in found] == [("a", {"n": "1"}), ("b", {"n": "2"})]
    with pytest.raises(mmmonkey.InputError, match=r"no field 'q'.*'r\.s', 's\.n'"):
        documents("a.xml", field="q")


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            "<style>p{}</style><p id='>'>A <b>f</b>erry\n caf&eacute;<p>x &lt;&amp;&gt;&nbsp;y",
            "A ferry café\n\nx <&>\xa0y",
        ),
        (
            "a<script>if (a<b) '</p>'</script><!-- <p> -->b<br>c<br><br>d<noscript>no</noscript>",
            "ab\nc\n\nd",
        ),
        ("<ul><li>a<li>b</ul><table><tr><td>c<td>d<tr><td>e</table>", "a\nb\n\nc d\ne"),
        ("a<pre>\nif x:\n    <i>y</i></pre>b  c", "a\n\nif x:\n    y\n\nb c"),
        ('<meta charset="windows-1251"><p>да'.encode("cp1251"), "да"),
        ('<meta charset="iso-2022-jp"><p>山'.encode("iso-2022-jp"), "山"),
        ('<meta charset="iso-8859-1"><p>é', "é"),
        ("<p>é".encode("utf-16"), "é"),
        ("\ufeff<!doctype html><p>é", "é"),
        (
            '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>a</body></html>',
            "a",
        ),
    ],
)
def test_html(page, text):
    assert texts(saved("a.html", page)) == [text]


def test_a_page_in_an_encoding_that_it_does_not_state():
    saved("a.htm", "<p>café".encode("cp1252"))
    with pytest.raises(mmmonkey.InputError, match="encoding="):
        texts("a.htm")
    assert texts("a.htm", encoding="cp1252") == ["café"]


def test_a_folder_of_code_says_what_was_markup(run):
    files = {
        "a.html": "<title>A\n page</title><p>a",
        "b.html": "<p>",
        "c.html": "c",
        "d.xml": "<d>d</d>",
    }
    for name, content in (files | {"e.py": "<e>", "f.xml": ""}).items():
        saved(f"code/{name}", content)
    told = run("build", "code", "a.mmk").stderr
    assert "3 files as HTML, 1 file as XML" in told and "--format text" in told
    assert [(d.source[5:], d.text, d.metadata) for d in documents("code")] == [
        ("a.html", "a", {"title": "A page"}),
        ("c.html", "c", {}),
        ("d.xml", "d", {}),
        ("e.py", "<e>", {}),
    ]
    for options in {"format": "text"}, {"unit": "byte"}:
        assert texts("code", **options) == [*files.values(), "<e>"]
    for corpus in "code", "a.mmk":
        with pytest.raises(mmmonkey.UsageError, match="Markup is read for its text alone"):
            mmmonkey.clean(corpus, "out/")
        mmmonkey.clean(corpus, "out.jsonl", overwrite=True)
        records = map(json.loads, Path("out.jsonl").read_text().splitlines())
        assert [record["text"] for record in records] == ["a", "", "c", "d", "<e>"]


def test_a_missing_parser_names_both_ways_on(monkeypatch):
    monkeypatch.setitem(sys.modules, "lxml.etree", None)
    with pytest.raises(mmmonkey.MissingExtraError, match=r'`xml` extra.*format="text"'):
        texts(saved("a.xml", "<a>a</a>"))


def record(kind, content, media="text/plain", url="http://example.org/"):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2020-01-02\r\n"
    head += f"Content-Type: {media}\r\nContent-Length: {len(content)}\r\n\r\n"
    return head.encode() + content + b"\r\n\r\n"


def reply(headers, body):
    content = f"HTTP/1.1 200 OK\r\n{headers}\r\n\r\n".encode() + body
    return record("response", content, "application/http; msgtype=response")


def test_a_wet_file_has_a_document_for_each_record():
    records = [record("warcinfo", b"by: us", "application/warc-fields")]
    records += [record("conversion", b"<b> %d" % n, url=f"http://example.org/{n}") for n in (1, 2)]
    found = documents(saved("a.warc.wet.gz", b"".join(map(gzip.compress, records))))
    assert [(d.text, d.line, d.metadata) for d in found] == [
        (f"<b> {n}", n, {"url": f"http://example.org/{n}", "date": "2020-01-02"}) for n in (1, 2)
    ]


def test_a_crawl_gives_its_pages():
    html = "Content-Type: text/html"
    records = [
        record("request", b"GET / HTTP/1.1\r\n\r\n", "application/http; msgtype=request"),
        reply(f"{html}; charset=ISO-8859-1", "<p>“é”".encode("cp1252")),
        reply(f"{html}\r\nContent-Encoding: gzip", gzip.compress(b"<p>packed")),
        reply(f"{html}\r\nTransfer-Encoding: chunked", b"4\r\n<p>a\r\n1\r\nb\r\n0\r\n\r\n"),
        reply(f"{html}\r\nContent-Encoding: gzip", b"is not packed"),
        reply("Content-Type: image/png", b"\x89PNG"),
        reply(f"{html}; charset=nonsense", b"<p>bad \xff"),
    ]
    assert texts(saved("crawl", b"".join(records))) == ["“é”", "packed", "ab", "bad \ufffd"]
    assert mmmonkey.build("crawl", "a.mmk").skipped == 2


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_truncated_archive_is_an_error(pack):
    first = pack(record("conversion", b"one"))
    whole = first + pack(record("conversion", b"two") + reply("Content-Type: text/html", b"3"))
    ends = {len(first), len(first) + len(record("conversion", b"two"))}
    ends.add(whole.rfind(b"\r\n\r\n3") + 4)  # the crawler may have got no more than the headers
    for size in set(range(len(first) + 1, len(whole), 3)) - ends:
        with pytest.raises(mmmonkey.InputError, match="truncated or damaged"):
            texts(saved("a.warc", whole[:size]))
