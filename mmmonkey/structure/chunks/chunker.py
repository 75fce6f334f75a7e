"""Segmenting text into chunks, with a model that is learnt from an index."""

from array import array
from codecs import IncrementalDecoder, getincrementaldecoder
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Annotated, Any, TypedDict, Unpack

import numpy as np

from ...errors import UsageError, WrongTypeError
from ...index import Index, reader_of
from ...messages import option, worded
from ...statistics.symbol_samples import LARGEST_SERVED, first_symbols
from ...support.argument_checks import real_number
from ...support.arrays import Array
from ...support.table import Table
from ...support.threads import in_parallel, thread_count
from ...text.units import TextOrIds, bundles
from ...text.units.safe_cuts import is_long, pieces_of, tokens_in
from ...verbs.option import Default, Option, Threads, order_option, seed_option
from ...verbs.signature import checked, with_defaults
from .branching_entropy import Brancher
from .lexicon import learn_words
from .marks import Marks, mark
from .script_cuts import Scripts

METHODS = ("lexicon", "entropy")
USUAL_ORDER = 3
MARGIN = 128  # tokens of context that are read on each side of a block
BLOCK = 1 << 16
UNKNOWN = 2**32 - 1  # for a token that the corpus lacks, since a 0 here ends a document


Method = Annotated[
    str, Option("Learn a lexicon, or cut where the branching entropy is high.", choices=METHODS)
]


class ChunkOptions(TypedDict, total=False):
    order: Annotated[
        int | None,
        order_option("The order of the entropy method.", str(USUAL_ORDER), least=2, most=MARGIN),
    ]
    threshold: Annotated[
        float | None,
        Option("The entropy at which that method cuts.", "BITS", usual="chosen from the corpus"),
    ]
    sample: Annotated[
        int,
        Default(1_000_000),
        Option(
            "The number of tokens to learn a lexicon from.", "TOKENS", least=1, limit=LARGEST_SERVED
        ),
    ]
    seed: Annotated[int, Default(0), seed_option("chunks")]
    threads: Threads


