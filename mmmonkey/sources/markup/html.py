"""Reading HTML pages as the text that a browser would show. They are parsed on any thread."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...text import batch
from ...text._characters import is_utf8
from ...text.batch import Batch, in_groups
from ...text.batch_drafts import Draft
from ...text.document_cutter import Record, record_batch
from ...text.rules import Rules
from ..field_paths import USUAL_FIELD
from ..json_text import as_metadata
from ..options import TextOptions
from ..record_reader import RECORD_LIMIT, check_length
from ..record_shapes import header_of, usual_shape
from ..source_file import Advance, Source, byte_blocks, plain_start, text_blocks
from ._html_text import Role, html_text
from .parsers import parser_for

ROLES = {
    Role.CELL: "td th option button img select textarea text rt",
    Role.LINE: "br li dt dd tr caption summary legend",
    Role.BLOCK: "p div h1 h2 h3 h4 h5 h6 hr ul ol dl table blockquote figure figcaption address"
    " section article aside header footer nav main form fieldset details dialog menu center",
    Role.PREFORMATTED: "pre listing xmp plaintext",
    Role.UNSEEN: "script style template noscript iframe noembed noframes title",
}
BY_NAME = {
    int.from_bytes(name.encode()[:8]): role for role in ROLES for name in ROLES[role].split()
}
NAMES = np.array(sorted(BY_NAME), np.uint64)
TABLE = NAMES, np.array([BY_NAME[name] for name in NAMES.tolist()], np.uint8)
# XHTML self-closes these, but an HTML parser would put the rest of the page inside them.
EMPTY_ELEMENT = re.compile(rb"<(?:title|script|style|textarea|iframe)\b[^<>]*/>")
MARKUP_PER_TEXT = 4  # a rough ratio of bytes of markup to bytes of text


class Page(NamedTuple):
    content: bytes
    source: Source
    line: int  # its record number in a web archive
    metadata: dict[str, Any]
    is_html: bool = True  # false if it is plain text
    encoding: str = "utf-8"
    errors: str = "replace"


def page_in(source: Source, options: TextOptions, advance: Advance) -> Page:
    if (content := plain_start(source, RECORD_LIMIT)) is not None:
        advance(len(content))
    else:
        content = b""
        for blocks in in_groups(byte_blocks(source, advance, text=True), len, RECORD_LIMIT):
            check_length(len(content := b"".join([content, *blocks])), source, 1)
    check_length(source.seen_size or 0, source, 1)
    return Page(content, source, 1, {}, True, options["encoding"], options["errors"])


def page_drafts(pages: Iterable[Page], form: str, rules: Rules) -> Iterator[Draft]:
    def weigh(page: Page) -> int:
        return len(page.content) // (MARKUP_PER_TEXT if page.is_html else 1) + 256

    header = header_of(form, rules.cuts_at, fields=[USUAL_FIELD])
    for some in in_groups(pages, weigh, batch.BATCH_SIZE):
        yield partial(_batch_of, some, header, rules)


def _batch_of(pages: list[Page], header: bytes, rules: Rules) -> list[Batch]:
    first, names = pages[0].source, [page.source.name for page in pages]
    made = record_batch(list(map(_record, pages)), rules, first.name, header, "replace", first)
    if made.records and names[0] != names[-1]:
        sources = [names[owner] for owner in made.records.owners.tolist()]
        made = made._replace(sources=sources, records=made.records._replace(sources=names))
    return [made]


def _record(page: Page) -> Record:
    metadata = page.metadata
    if page.is_html:
        tree = _parsed(page)
        text = html_text((tree.body.html if tree.body else "").encode(), *TABLE)
        if title := next((node for node in tree.head.iter() if node.tag == "title"), None):
            metadata = metadata | {"title": " ".join(title.text().split())}
    else:
        text = _in_utf8(page)
    return Record(text, page.line, as_metadata(metadata), usual_shape(USUAL_FIELD, len(metadata)))


def _parsed(page: Page) -> Any:
    """Parse a page. If it is not UTF-8, use its declared encoding, unless another was given."""
    lexbor = parser_for("html", page.source)
    parse = partial(lexbor.LexborHTMLParser, options=lexbor.LexborDocumentOptions.WO_EVENTS)
    content = page.content.removeprefix(codecs.BOM_UTF8)
    if codecs.lookup(page.encoding).name == "utf-8" and not _is_plain(content):
        transcoded = parse(content, encoding=True).raw_html
        if _is_plain(transcoded) and (
            page.errors == "replace" or "\ufffd".encode() not in transcoded
        ):
            content = transcoded
    content = _in_utf8(page._replace(content=content))
    return parse(EMPTY_ELEMENT.sub(b"", content) if b"xhtml" in content[:1024] else content)


def _is_plain(content: bytes) -> bool:
    """Return whether it is UTF-8 and not ISO 2022, which passes for UTF-8 but has escapes."""
    return is_utf8(content) and b"\x1b" not in content


def _in_utf8(page: Page) -> bytes:
    if page.encoding == "utf-8" and is_utf8(page.content):
        return page.content
    return "".join(text_blocks([page.content], page.source, page.encoding, page.errors)).encode()
