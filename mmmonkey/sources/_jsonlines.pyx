"""Taking one string out of each line of JSON. It gives up at whatever is unusual or wrong."""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memchr, memcmp, memcpy

import numpy as np

from ..text._utf8 cimport write_character

cdef enum:
    DEEPEST = 32
    MOST_KEYS = 48  # of an object, that are searched for a repeated one
    MOST_DIGITS = 18


cdef struct Line:
    const uint8_t* at
    const uint8_t* end  # a line feed or a NUL stands here, and no rule goes past either
    const uint8_t* field
    int64_t field_length
    uint8_t* text
    uint8_t* rest
    int64_t position, members  # the other keys of the record: those before the text, and all
    bint has_text
    bint is_plain  # the rest is valid, and `json` would write it just so


cdef struct Found:
    int64_t text, rest  # where those end
    int64_t number, start, end, position
    int64_t members  # or -1 if they are plain


def split_records(bytes lines not None, bytes field not None):
    """None; or the texts end to end, their bounds, and four rows about the records.

    Those have each one's line from 0, where that starts and ends, and the position of its text
    among its fields. Then come the other fields of each record, without blanks; and the records
    where those are not plain, and so are still to be checked, each with their number.
    """
    cdef Py_ssize_t most = len(lines) // 6 + 1, count = 0, number = 0, start
    texts, rests = np.empty(len(lines) + 1, np.uint8), np.empty(len(lines) + 1, np.uint8)
    cells = np.empty((most + 1, 7), np.int64)
    cdef uint8_t[::1] text = texts, rest = rests
    cdef int64_t[:, ::1] table = cells
    cdef Found* found = <Found*>&table[0, 0]
    cdef const uint8_t* data = lines
    cdef const uint8_t* end = data + len(lines)
    cdef Line line = Line(data, end, field, len(field), &text[0], &rest[0], 0, 0, False, False)
    found.text = found.rest = 0
    with nogil:
        while line.at < end:
            line.end = <const uint8_t*>memchr(line.at, b"\n", end - line.at)
            line.end = line.end if line.end else end
            start = line.at - data
            skip_blanks(&line)
            if line.at < line.end:
                if not take_record(&line):
                    break
                count += 1
                found[count] = Found(
                    line.text - &text[0], line.rest - &rest[0], number, start, line.end - data,
                    line.position, -1 if line.is_plain else line.members,
                )
            line.at, number = line.end + 1, number + 1
        else:
            line.at = NULL
    if line.at:
        return None
    columns = cells[:count + 1].T.copy()
    return (
        (&text[0])[:found[count].text],
        columns[0],
        columns[2:6, 1:],
        [(&rest[0])[found[number].rest:found[number + 1].rest] for number in range(count)],
        [(n, found[n + 1].members) for n in np.flatnonzero(columns[6, 1:] >= 0).tolist()],
    )


cdef bint take_record(Line* line) noexcept nogil:
    cdef uint8_t* start = line.rest
    line.has_text, line.is_plain = False, True
    if not (copy_object(line, 0) and line.has_text and line.at == line.end):
        return False
    if line.rest == start + 2:
        line.rest = start
    return True


cdef inline void skip_blanks(Line* line) noexcept nogil:
    while line.at[0] in b" \t\r":
        line.at += 1


cdef inline bint copy_sign(Line* line, uint8_t sign) noexcept nogil:
    if line.at[0] != sign:
        return False
    line.rest[0] = sign
    line.rest += 1
    line.at += 1
    skip_blanks(line)
    return True


cdef inline void copy_up_to(Line* line, const uint8_t* stop) noexcept nogil:
    memcpy(line.rest, line.at, stop - line.at)
    line.rest += stop - line.at
    line.at = stop
    skip_blanks(line)


