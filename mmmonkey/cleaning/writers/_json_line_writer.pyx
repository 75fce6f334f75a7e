"""Encoding documents as JSON Lines."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

import numpy as np

from ...sources._json_strings cimport write_unit
from ...support._machine cimport load64, lowest_bit, store64


def json_lines(
    const uint8_t[::1] text,
    const int64_t[::1] starts,
    const int64_t[::1] ends,
    list labels,
    const int64_t[::1] positions,
    bytes opening,
    bytes closing,
):
    """Return a line for each span: its label, a JSON object, with a member added at a position.

    That member is the span's escaped text between `opening` and `closing`. Spans must not overlap.
    """
    cdef bytes joined = b"".join(labels)
    cdef const int64_t[::1] sizes = np.fromiter(map(len, labels), np.int64, len(labels))
    cdef int64_t i, split, count = starts.shape[0], opens = len(opening), closes = len(closing)
    lines = np.empty(6 * text.shape[0] + len(joined) + count * (opens + closes + 5) + 8, np.uint8)
    cdef uint8_t[::1] cells = lines
    cdef uint8_t* out = &cells[0]
    cdef const uint8_t* label = joined
    cdef const uint8_t* before = opening
    cdef const uint8_t* after = closing
    cdef int64_t inside
    with nogil:
        for i in range(count):
            inside = max(sizes[i] - 2, 0)
            split = after_members(label + 1, inside, positions[i])
            out = copied(copied(out, <const uint8_t*>"{", 1), label + 1, split)
            out = copied(copied(out, <const uint8_t*>",", split > 0), before, opens)
            out = copied(escaped(out, &text[0] + starts[i], &text[0] + ends[i]), after, closes)
            out = copied(out, <const uint8_t*>",", split == 0 < inside)
            out = copied(copied(out, label + 1 + split, inside - split), <const uint8_t*>"}\n", 2)
            label += sizes[i]
    return (&cells[0])[: out - &cells[0]]


cdef int64_t after_members(const uint8_t* members, int64_t size, int64_t count) noexcept nogil:
    """Return the offset at which the first `count` members of an object end."""
    cdef int64_t at = 0, depth = 0
    cdef bint is_quoted = False
    while count > 0 and at < size:
        if is_quoted and members[at] == b"\\":
            at += 1
        elif members[at] == b'"':
            is_quoted = not is_quoted
        elif not is_quoted:
            depth += (members[at] in b"[{") - (members[at] in b"]}")
            count -= members[at] == b"," and not depth
        at += count > 0
    return min(at, size)


def whole_lines(
    const uint8_t[::1] lines,
    const int64_t[:, ::1] places,
    const uint8_t[::1] text,
    const int64_t[::1] starts,
    const int64_t[::1] ends,
    are_cut,
):
    """Copy `Lines`, each with a line feed. A line that was cut gets its new span of `text`."""
    cdef const uint8_t[::1] is_cut = are_cut.view(np.uint8)
    cdef int64_t i, at
    # Only Unicode line separators can take more bytes than they did in the input.
    new = np.empty(3 * lines.shape[0] + starts.shape[0] + 8, np.uint8)
    cdef uint8_t[::1] cells = new
    cdef uint8_t* out = &cells[0]
    with nogil:
        for i in range(starts.shape[0]):
            at = places[0, i]
            if is_cut[i]:
                out = copied(out, &lines[at], places[2, i] + 1 - at)
                out, at = escaped(out, &text[0] + starts[i], &text[0] + ends[i]), places[3, i] - 1
            out = copied(copied(out, &lines[at], places[1, i] - at), <const uint8_t*>"\n", 1)
    return new[: out - &cells[0]].data


cdef inline uint8_t* copied(uint8_t* out, const uint8_t* some, int64_t size) noexcept nogil:
    memcpy(out, some, size)
    return out + size


cdef uint8_t* escaped(uint8_t* out, const uint8_t* at, const uint8_t* end) noexcept nogil:
    """Write JSON-escaped text. Unicode line separators are escaped, as some readers split there."""
    cdef uint64_t special
    cdef int plain
    cdef uint8_t byte
    while at < end:
        if at + 8 <= end:
            store64(out, load64(at))
            special = special_bytes(load64(at))
            plain = lowest_bit(special) >> 3 if special else 8
            out, at = out + plain, at + plain
            if not special:
                continue
        byte, at = at[0], at + 1
        if byte == b'"' or byte == b"\\" or byte < 32:
            out = write_unit(out, byte)
        elif byte == 0xC2 and at < end and at[0] == 0x85:
            out, at = write_unit(out, 0x85), at + 1
        elif byte == 0xE2 and at + 1 < end and at[0] == 0x80 and at[1] | 1 == 0xA9:
            out, at = write_unit(out, 0x2028 | at[1] & 1), at + 2
        else:
            out[0], out = byte, out + 1
    return out


cdef inline uint64_t special_bytes(uint64_t word) noexcept nogil:
    """Return a mask whose lowest set bit is in the first byte that may need an escape."""
    cdef uint64_t ones = 0x0101010101010101ULL
    cdef uint64_t quote = word ^ 0x22 * ones, slash = word ^ 0x5C * ones
    cdef uint64_t lead = (word | 0x20 * ones) ^ 0xE2 * ones
    return 0x80 * ones & (
        (word - 32 * ones) & ~word
        | (quote - ones) & ~quote
        | (slash - ones) & ~slash
        | (lead - ones) & ~lead
    )
