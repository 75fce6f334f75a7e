"""Converting the cleaned corpus to batches for a build."""

from itertools import chain, islice

import numpy as np

from ...sources.record_shapes import ids_in
from ...storage.outline import UNKNOWN
from ...text import batch
from ...text.batch import BLANK_LINE, Batch, Given
from ...text.document_cutter import without_line_end
from ...text.rules import Rules
from ..block import Block
from ..index_corpus import StoredTokens
from ..tidy_block import tidied


def batch_of_symbols(block: Block, header: bytes) -> Batch:
    """Return a batch of symbols, for a block of an index that lost only whole documents."""
    tokens, documents = block.tokens, block.documents
    assert isinstance(tokens, StoredTokens)
    positions, places, zeros = tokens.layout(documents.originals)
    symbols = np.zeros(len(positions) + len(zeros), np.uint32)
    symbols[places] = tokens.window.symbols()[positions]
    spans = Given(symbols, documents.starts, documents.ends)
    breaks = tokens.line_breaks(documents.originals, zeros)
    return _labelled(block, header, spans)._replace(zeros=zeros, breaks=breaks)


def batch_of_text(block: Block, header: bytes, rules: Rules) -> Batch:
    """Return a batch of text or ids. Text is tokenized again, so tokens may differ at a cut."""
    documents, own = block.documents, block.header
    if own.get("ids"):
        each = zip(documents.starts.tolist(), documents.ends.tolist(), strict=True)
        runs = [[*ids_in(block.text[start:end], None), 0] for start, end in each]
        ends = np.cumsum(list(map(len, runs))) - 1
        return _labelled(block, header, block.given).of_ids(
            np.concatenate(runs, dtype=np.int64), ends
        )
    spans = block.given if rules.traits.is_raw else _tidied_as_read(block, rules)
    has_lines = own.get("format") == "text" and own["documents"] in ("file", "paragraph")
    if "format" not in own and isinstance(block.tokens, StoredTokens):
        has_lines = len(block.tokens.window.line_breaks()) > 0
    return _labelled(block, header, spans)._replace(counts_lines=has_lines)


def _tidied_as_read(block: Block, rules: Rules) -> Given:
    """Tidy as a reader does: each field separately, and without a text file's last line end."""
    given, form = block.given, block.header.get("format")
    if block.header.get("documents") != "file" or (block.is_loose and form != "text"):
        return tidied(given, rules)
    pieces = [block.pieces(record) for record in block.documents.owners.tolist()]
    starts, ends = np.array(list(chain.from_iterable(pieces))).T.copy()
    each = iter(tidied(Given(given.data, starts, ends), rules).texts())
    texts = [BLANK_LINE.join(filter(None, islice(each, len(own)))) for own in pieces]
    return Given.of(list(map(without_line_end, texts)) if form == "text" else texts)


def _labelled(block: Block, header: bytes, spans: Given) -> Batch:
    documents, records, form = block.documents, block.records, block.header.get("format")
    has_text = not (documents.is_lacking | documents.is_blank).all() and not block.header.get("ids")
    given = block.given._replace(lacking=np.flatnonzero(documents.is_lacking).tolist())
    firsts = block.first_documents()
    outlined = batch.Records(
        *(header, records.starts, records.ends, documents.owners, documents.lines[firsts]),
        *(
            records.shapes,
            block.metadata_of_records(),
            [documents.sources[n] for n in firsts.tolist()],
        ),
        is_continued=block.is_continued,
        text=given,
    )
    return Batch(
        *spans[:3],
        documents.lines,
        documents.sources[0],
        metadata=documents.metadata,
        sources=documents.sources if len(block.files) > 1 else (),
        given=given if has_text else None,
        records=None if form in (None, "ids") else outlined,
        header=header if form else UNKNOWN,
    )
