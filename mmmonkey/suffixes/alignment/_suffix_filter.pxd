# The suffix filter of Kärkkäinen and Na (2007). Cut a text at the starts of d + 1 seeds. In a
# passage with d edits, some seed starts a run of cuts in which the first has no edit, the first two
# have one at most, and so on to the end. Nearly all of a seed's hits fail that within a few tokens.
# The test is Wu and Manber's (1992) automaton, over the next 63 tokens of the text.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from .._part cimport SuffixArray, stored_suffix, stored_token
from .._successors cimport rank_after, walk_on
from ._bit_vectors cimport BitVectors
from ._seeds cimport Piece


cdef enum:
    HORIZON = 63


cdef struct Filter:
    int64_t start  # of the seed, in the text
    int64_t length
    uint64_t goal  # the states that have matched up to the horizon
    int most  # edits
    uint64_t editable[HORIZON + 1]  # for each edit, the states from which it may be made


cdef inline void prepare_filter(
    Filter* test, const Piece* seeds, int64_t count, int64_t length
) noexcept nogil:
    """Prepare to test the hits of the first of `count` seeds, in a text of `length` tokens."""
    cdef int64_t horizon = min(length - seeds.start, <int64_t>HORIZON), offset
    test.start, test.length, test.most = seeds.start, seeds.length, 0
    test.goal = ~<uint64_t>0 << horizon
    while test.most + 1 < count:
        offset = seeds[test.most + 1].start - seeds.start
        if offset >= horizon:
            break
        test.most += 1
        test.editable[test.most] = ~<uint64_t>0 << offset


cdef inline bint passes(
    const Filter* test, BitVectors text, const SuffixArray* sa, int64_t row, uint32_t* read,
    int64_t* depth
) noexcept nogil:
    """Test a row. Store the tokens that decided it, from the seed's end on, and their `depth`."""
    cdef uint64_t states[HORIZON + 1]  # for each number of edits, a bit for each length matched
    cdef uint64_t same, before, held, alive
    cdef int edits, most = 0
    cdef int64_t place
    cdef uint32_t token
    alive = states[0] = <uint64_t>1 << test.length
    while most < test.most and states[most] & test.editable[most + 1]:
        most += 1
        states[most] = states[most - 1] << 1
        alive |= states[most]
    depth[0] = test.length
    place = rank_after(sa.compact, row, test.length) if sa.compact else stored_suffix(sa, row)
    while alive and not alive & test.goal:
        token = walk_on(sa.compact, &place) if sa.compact else stored_token(sa, place + depth[0])
        read[depth[0]] = token
        depth[0] += 1
        if not token:
            return False
        same, before = text.places_from(token, test.start), states[0]
        alive = states[0] = (before & same) << 1
        for edits in range(1, test.most + 1):
            held = states[edits] if edits <= most else 0
            before &= test.editable[edits]
            before |= (before | states[edits - 1] & test.editable[edits]) << 1
            if edits > most and not before:
                break
            states[edits], before, most = (held & same) << 1 | before, held, max(most, edits)
            alive |= states[edits]
    return alive != 0
