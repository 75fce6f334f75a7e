cdef inline bint has_loose_apostrophe(str text) noexcept:
    """One that no letter follows, as in `l'`. It may end a word, or be a token of its own."""
    cdef bint is_after_one = False
    cdef Py_UCS4 character
    for character in text:
        if is_after_one and not character.isalnum():
            return True
        is_after_one = character == u"'" or character == u"\u2019"
    return is_after_one