class Chunker:
    """A word segmenter that learns from an index once, and can then segment any text.

    The lexicon method learns from the first `sample` tokens. `order` and `threshold` are for the
    entropy method. In each call, `texts` are documents, and default to the corpus's own.
    """

    @checked
    def __init__(
        self, index: Index, method: Method = METHODS[0], **options: Unpack[ChunkOptions]
    ) -> None:
        self._reader = reader = reader_of(index)
        options = with_defaults(ChunkOptions, options)
        order, threshold, seed = options["order"], options["threshold"], options["seed"]
        self._threads = thread_count(options["threads"])
        self._gap = reader.codec.gap
        self.threshold: float | None = None  # in bits
        self._cut: Callable[[Array], Array]
        if method == "entropy":
            threshold = None if threshold is None else real_number("threshold", threshold)
            brancher = Brancher(reader, order or USUAL_ORDER, threshold)
            self._cut, self.threshold = brancher.cut, brancher.threshold
        elif order is not None or threshold is not None:
            raise UsageError(f"An order and a threshold are for {option('method', 'entropy')}.")
        else:
            scripts = Scripts(reader.codec, symbols := first_symbols(reader, options["sample"]))
            self._cut = scripts.around(learn_words(scripts.apart(symbols), seed, self._threads).cut)

    def chunk(self, texts: Iterable[TextOrIds] | None = None) -> Iterator[list[str]]:
        """Yield the chunks of each document."""
        document: list[str] = []
        for chunks, ends in self.stream(texts):
            document += chunks
            if ends:
                yield document
                document = []

    def stream(self, texts: Iterable[TextOrIds] | None = None) -> Iterator[tuple[list[str], bool]]:
        """Yield chunks in batches, each with a flag that says whether it ends its document."""
        codec = self._reader.codec
        if texts is None:
            yield from self._stream_corpus()
            return
        for bundle in bundles(texts):
            long = bundle.pop() if is_long(bundle[-1]) else None  # a long text ends its bundle
            each = [np.asarray(codec.encode_document(text)) for text in bundle]
            for text, bounds in zip(bundle, self._bounds_of_each(each), strict=True):
                yield self._joined(codec.cut(text), bounds), True
            if long is not None:
                yield from self._stream_long(long)

    def lexicon(self, texts: Iterable[TextOrIds] | None = None) -> dict[str, int]:
        """Count each distinct chunk, and list the most frequent first."""
        counts = Counter(chunk for chunks, _ in self.stream(texts) for chunk in chunks)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))

    def score(self, segmented: Iterable[str]) -> Table[Marks]:
        """Segment gold texts with their white space removed, and score against their words."""
        codec = self._reader.codec
        if codec.rules.traits.takes_ids:
            raise UsageError("Chunks of ids cannot be scored against words.")
        if any(codec.encode(" ")):
            raise UsageError(
                "This index holds spaces; build it with"
                f" {option('unit', 'char')}{worded(', ', ' ')}{option('spaces', 'drop')}."
            )
        kinds = (str, bytes) if codec.rules.traits.is_raw else str

        def cuttings(bundle: list[Any]) -> Iterator[tuple[Array, Array, Array]]:
            if not all(isinstance(text, kinds) for text in bundle):
                raise WrongTypeError("Expected texts with white space between their words.")
            each = [
                codec.encode_many([w.replace("_", " ") if self._gap else w for w in text.split()])
                for text in bundle
            ]
            symbols = [np.asarray(tokens) for tokens, _ in each]
            words = (np.unique(bounds) for _, bounds in each)
            return zip(symbols, self._bounds_of_each(symbols), words, strict=True)

        return mark(cutting for bundle in bundles(segmented) for cutting in cuttings(bundle))

    def _bounds_of_each(self, documents: list[Array]) -> list[Array]:
        offsets = np.cumsum([1] + [len(symbols) + 1 for symbols in documents])
        text = np.zeros(offsets[-1], np.uint32)
        for offset, symbols in zip(offsets.tolist(), documents, strict=False):
            text[offset : offset + len(symbols)] = _with_unknowns(symbols)
        starts = self._starts(text)
        return [np.flatnonzero(starts[a:b]) for a, b in pairwise(offsets)]

    def _starts(self, text: Array) -> Array:
        """Return a mask that is true where a chunk starts, and at the 0 after each document."""

        def decide(start: int) -> Array:
            first = max(start - MARGIN, 0)
            near = np.append(text[first : start + BLOCK + MARGIN], np.uint32(0))
            return np.asarray(self._cut(near)[:-1][start - first :][:BLOCK] > 0)

        starts = np.concatenate(
            list(in_parallel(decide, range(0, len(text), BLOCK), self._threads))
        )
        starts[1:] |= (text[1:] == 0) | (text[:-1] == 0)
        return starts

    def _stream_corpus(self) -> Iterator[tuple[list[str], bool]]:
        """Segment the corpus in blocks, holding back each one's end until later text settles it.

        `text[:given]` has been yielded, and stays as context. A chunk starts at `given`.
        """
        decoder = getincrementaldecoder("utf-8")("backslashreplace")
        held, given = np.zeros(1, np.uint32), 1
        for block in self._reader.symbol_blocks():
            text = np.append(held, block)
            starts = self._starts(text)
            starts[given] = True
            if text[-1]:  # the document continues, so the last starts are not settled
                starts[max(len(text) - MARGIN, given + 1) :] = False
            stop = int(np.flatnonzero(starts)[-1]) if text[-1] else len(text)
            for end in [*(np.flatnonzero(text[given:stop] == 0) + given).tolist(), stop]:
                if given <= end < len(text):
                    bounds = np.flatnonzero(starts[given : end + 1])
                    ends = end < stop
                    yield self._joined(self._spelled(text[given:end], decoder, ends), bounds), ends
                    given = end + 1 if ends else end
            first = max(stop - MARGIN, 0)
            held, given = text[first:], stop - first

    def _spelled(self, symbols: Array, decoder: IncrementalDecoder, ends: bool) -> list[str]:
        """Spell tokens. As in a given text, a character of several tokens goes with the last."""
        codec = self._reader.codec
        if not (pieces := codec.bytes_of_each(symbols)):
            return codec.spell(symbols)
        return [*map(decoder.decode, pieces[:-1]), decoder.decode(pieces[-1], final=ends)]

    def _stream_long(self, text: TextOrIds) -> Iterator[tuple[list[str], bool]]:
        """Segment a long document, spelling a piece at a time and carrying unfinished chunks."""
        codec = self._reader.codec
        document = codec.rules.as_document(text)
        symbols, sizes = array("I", [0]), []
        for piece in pieces_of(codec, document):
            more = np.asarray(codec.encode(document[piece]))
            symbols.frombytes(_with_unknowns(more).tobytes())
            sizes.append((piece, len(more)))
        symbols.append(0)
        starts, given = self._starts(np.asarray(symbols))[1:], 0
        tokens: list[str] = []
        for piece, size in sizes:
            tokens += tokens_in(codec, text, piece, size)
            bounds = np.flatnonzero(starts[given : given + len(tokens) + 1])
            yield self._joined(tokens, bounds), piece.stop == len(document)
            del tokens[: bounds[-1]]
            given += int(bounds[-1])

    def _joined(self, tokens: list[str], bounds: Array) -> list[str]:
        """Join tokens into chunks, dropping any that only start a character and have no text."""
        chunks = (self._gap.join(tokens[start:end]) for start, end in pairwise(bounds.tolist()))
        return list(filter(None, chunks))


def _with_unknowns(symbols: Array) -> Array:
    return np.where(symbols, symbols, UNKNOWN).astype(np.uint32, copy=False)