cdef bint copy_object(Line* line, int depth) noexcept nogil:
    cdef const uint8_t* keys[MOST_KEYS]
    cdef int64_t lengths[MOST_KEYS]
    cdef int64_t i, length, count = 0
    cdef uint8_t* key
    cdef bint is_field
    if not copy_sign(line, b"{"):
        return False
    if copy_sign(line, b"}"):
        return True
    while True:
        key = line.rest
        if not (copy_string(line) and copy_sign(line, b":")):
            return False
        length = line.rest - key
        is_field = depth == 0 and length == line.field_length + 3
        if is_field and memcmp(key + 1, line.field, line.field_length) == 0:
            if line.has_text or not take_text(line):
                return False
            line.has_text, line.rest, line.position = True, key, count
            if count:  # the comma before it goes; or else the one after it
                line.rest -= 1
            elif copy_sign(line, b","):
                line.rest -= 1
                continue
        else:
            if count < MOST_KEYS:
                for i in range(count):
                    if lengths[i] == length and memcmp(keys[i], key, length) == 0:
                        line.is_plain = False
                keys[count], lengths[count] = key, length
            else:
                line.is_plain = False
            count += 1
            if not copy_value(line, depth + 1):
                return False
        if not copy_sign(line, b","):
            line.members = count
            return copy_sign(line, b"}")


cdef bint copy_value(Line* line, int depth) noexcept nogil:
    if depth > DEEPEST:
        return False
    if line.at[0] == b'"':
        return copy_string(line)
    if line.at[0] == b"{":
        return copy_object(line, depth)
    if not copy_sign(line, b"["):
        return copy_word(line)
    if copy_sign(line, b"]"):
        return True
    while copy_value(line, depth + 1):
        if not copy_sign(line, b","):
            return copy_sign(line, b"]")
    return False


cdef bint copy_string(Line* line) noexcept nogil:
    cdef const uint8_t* at = line.at + 1
    if line.at[0] != b'"':
        return False
    while at < line.end and at[0] != b'"':
        if at[0] == b"\\" or not b" " <= at[0] <= b"~":
            line.is_plain = False
        at += 2 if at[0] == b"\\" else 1
    if at >= line.end:
        return False
    copy_up_to(line, at + 1)
    return True


cdef bint copy_word(Line* line) noexcept nogil:
    """A number, or a name such as null."""
    cdef const uint8_t* word = line.at
    cdef int64_t size = 0, digits = 0
    while b"a" <= word[size] | 0x20 <= b"z" or b"0" <= word[size] <= b"9" or word[size] in b"+-.":
        digits += b"0" <= word[size] <= b"9"
        size += 1
    if digits == size <= MOST_DIGITS:
        line.is_plain &= size == 1 or word[0] != b"0"
    elif size == 4:
        line.is_plain &= memcmp(word, b"null", 4) == 0 or memcmp(word, b"true", 4) == 0
    else:
        line.is_plain &= size == 5 and memcmp(word, b"false", 5) == 0
    copy_up_to(line, word + size)
    return size > 0


cdef bint take_text(Line* line) noexcept nogil:
    cdef const uint8_t* at = line.at + 1
    cdef uint8_t* text = line.text
    cdef const char* escapes = b'"\\/bfnrt'
    cdef const char* escape
    cdef int64_t value, low
    if line.at[0] != b'"':
        return False
    while at[0] != b'"':
        if at[0] < b" ":
            return False
        if at[0] != b"\\":
            text[0] = at[0]
            text, at = text + 1, at + 1
        elif at[1] != b"u":
            escape = <const char*>memchr(escapes, at[1], 8)
            if not escape:
                return False
            text[0] = (<const char*>b'"\\/\b\f\n\r\t')[escape - escapes]
            text, at = text + 1, at + 2
        else:
            value = escaped_unit(at)
            if 0xD800 <= value < 0xDC00:
                at += 6
                low = escaped_unit(at) - 0xDC00
                value = 0x10000 + ((value - 0xD800) << 10) + low if 0 <= low < 0x400 else -1
            if value < 0:
                return False
            text, at = text + write_character(text, <uint32_t>value), at + 6
    line.at, line.text = at + 1, text
    skip_blanks(line)
    return True


cdef int64_t escaped_unit(const uint8_t* at) noexcept nogil:
    """The number after a backslash and a u, or -1."""
    cdef int64_t i, value = 0
    if at[0] != b"\\" or at[1] != b"u":
        return -1
    for i in range(2, 6):
        if b"0" <= at[i] <= b"9":
            value = 16 * value + (at[i] & 0xF)
        elif b"a" <= at[i] | 0x20 <= b"f":
            value = 16 * value + (at[i] & 0xF) + 9
        else:
            return -1
    return value
