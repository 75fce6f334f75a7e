"""A fast path that extracts one string from each line of JSON. It gives up on anything unusual."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy

import numpy as np

from ..text._characters import count_line_feeds

from ..support._machine cimport load64, lowest_bit
from ..text._utf8 cimport read_character, write_character
from ._json_strings cimport write_unit

cdef enum:
    DEEPEST = 32
    MOST_KEYS = 48  # how many keys of an object are checked for duplicates
    MOST_DIGITS = 18
    WINDOW = 64  # bytes

cdef uint8_t UNESCAPED[256]
cdef uint8_t escape, meaning
for escape, meaning in zip(b'"\\/bfnrt', b'"\\/\b\f\n\r\t'):
    UNESCAPED[escape] = meaning


cdef struct Line:
    const uint8_t* at
    const uint8_t* end  # a line feed or a NUL is here, and no parsing step goes past either
    const uint8_t* field
    int64_t field_length
    uint8_t* text
    uint8_t* rest
    const uint8_t** fractions  # where to note the next float, whose form only Python can check
    const uint8_t* opening  # the start of the string that holds the text
    const uint8_t* closing
    int64_t position  # the number of keys before the text
    bint has_text
    bint is_plain  # the other fields are valid, and just as `json` would write them


cdef struct FoundString:
    int64_t text, rest  # where the record ends in the two output buffers
    int64_t number, position, start, end, opening, closing
    int64_t is_plain


def split_records(bytes lines not None, bytes field not None):
    """Split each line into its text and its other fields. Return None if any line is unusual.

    The result has five parts: the texts, each followed by a line feed; their bounds; six rows; each
    record's other fields, as `json` would write them; and the records for which that is not
    certain. The rows hold each record's line from 0, its text's position among its fields, and the
    start and end of the line and of the text's string.

    `lines` must be UTF-8, and `field` must be escaped as `json` would write it.
    """
    cdef Py_ssize_t most = count_line_feeds(lines) + 1, count = 0, number = 0, start
    texts, rests = np.empty(len(lines) + 1, np.uint8), np.empty(6 * len(lines) + 1, np.uint8)
    cells = np.empty((most + 1, 9), np.int64)
    cdef int64_t[::1] room = np.empty(len(lines) // 4 + 1, np.int64)
    cdef const uint8_t** fractions = <const uint8_t**>&room[0]
    cdef uint8_t[::1] text = texts, rest = rests
    cdef int64_t[:, ::1] table = cells
    cdef FoundString* found = <FoundString*>&table[0, 0]
    cdef const uint8_t* data = lines
    cdef const uint8_t* end = data + len(lines)
    cdef Line line = Line(
        data, end, field, len(field), &text[0], &rest[0], fractions, data, data, 0, False, False
    )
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
                found[count] = FoundString(
                    line.text - &text[0], line.rest - &rest[0], number, line.position, start,
                    line.end - data, line.opening - data, line.closing - data, line.is_plain,
                )
            line.at, number = line.end + 1, number + 1
        else:
            line.at = NULL
    if line.at:
        return None
    number = 1
    while fractions < line.fractions:
        while fractions[0] > data + found[number].end:
            number += 1
        found[number].is_plain &= is_shortest(fractions[0])
        fractions += 1
    columns = cells[:count + 1].T.copy()
    return (
        texts[:found[count].text],
        columns[0],
        columns[2:8, 1:],
        [(&rest[0])[found[number].rest:found[number + 1].rest] for number in range(count)],
        np.flatnonzero(columns[8, 1:] == 0).tolist(),
    )


cdef bint is_shortest(const uint8_t* fraction) except -1:
    """Return whether Python would write this float in exactly the same way."""
    cdef bytes written = fraction[:word_length(fraction)]
    try:
        return repr(float(written)).encode() == written
    except ValueError:
        return False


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
            if count:  # drop the comma before the text, or else the one after it
                line.rest -= 1
            elif copy_sign(line, b","):
                line.rest -= 1
                continue
        else:
            if count < MOST_KEYS:
                for i in range(count):
                    if lengths[i] == length and memcmp(keys[i], key, length) == 0:
                        return False
                keys[count], lengths[count] = key, length
            elif depth or line.has_text:
                line.is_plain = False
            else:  # an unnoticed duplicate key would shift the text's position
                return False
            count += 1
            if not copy_value(line, depth + 1):
                return False
        if not copy_sign(line, b","):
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
    cdef uint8_t* out = line.rest + 1
    cdef int64_t value, size
    if line.at[0] != b'"':
        return False
    while at[0] != b'"':
        if at[0] < b" ":
            return False
        size = 0
        if at[0] != b"\\":
            value = read_character(at, &size, line.end - at)
        elif at[1] == b"u":
            value, size = escaped_unit(at), 6
        else:
            value, size = UNESCAPED[at[1]] or -1, 2
        if value < 0:
            return False
        if value > 0xFFFF:
            out, value = write_unit(out, 0xD7C0 + (value >> 10)), 0xDC00 | value & 0x3FF
        out, at = write_unit(out, value), at + size
    line.rest[0], line.rest, line.at = b'"', out, at
    return copy_sign(line, b'"')


cdef bint copy_word(Line* line) noexcept nogil:
    """Copy a number, or a literal such as null."""
    cdef const uint8_t* word = line.at
    cdef int64_t i, size = word_length(word), sign = word[0] == b"-", digits = 0
    for i in range(size):
        digits += b"0" <= word[i] <= b"9"
    if 0 < digits == size - sign <= MOST_DIGITS:
        line.is_plain &= size == 1 or word[sign] != b"0"
    elif digits and size > 2:
        line.fractions[0], line.fractions = word, line.fractions + 1
    elif size == 4:
        line.is_plain &= memcmp(word, b"null", 4) == 0 or memcmp(word, b"true", 4) == 0
    else:
        line.is_plain &= size == 5 and memcmp(word, b"false", 5) == 0
    memcpy(line.rest, word, size)
    line.rest, line.at = line.rest + size, word + size
    skip_blanks(line)
    return size > 0


cdef inline int64_t word_length(const uint8_t* word) noexcept nogil:
    cdef int64_t size = 0
    while b"a" <= word[size] | 0x20 <= b"z" or b"0" <= word[size] <= b"9" or word[size] in b"+-.":
        size += 1
    return size


cdef bint take_text(Line* line) noexcept nogil:
    cdef const uint8_t* at = line.at + 1
    cdef uint8_t* text = line.text
    cdef int64_t value, low
    if line.at[0] != b'"':
        return False
    while True:
        copy_simple_text(&at, line.end, &text)
        if at[0] == b'"':
            break
        if at[0] < b" ":
            return False
        if at[0] != b"\\":
            text[0] = at[0]
            text, at = text + 1, at + 1
        elif at[1] != b"u":
            text[0] = UNESCAPED[at[1]]
            if not text[0]:
                return False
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
    line.opening, line.closing = line.at, at + 1
    text[0], line.at, line.text = b"\n", at + 1, text + 1
    skip_blanks(line)
    return True


cdef inline void copy_simple_text(
    const uint8_t** source, const uint8_t* end, uint8_t** target
) noexcept nogil:
    """Copy and unescape text, up to the end of the string or a long escape.

    Source code has an escape every few bytes, so all the escapes in a window are found at once,
    which avoids branch mispredictions.
    """
    cdef const uint8_t* at = source[0]
    cdef const uint8_t* window
    cdef const uint8_t* special
    cdef uint8_t* text = target[0]
    cdef uint64_t specials = 0
    while not specials and at + 2 * WINDOW <= end and (at[0] != b"\\" or at[1] != b"u"):
        window, specials = at, escapable_among(at)
        while specials:
            special = window + lowest_bit(specials)
            memcpy(text, at, WINDOW)
            text, at = text + (special - at), special
            if at[0] != b"\\" or not UNESCAPED[at[1]]:
                break
            text[0], text, at = UNESCAPED[at[1]], text + 1, at + 2
            specials &= ~(<uint64_t>3 << (special - window))
        else:
            memcpy(text, at, WINDOW)
            text, at = text + max(window + WINDOW - at, 0), max(window + WINDOW, at)
    source[0], target[0] = at, text


cdef inline uint64_t escapable_among(const uint8_t* window) noexcept nogil:
    cdef uint8_t flags[WINDOW]
    cdef uint64_t bits = 0
    cdef int i
    for i in range(WINDOW):  # compilers vectorize this loop
        flags[i] = (window[i] < b" ") | (window[i] == b'"') | (window[i] == b"\\")
    for i in range(0, WINDOW, 8):
        bits |= load64(flags + i) * 0x0102040810204080ULL >> 56 << i
    return bits


cdef int64_t escaped_unit(const uint8_t* at) noexcept nogil:
    """Return the code unit that follows a backslash and a u, or -1 if it is malformed."""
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
