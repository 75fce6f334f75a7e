"""The tokens that keep a query company."""

import re
from typing import NamedTuple

import numpy as np

from ..index import Index, reader_of
from ..index.queries.hit_stream import HitStream
from ..index.queries.searcher import search_for
from ..index.readers.context_tree import plain_tree
from ..index.scans.ngram_counts import window_counts
from ..statistics import association
from ..support.argument_checks import one_of, whole_number
from ..support.arrays import Array
from ..support.table import Table
from ..support.threads import slices
from ..text.units import TextOrIds

MEASURES = ("log-likelihood", "logdice", "mutual-information", "t-score")
SPELLINGS = {name.replace("-", ""): name for name in MEASURES}
SPELLINGS |= {"ll": "log-likelihood", "mi": "mutual-information", "t": "t-score"}
OF_A_TABLE = {
    "log-likelihood": association.log_likelihood,
    "mutual-information": association.mutual_information,
    "t-score": association.t_score,
}
WIDEST = 1000  # tokens
CELLS = 1 << 20  # tokens at once


class Collocate(NamedTuple):
    token: str | int
    count: int  # type: ignore[assignment]  # in the windows of all the hits
    frequency: int  # in the corpus
    score: float


def collocates(
    index: Index,
    query: TextOrIds,
    window: int = 5,
    *,
    measure: str = "log-likelihood",
    min_count: int = 1,
    top: int | None = 20,
    pattern: bool = False,
    ignore_case: bool = False,
) -> Table[Collocate]:
    """Those within `window` tokens on either side of the hits, the highest score first."""
    reader, window = reader_of(index), whole_number("window", window, 1, WIDEST)
    least = whole_number("least count", min_count, 1)
    top = None if top is None else whole_number("top", top, 0)
    measure = SPELLINGS.get(re.sub("[-_ ]", "", str(measure).lower()), measure)
    one_of("measure", measure, MEASURES)
    found = search_for(reader, query, pattern, ignore_case)
    counts = _neighbours(found, window)
    symbols = np.flatnonzero(counts >= least).astype(np.uint32)
    near, often = counts[symbols], window_counts(reader, symbols[:, None], 1)[:, 0].clip(1)
    if measure == "logdice":
        scores = association.log_dice(near, found.total, often)
    else:
        # The table is of pairs: each token, with each of the places around it.
        score = OF_A_TABLE[measure]
        scores = score(near, int(counts.sum()), 2 * window * often, 2 * window * reader.tokens)
    best = np.argsort(-scores, kind="stable")[:top]
    tokens = reader.codec.tokens(symbols[best], query if not isinstance(query, str) else None)
    listed = tokens if isinstance(tokens, list) else tokens.tolist()
    columns = near[best].tolist(), often[best].tolist(), scores[best].tolist()
    return Table(map(Collocate, listed, *columns))


def _neighbours(found: HitStream, window: int) -> Array:
    counts = np.zeros(plain_tree(found.reader).symbols + 1, np.int64)
    windows = found.reader.windows
    for block in found.spots():
        for some in slices(len(block.positions), CELLS // window):
            starts, lengths = block.some(some)
            for edges, step in (starts, -1), (starts + lengths, 1):
                np.add.at(counts, windows.beside(edges, window, step).ravel(), 1)
    counts[0] = 0
    return counts
