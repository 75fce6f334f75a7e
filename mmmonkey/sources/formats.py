"""What a file's name and its first bytes say that it is."""

import codecs
import json
import re

from ..text.rules import BYTE_ORDER_MARK

FORMATS = ("text", "jsonl", "json", "csv", "tsv", "plain-tsv", "parquet", "arrow", "ivtff")
JSON_FORMATS = ("jsonl", "json")
TABLE_FORMATS = ("csv", "tsv", "plain-tsv")
COLUMNAR_FORMATS = ("parquet", "arrow")
ID_FORMATS = ("npy", "raw", "megatron", "infini-gram")
ARCHIVE_FORMATS = ("tar", "zip")

FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson", ".jsonlines", ".ldjson"), "jsonl"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".arrow", ".arrows", ".feather"), "arrow"),
    **dict.fromkeys((".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst"), "tar"),
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".npy": "npy",
    ".zip": "zip",
    ".mmk": "index",
}

HEAD_SIZE = 4096  # bytes that `content_of` wants
SIGNATURES = re.compile(
    rb"(?s)(?P<parquet>PAR1\x15)|(?P<arrow>ARROW1\0\0)|(?P<npy>\x93NUMPY)"
    rb"|(?P<megatron>(?:MMIDIDX|TNTIDX)\0\0)|(?P<zip>PK\x03\x04|PK\x05\x06)"
    rb"|(?P<tar>.{257}ustar(?:\x0000|  \0))|(?P<binary>%PDF-\d)"
)
WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
CONTROLS = bytes([*range(0x07), *range(0x0E, 0x1A)])  # those that neither terminals nor tables use
JSON_STRING = r'"(?:[^"\\\n]|\\.)*"'
JSON_OPENING = re.compile(rf"\s*(?:(\[\s*)?\{{\s*{JSON_STRING}\s*:|\[\s*{JSON_STRING}\s*[],])")


def content_of(head: bytes, encoding: str) -> str:
    """The format whose signature it has; or empty, binary, jsonl, json or text."""
    if not head:
        return "empty"
    if signed := SIGNATURES.match(head):
        return str(signed.lastgroup)
    is_wide = codecs.lookup(encoding).name.startswith(("utf-16", "utf-32"))
    if not is_wide and head.startswith(WIDE_MARKS):
        return "text"  # decoding it will name the cause
    text = head.decode(encoding if is_wide else "utf-8", "replace").removeprefix(BYTE_ORDER_MARK)
    if _is_binary(text):
        return "binary"
    return _json_layout(text, whole=len(head) < HEAD_SIZE) if JSON_OPENING.match(text) else "text"


def _is_binary(text: str) -> bool:
    """Text may have a stray control, or be in another encoding, but is seldom both."""
    data = text.encode()
    controls = len(data) - len(data.translate(None, CONTROLS))
    if "\ufffd" in text[:-1]:  # the last character may only be cut short
        return controls * 50 > len(text)
    return controls >= 4 and controls * 10 > len(text)


def _json_layout(text: str, whole: bool) -> str:
    """Of a text that opens as JSON does. Prose may open so too."""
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
