"""File formats, and how to recognize them by extension and by their first bytes."""

import codecs
import json
import re

from ..text.rules import BYTE_ORDER_MARK

JSON_FORMATS = ("jsonl", "json")
TABLE_FORMATS = ("csv", "tsv", "plain-tsv")
COLUMNAR_FORMATS = ("parquet", "arrow")
MARKUP_FORMATS = ("xml", "html", "warc")
FORMATS = ("text", *JSON_FORMATS, *TABLE_FORMATS, *COLUMNAR_FORMATS, *MARKUP_FORMATS, "ivtff")
ID_FORMATS = ("npy", "raw", "megatron", "infini-gram")
ARCHIVE_FORMATS = ("tar", "zip")

FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson", ".jsonlines", ".ldjson"), "jsonl"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".arrow", ".arrows", ".feather"), "arrow"),
    **dict.fromkeys((".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst"), "tar"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".xml", ".tei"), "xml"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".warc", ".wet"), "warc"),
    ".json": "json",
    ".csv": "csv",
    ".npy": "npy",
    ".zip": "zip",
    ".mmk": "index",
}

HEAD_SIZE = 4096  # the bytes that `content_of` needs
SIGNATURES = re.compile(
    rb"(?s)(?P<parquet>PAR1\x15)|(?P<arrow>ARROW1\0\0)|(?P<npy>\x93NUMPY)"
    rb"|(?P<megatron>(?:MMIDIDX|TNTIDX)\0\0)|(?P<zip>PK\x03\x04|PK\x05\x06)"
    rb"|(?P<tar>.{257}ustar(?:\x0000|  \0))|(?P<warc>WARC/[01]\.\d+\r\n)"
    rb"|(?P<binary>%PDF-\d|\{\\rtf\d|%!PS-Adobe)"
)
WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
ISO_2022 = re.compile(rb"\x1b\$[()*]?[@A-H]")  # its escape sequences; all its bytes are ASCII
CONTROLS = bytes([*range(0x07), *range(0x0E, 0x1A)])  # unused by terminals and tables
JSON_STRING = r'"(?:[^"\\\n]|\\.)*"'
JSON_OPENING = re.compile(rf"\s*(?:(\[\s*)?\{{\s*{JSON_STRING}\s*:|\[\s*{JSON_STRING}\s*[],])")


def content_of(head: bytes, encoding: str) -> str:
    """Return the format by its signature, or else empty, binary, iso-2022, jsonl, json or text."""
    if not head:
        return "empty"
    if signed := SIGNATURES.match(head):
        return str(signed.lastgroup)
    needs_decoding = codecs.lookup(encoding).name.startswith(("utf-16", "utf-32", "iso2022"))
    if not needs_decoding and head.startswith(WIDE_MARKS):
        return "text"  # decoding it will raise an error that names the cause
    if not needs_decoding and ISO_2022.search(head):
        return "iso-2022"
    text = head.decode(encoding if needs_decoding else "utf-8", "replace").removeprefix(
        BYTE_ORDER_MARK
    )
    if _is_binary(text):
        return "binary"
    return _json_layout(text, whole=len(head) < HEAD_SIZE) if JSON_OPENING.match(text) else "text"


def _is_binary(text: str) -> bool:
    """Guess whether it is binary. Text may have stray controls or bad UTF-8, but seldom both."""
    data = text.encode()
    controls = len(data) - len(data.translate(None, CONTROLS))
    if "\ufffd" in text[:-1]:  # the last character may just be truncated
        return controls * 50 > len(text)
    return controls >= 4 and controls * 10 > len(text)


def _json_layout(text: str, whole: bool) -> str:
    """Classify a text that starts like JSON as jsonl, json or text, since prose may start so."""
    text = text.strip()
    try:
        _, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        if whole:
            return "text"
        end = len(text)
    if text[end:].lstrip()[:1] not in ("", "{", "["):
        return "text"
    return "jsonl" if text.startswith("{") and "\n" not in text[:end] else "json"
