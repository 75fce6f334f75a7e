"""Building from HTML and WET files, beside the parser's own time and a build of the same text.

The time to read is that of the whole build, less that of a build of the same text from JSON Lines.
Beyond parsing, a page is written out again so that its paragraphs can be kept apart, and a record's
headers become metadata.
"""

import gzip
import html
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from fastwarc.warc import ArchiveIterator, WarcRecordType
from selectolax.lexbor import LexborHTMLParser

import mmmonkey

from .cleaning import documents
from .measure import Row, agree, apart, best, duration, warm

LINKS = 40  # in a page's menu


def rows(folder: Path, corpus: str = "dictionary", part: str = "") -> Iterator[Row]:
    texts, rng = documents(corpus), random.Random(0)
    (site := folder / "site").mkdir()
    for number in range(0, len(texts), 5):
        (site / f"{number:06}.html").write_text(page(texts[number : number + 5], rng), "utf-8")
    (crawl := folder / "crawl.warc.wet.gz").write_bytes(b"".join(map(wet_record, texts)))
    warm([*site.iterdir(), crawl])
    for threads in 1, 2:
        yield race(f"HTML pages, {threads} thread(s)", site, parse_pages, threads)
        yield race(f"A WET file, {threads} thread(s)", crawl, parse_wet, threads)


def page(texts: list[str], rng: random.Random) -> str:
    def marked(line: str) -> str:
        words = map(html.escape, line.split())
        return " ".join(f'<a href="/{w}">{w}</a>' if rng.random() < 0.1 else w for w in words)

    menu = "".join(f'<li class="item"><a href="/{n}">Page {n}</a></li>' for n in range(LINKS))
    lines = (line for text in texts for line in text.split("\n\n"))
    body = "\n".join(f'<div class="entry"><p>{marked(line)}</p></div>' for line in lines)
    return f"<!doctype html><title>A page</title><script>let n;</script><ul>{menu}</ul>{body}"


def wet_record(text: str) -> bytes:
    head = "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: http://example.org/\r\n"
    head += "WARC-Date: 2020-01-02T03:04:05Z\r\nContent-Type: text/plain\r\n"
    return gzip.compress(
        f"{head}Content-Length: {len(text.encode())}\r\n\r\n{text}\r\n\r\n".encode()
    )


def parse_pages(site: Path) -> None:
    for path in site.iterdir():
        LexborHTMLParser(path.read_bytes()).body.text()


def parse_wet(path: Path) -> None:
    with path.open("rb") as file:
        for record in ArchiveIterator(file, WarcRecordType.conversion):
            record.reader.read()


def timed_build(source: Path, threads: int) -> tuple[float, int]:
    target = source.parent / "a.mmk"
    seconds, summary = best(lambda: mmmonkey.build(source, target, unit="word", threads=threads), 3)
    return seconds, summary.tokens


def race(work: str, source: Path, parse: Callable[[Path], None], threads: int) -> Row:
    seconds, tokens = apart(timed_build, source, threads)
    with mmmonkey.open(source.parent / "a.mmk") as index:
        each = map(index.document, range(index.info.documents))
        lines = [json.dumps({**own.metadata, "text": own.text}) + "\n" for own in each]
    (plain := source.parent / "plain.jsonl").write_text("".join(lines))
    building, plain_tokens = apart(timed_build, plain, threads)
    agree(work, tokens, plain_tokens)
    parsing, _ = best(lambda: parse(source), 3)
    peer = f"parser {duration(parsing)}; build of its text {duration(building)}"
    share = (seconds - building) / parsing
    result = f"reading takes {share:.2f} of the parser's time"
    return Row(work, duration(seconds), peer, result, "≤ 1.5", share <= 1.5)
