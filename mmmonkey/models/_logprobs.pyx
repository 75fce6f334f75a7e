"""Next-token distributions as rows of natural log-probabilities, indexed by token id."""

cimport cython
from libc.math cimport exp, log
from libc.stdint cimport int64_t, uint32_t
from libc.time cimport time_t

from ..suffixes._context_tree cimport END
from ..support._interrupts cimport heed_interrupt
from ..support._pages cimport confirm
from ..text._integer_symbols cimport Numbering
from ._predictor cimport Predictor
from ._next_tables cimport Table, Tables


cdef struct Cell:  # a table's `notes` hold one for each of its tokens
    uint32_t id
    float log


@cython.final
cdef class Logprobs:
    """Fills rows, for one thread. Ids are below 2^32, and `known` of them occur in the corpus."""

    cdef Predictor model
    cdef Tables tables
    cdef Numbering numbering
    cdef int64_t known

    def __cinit__(self, Predictor model not None, Numbering numbering not None, int64_t known):
        self.model, self.tables, self.numbering, self.known = model, Tables(model), numbering, known

    def fill(
        self,
        float[:, ::1] table not None,
        const int64_t[::1] rows not None,
        const uint32_t[::1] symbols not None,
        const int64_t[::1] bounds not None,
        bint at_start,
        int64_t end,
        bint has_end,
    ):
        """Fill the given rows of the table, each with the distribution after its context.

        `end` is the end-of-document id or -1, and `has_end` says whether the corpus has that token.
        """
        cdef int64_t i, row, lacking = table.shape[1] - self.known - (end >= 0 and not has_end)
        cdef time_t heard = 0
        with nogil:
            for i in range(rows.shape[0]):
                row = rows[i]
                self.model.read_all(
                    &symbols[0] + bounds[row], bounds[row + 1] - bounds[row], at_start
                )
                self.fill_row(&table[row, 0], table.shape[1], lacking, end, has_end)
                heed_interrupt(&heard)
        self.model.confirm_files()
        confirm(&self.numbering.watch)

    cdef int fill_row(
        self, float* row, int64_t size, int64_t lacking, int64_t end, bint has_end
    ) except -1 nogil:
        """Fill a row. Unseen ids share the unknown's probability. Events with no id get none."""
        cdef double ending = self.model.ending(), unknown = self.model.unknown()
        cdef double total = 1 - (ending if end < 0 else 0) - (unknown if lacking <= 0 else 0)
        cdef float rest = log(unknown / max(lacking, 1) / total if total > 0 else 1.0 / size), shift
        cdef const Cell* cells
        cdef Table* table
        cdef int64_t place, i
        for i in range(size):
            row[i] = rest
        if total <= 0:  # an unsmoothed model, where only the end can follow
            return 0
        self.tables.look()
        for place in range(self.tables.depth):
            table = self.tables.stack[place].table
            cells, shift = self.cells_of(table), log(self.tables.stack[place].scale / total)
            for i in range(table.symbols[0] == END, table.size):
                if cells[i].id < size:  # the caller has checked this, but a file may be damaged
                    row[cells[i].id] = cells[i].log + shift
        if end >= 0:
            row[end] = log(ending / total + (exp(row[end]) if has_end else 0))
        return 0

    cdef const Cell* cells_of(self, Table* table) except NULL nogil:
        cdef Cell* cells = <Cell*>table.notes
        cdef int64_t i
        if not cells:
            cells = <Cell*>self.tables.new_notes(table, table.size * sizeof(Cell))
            for i in range(table.size):
                cells[i] = Cell(self.numbering.value(table.symbols[i]), log(table.probabilities[i]))
        return cells
