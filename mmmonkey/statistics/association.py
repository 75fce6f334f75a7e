"""Association measures: how far a count departs from chance in a 2 x 2 contingency table.

Each measure takes the count of the first cell, the totals of its row and its column, and the grand
total. The names and the notation are those of Evert's "Corpora and collocations" (2008).
"""

import numpy as np

from ..support.arrays import Array

Figures = Array | int


def log_likelihood(count: Array, row: Figures, column: Figures, total: Figures) -> Array:
    """Return Dunning's G², negated where the count is below its expected value."""
    count, row, column, total = (np.asarray(each, float) for each in (count, row, column, total))
    cells = [
        (count, row * column),
        (row - count, row * (total - column)),
        (column - count, (total - row) * column),
        (total - row - column + count, (total - row) * (total - column)),
    ]
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = [np.where((n > 0) & (e > 0), n * np.log(n * total / e), 0) for n, e in cells]
    return np.asarray(np.copysign(2 * np.sum(terms, axis=0), count * total - row * column))


def mutual_information(count: Array, row: Figures, column: Figures, total: Figures) -> Array:
    """Return Church and Hanks's pointwise mutual information, in bits."""
    return np.asarray(np.log2(count / _expected(row, column, total)))


def t_score(count: Array, row: Figures, column: Figures, total: Figures) -> Array:
    return np.asarray((count - _expected(row, column, total)) / np.sqrt(count))


def log_dice(count: Array, first: Figures, second: Figures) -> Array:
    """Return Rychlý's logDice, from the joint count and the frequencies of the two items."""
    return np.asarray(14 + np.log2(2 * count / np.add(first, second)))


def _expected(row: Figures, column: Figures, total: Figures) -> Array:
    return np.asarray(np.multiply(row, np.divide(column, total)))
