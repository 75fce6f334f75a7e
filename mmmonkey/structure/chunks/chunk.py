"""Word segmentation, as one call and as a verb."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Unpack

from ...errors import ArgumentsError
from ...index import Index
from ...messages import worded
from ...text.units import TextOrIds
from ...verbs.answer import Answer
from ...verbs.option import Kind, Option
from ...verbs.signature import checked
from ...verbs.verb import verb
from .chunker import METHODS, Chunker, ChunkOptions, Method
from .marks import Marks


@checked
def chunk(
    index: Index,
    texts: Annotated[
        Iterable[TextOrIds] | None,
        Option("The text to segment.", "FILE", Kind.TEXTS, usual="the corpus", argument=True),
    ] = None,
    *,
    method: Method = METHODS[0],
    **options: Unpack[ChunkOptions],
) -> Iterator[list[str]]:
    """Return the chunks of each of the `texts`, or of the corpus's documents. See `Chunker`."""
    return Chunker(index, method, **options).chunk(texts)


@verb("letters.mmk --lexicon", extends=chunk)
def answer(
    texts: Iterable[TextOrIds] | None = None,
    lexicon: Annotated[bool, Option("List the chunks with their counts instead.")] = False,
    gold: Annotated[
        Any,
        Option(
            "Score the chunks against the words of this file.", "FILE", Kind.TEXTS, only="command"
        ),
    ] = None,
    **options: Any,
) -> Answer:
    """Find the words in a text, without being told about spaces.

    Each document is printed on a line, with one space between its chunks.
    """
    if gold is not None:
        if texts is not None or lexicon:
            raise ArgumentsError(
                worded("", "--gold chunks its own text, so it goes with no FILE or --lexicon.")
            )
        gold.keep_spaces()
        texts = gold
    documents: Any = None if texts is None else iter(texts)  # a bad file fails before training
    chunker = Chunker(**options)
    result = chunker, documents
    if gold is not None:
        return Answer.of(Marks._fields, chunker.score(documents), result=result)
    if lexicon:
        counts = ((count, text) for text, count in chunker.lexicon(documents).items())
        return Answer.of(["count", "text"], counts, result=result)
    rows = ({"document": n, "chunks": each} for n, each in enumerate(chunker.chunk(documents)))
    return Answer(["document", "chunks"], rows, result=result)
