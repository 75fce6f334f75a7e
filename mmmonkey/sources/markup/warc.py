"""Web archives: the pages of a WARC file, and the texts of Common Crawl's WET files."""

import codecs
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from ...errors import InputError
from ..decompression import BlockFile, damage_errors
from ..record_reader import check_length
from ..source_file import Source
from .html import Page
from .parsers import parser_for

END_OF_RECORD = b"\r\n\r\n"
METADATA = {
    "warc-target-uri": "url",
    "warc-date": "date",
    "warc-identified-content-language": "language",
    "content-type": "kind",
}
HTML = "text/html", "application/xhtml+xml"


def archived_pages(blocks: Iterable[bytes], source: Source) -> Iterator[Page]:
    """Yield the pages, with record numbers as lines. Requests and crawler notes are skipped."""
    warc, ending = parser_for("warc", source), END_OF_RECORD
    failures: list[InputError] = []

    def watched() -> Iterator[bytes]:
        nonlocal ending
        try:
            for block in blocks:
                ending = (ending + block[-4:])[-4:]
                yield block
        except InputError as error:  # the parser would turn it into an error of its own
            failures.append(error)

    wanted = warc.response | warc.resource | warc.conversion
    try:
        with damage_errors(source):
            records = warc.ArchiveIterator(BlockFile(watched()), wanted, False, stream_detect=False)
            for number, record in enumerate(records, 1):
                yield _page(record, source, number)
            if ending != END_OF_RECORD:
                raise EOFError("its last record has no end")
    finally:
        if failures:
            raise failures[0]


def _page(record: Any, source: Source, number: int) -> Page:
    """Convert a record to a page. An image, or a response that cannot be parsed, has no text."""
    headers, size, encoding = record.headers.to_tuples(), record.content_length, None
    metadata = {key: value.strip("<>") for name, value in headers if (key := _key_of(name))}
    check_length(size, source, number)
    kind, content = metadata.pop("kind", "text/plain"), b""
    if record.is_http:
        record.freeze()  # otherwise a body that fails to decompress would spoil the stream
        try:
            record.parse_http(auto_decode="all")
            kind, encoding = record.http_content_type or "", record.http_charset
            metadata["status"] = record.http_headers.status_code
            content = _body(record, source, number) if _is_text(kind) else b""
        except OSError:
            kind = ""
    elif _is_text(kind) and len(content := record.reader.read()) < size:
        raise EOFError(f"its record {number:,} is cut short")
    return Page(content, source, number, metadata, kind.lower().startswith(HTML), _known(encoding))


@lru_cache(1 << 8)
def _key_of(header: str) -> str | None:
    return METADATA.get(header.lower())


def _is_text(kind: str) -> bool:
    return kind.lower().startswith((*HTML, "text/plain"))


def _body(record: Any, source: Source, number: int) -> bytes:
    """Read a response's body, checking its length, since it may expand far beyond its record."""
    content = bytearray()
    while block := record.reader.read(1 << 20):
        content += block
        check_length(len(content), source, number)
    return bytes(content)


@lru_cache(1 << 8)
def _known(encoding: str | None) -> str:
    """Normalize an encoding's name, with UTF-8 as default. As in browsers, Latin-1 is cp1252."""
    try:
        "".encode(name := codecs.lookup(encoding or "utf-8").name)
    except (LookupError, ValueError):
        return "utf-8"
    return {"iso8859-1": "cp1252", "ascii": "utf-8"}.get(name, name)
