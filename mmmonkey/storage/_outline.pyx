"""Replacing the documents in their records' text with marker bytes, and restoring them."""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy

import numpy as np


cpdef enum Mark:  # bytes that never occur in UTF-8
    FILE = 0xFA
    OPEN = 0xFB
    CLOSE = 0xFC
    END = 0xFD
    RECORD = 0xFE
    DOCUMENT = 0xFF


cpdef enum Span:
    BLANK  # it is not a document, so its text stays in the outline
    INDEXED
    TOKENLESS
    PASSED  # it is left out, since the caller handles it with a neighbouring batch


def outline_of(
    const uint8_t[::1] text,
    const int64_t[:, ::1] records,
    list heads,
    const int64_t[:, ::1] spans,
):
    """Return the outline of some records: their text, with a mark in place of each document.

    A row of `records` is (start, end), and a row of `spans` is (start, end, record, Span). A record
    whose head is None continues one from an earlier call.
    """
    cdef int64_t record, span = 0, at, start, end, last, size = 0
    cdef bytes head
    for head in heads:
        size += len(head) + 2 if head is not None else 0
    cdef uint8_t[::1] cells = np.empty(size + text.shape[0] + 2 * spans.shape[0] + 1, np.uint8)
    cdef uint8_t* out = &cells[0]
    for record in range(records.shape[0]):
        head, at, last = heads[record], records[record, 0], records[record, 1]
        if head is not None:
            out = marked(copied(marked(out, RECORD), head, len(head)), END)
        while span < spans.shape[0] and spans[span, 2] == record:
            if spans[span, 3] != BLANK:
                start = min(max(spans[span, 0], at), last)
                end = min(max(spans[span, 1], start), last)
                out, at = copied(out, &text[0] + at, start - at), end
                if spans[span, 3] == INDEXED:
                    out = marked(out, DOCUMENT)
                elif spans[span, 3] == TOKENLESS:
                    out = marked(copied(marked(out, OPEN), &text[0] + start, end - start), CLOSE)
            span += 1
        out = copied(out, &text[0] + at, last - at)
    return (&cells[0])[: out - &cells[0]]


def filled_in(
    bytes outline not None,
    const uint8_t[::1] texts,
    const int64_t[::1] starts,
    const int64_t[::1] ends,
):
    """Put documents back in an outline. Return the text, the records, their heads and the spans.

    Rows are as in `outline_of`, but a span's last column is its document's number, or -1. A record
    with no span gets an empty one.
    """
    cdef const uint8_t* at = outline
    cdef const uint8_t* last = at + len(outline)
    cdef const uint8_t* stop
    cdef int64_t marks = np.count_nonzero(np.frombuffer(outline, np.uint8) >= OPEN) + 1
    record_rows, span_rows = np.empty((marks, 2), np.int64), np.empty((marks, 4), np.int64)
    cdef int64_t[:, ::1] records = record_rows, spans = span_rows
    cdef uint8_t[::1] cells = np.empty(len(outline) + np.subtract(ends, starts).sum() + 1, np.uint8)
    cdef uint8_t* text = &cells[0]
    cdef int64_t size = 0, record = 0, span = 0, first_span, document = 0, length
    cdef list heads = []
    while at < last:
        if at[0] == RECORD:
            stop = next_mark(at, last, END)
            heads.append(at[1 : stop - at])
            at = stop + 1
        else:
            heads.append(None)
        records[record, 0], first_span = size, span
        while at < last and at[0] != RECORD:
            if at[0] < OPEN:
                text[size], size, at = at[0], size + 1, at + 1
                continue
            if at[0] == DOCUMENT and document < starts.shape[0]:
                length, spans[span, 3] = ends[document] - starts[document], document
                memcpy(text + size, &texts[0] + starts[document], length)
                document += 1
            elif at[0] == OPEN:
                length, spans[span, 3] = next_mark(at, last, CLOSE) - at - 1, -1
                memcpy(text + size, at + 1, length)
                at += length + 1
            else:
                raise ValueError("a mark is out of place")
            spans[span, 0], spans[span, 1], spans[span, 2] = size, size + length, record
            size, span, at = size + length, span + 1, at + 1
        if span == first_span:
            spans[span, 0] = spans[span, 1] = records[record, 0]
            spans[span, 2], spans[span, 3], span = record, -1, span + 1
        records[record, 1], record = size, record + 1
    if document < starts.shape[0]:
        raise ValueError("a mark is out of place")
    return text[:size], record_rows[:record], heads, span_rows[:span]


cdef const uint8_t* next_mark(const uint8_t* at, const uint8_t* last, int mark) except NULL:
    at = <const uint8_t*>memchr(at, mark, last - at)
    if not at:
        raise ValueError("a mark is missing")
    return at


cdef inline uint8_t* marked(uint8_t* out, uint8_t mark) noexcept:
    out[0] = mark
    return out + 1


cdef inline uint8_t* copied(uint8_t* out, const uint8_t* some, int64_t size) noexcept:
    memcpy(out, some, size)
    return out + size
