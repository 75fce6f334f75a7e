"""The parts of a report: one self-contained HTML page, with no scripts."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

from ..index import Hit
from ..storage.atomic_replace import replacing
from ..storage.output_guard import FileKind, opens_with
from ..support.argument_checks import PathLike
from ..support.control_characters import escape
from ..verbs.option import Kind, Option
from .differences import Marked

OPENING = '<!doctype html>\n<html lang="en">\n<meta name="generator" content="mmmonkey">\n'
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
KEPT = "\t\n\u2028\u2029"  # control characters that only affect layout
CLIP = 160  # the most characters of a match to repeat in the display of its source
REPORT = FileKind("a report", (".html", ".htm"), opens_with(re.escape(OPENING.encode())))

Html = Annotated[
    PathLike | None, Option("Also write a report to read in a browser.", "FILE", Kind.PATH)
]


def write_page(target: Path, title: str, body: Iterable[str], sources: Sequence[PathLike]) -> None:
    """Write a page, with no wider read permissions than its `sources` have."""
    head = (
        f'{OPENING}<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        f"<title>{text(title)}</title>\n<style>\n"
        f"{files(__package__).joinpath('html_page.css').read_text('utf-8')}"
        f"</style>\n<h1>{text(title)}</h1>\n"
    )
    with replacing(target, REPORT, sources) as file:
        file.write(head.encode())
        file.writelines(map(str.encode, body))


def figures(each: Iterable[tuple[str, str]]) -> str:
    items = "".join(f"<li><b>{figure}</b> {words}" for figure, words in each)
    return f"<ul class=figures>{items}</ul>\n"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = "".join(f"<tr><td>{'<td>'.join(row)}\n" for row in rows)
    return f"<table><tr><th>{'<th>'.join(heading)}\n{body}</table>\n"


def side_by_side(headings: Sequence[str], texts: Sequence[Marked]) -> str:
    columns = (
        f"<div><p class=place>{heading}</p><p class=text dir=auto>"
        + "".join(f"<{tag}>{text(t)}</{tag}>" if differs else text(t) for t, differs in marked)
        + "</p></div>"
        for heading, marked, tag in zip(headings, texts, ("del", "ins"), strict=True)
    )
    return f"<div class=pair>{''.join(columns)}</div>"


def linked(whole: str, links: Iterable[tuple[int, int, str]]) -> str:
    """Highlight some ranges of a text, which are in order, as links to these anchors."""
    pieces, done = list[str](), 0
    for start, end, anchor in links:
        start = max(start, done)
        inside = whole[start:end].rstrip() or whole[start:end]
        pieces += text(whole[done:start]), f'<a href="#{anchor}"><mark>{text(inside)}</mark></a>'
        done = start + len(inside)
    return "".join(pieces) + text(whole[done:])


def in_context(hit: Hit) -> str:
    match = hit.match
    if len(match) > CLIP:
        match = f"{match[: CLIP // 2]} […] {match[-CLIP // 2 :]}"
    return (
        f"<p class=place>{place(hit)}</p>"
        f"<p class=text dir=auto>{text(hit.left)}<mark>{text(match)}</mark>{text(hit.right)}</p>"
    )


def place(hit: Hit) -> str:
    return (
        f"<b>{text(hit.source)}</b> line {hit.line:,}, document {hit.document:,}"
        f" {metadata(hit.metadata)}"
    )


def metadata(fields: dict[str, Any]) -> str:
    shown = json.dumps(fields, ensure_ascii=False)[: 2 * CLIP] if fields else ""
    return f"<code>{text(shown)}</code>"


def text(given: str) -> str:
    return html.escape(escape(given.replace("\r\n", "\n"), keep=KEPT))
