from cpython.unicode cimport PyUnicode_FindChar


cdef inline bint has_loose_apostrophe(str text) noexcept:
    """Return whether a word ends in an apostrophe, as `l'` does, which may be one token or two."""
    return _ends_a_word(text, u"'") or _ends_a_word(text, u"\u2019")


cdef inline bint _ends_a_word(str text, Py_UCS4 mark) noexcept:
    cdef Py_ssize_t length = len(text), at = PyUnicode_FindChar(text, mark, 1, length, 1)
    while at > 0:
        if not text[at - 1].isspace() and (at + 1 == length or not text[at + 1].isalnum()):
            return True
        at = PyUnicode_FindChar(text, mark, at + 1, length, 1)
    return False
