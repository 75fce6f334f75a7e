from libc.stdint cimport int64_t, uint64_t

from ..suffixes._context_tree cimport Node, Nodes, Tree
from ._context_trie cimport Entries, Entry, Tally
from ._predictor cimport Predictor


cdef enum:
    UNKNOWN = -1  # the symbol for an out-of-vocabulary token


cdef inline double above_zero(double probability) noexcept nogil:
    """Prevent underflow to 0, which the product of a thousand backoff weights could reach."""
    return max(probability, 1e-300)


cdef struct Level:  # an n-gram, which may then serve as a context
    Node* node
    const Entry* entry  # NULL unless the node is heavy or a root
    int64_t count  # the count that the model assigns to the n-gram
    double scale  # converts its children's counts to probabilities
    double weight  # the backoff weight, given to the next shorter context


cdef struct Chain:  # the known contexts at one position of a text, shortest first
    Level* levels
    int64_t depth


cdef class Smoothing:
    cdef Tree tree
    cdef int64_t order
    cdef bint interpolates
    cdef Entries entries
    cdef object arrays  # that hold the entries
    cdef const double[:, ::1] discounts
    cdef double uniform

    cdef int confirm_files(self) except -1
    cdef int64_t count_of(self, const Node* node) noexcept nogil
    cdef double share(self, const Level* context, int64_t place, int64_t count) noexcept nogil
    cdef double mix(
        self, double below, const Level* context, int64_t place, const Level* gram
    ) noexcept nogil
    cdef void start(self, Level* level, const Level* root) noexcept nogil
    cdef void describe(
        self, Level* level, const Level* shorter, int64_t place, Node* spare
    ) noexcept nogil
    cdef void weigh(
        self, Level* level, const Level* shorter, int64_t place, const Tally* tally
    ) noexcept nogil


cdef class Smoothed(Predictor):
    cdef Smoothing model
    cdef Nodes nodes
    cdef object buffer
    cdef Chain* chains
    cdef Chain* chain
    cdef Node* spare

    cdef double step(self, const Chain* before, int64_t symbol, Chain* after) noexcept nogil
    cdef Chain* other(self) noexcept nogil
    cdef int64_t draw_child(self, int64_t place, uint64_t* state) noexcept nogil
    cdef double share_of_spare(self, int64_t place) noexcept nogil
