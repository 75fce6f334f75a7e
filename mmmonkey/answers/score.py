"""The rows of `score`, and its text in shades."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import pairwise, tee
from typing import NamedTuple

from ..models.model import Model, Score
from ..support.argument_checks import one_of
from ..text.units import TextOrIds
from ..text.units.safe_cuts import tokens_in
from .rows import Fields, Rows, as_text, rows_of

PER = ("file", "document", "token")
DOCUMENT_FIELDS = [name for name in Score._fields if name != "corpus_entropy"]
TOKEN_COLUMNS = ["document", "token", "probability", "surprisal", "context", "unknown"]
STEPS = 0.5, 1, 1.5, 2, 3  # at which each shade gives way, as multiples of the mean surprisal

Items = Iterable[tuple[int, TextOrIds]]  # each after its line
Shaded = list[tuple[str, int]]  # stretches of text, each with its shade: 0 is the most expected


class Shading(NamedTuple):
    bits_per_token: float
    limits: list[float]  # between the shades, in bits
    in_letters: bool  # so a space is a token, and not a gap after one
    documents: Iterator[Iterator[Shaded]]  # each a piece at a time


def score_rows(model: Model, items: Items, per: str = "file") -> Rows:
    """The end of a document is the token None."""
    one_of("per option", per, PER)
    if per == "file":
        return rows_of(Score._fields, [model.score(text for _, text in items)])
    if per == "document":
        return Rows(["document", "line", *DOCUMENT_FIELDS, "text"], _documents(model, items))
    return Rows(TOKEN_COLUMNS, _tokens(model, items))


def _documents(model: Model, items: Items) -> Iterator[Fields]:
    items, again = tee(items)
    scores = model.score_each(text for _, text in again)
    for number, (score, (line, item)) in enumerate(zip(scores, items, strict=True)):
        text = item.decode(errors="backslashreplace") if isinstance(item, bytes) else as_text(item)
        figures = {name: getattr(score, name) for name in DOCUMENT_FIELDS}
        yield {"document": number, "line": line, **figures, "text": text}


def _tokens(model: Model, items: Items) -> Iterator[Fields]:
    codec = model.index.reader.codec
    for number, (_, text) in enumerate(items):
        length = len(codec.rules.as_document(text))
        for piece, (_, *columns) in model.score_pieces(text):
            ends = [None] if piece.stop == length else []
            tokens = tokens_in(codec, text, piece, len(columns[0]) - len(ends))
            for row in zip([*tokens, *ends], *(c.tolist() for c in columns), strict=True):
                yield dict(zip(TOKEN_COLUMNS, (number, *row), strict=True))


def shading(model: Model, items: Items) -> Shading:
    """Shades go by the items' own mean, so that letters and words both use them all."""
    texts, reader = [text for _, text in items], model.index.reader
    mean, codec = model.score(texts).bits_per_token, reader.codec
    limits = [step * min(mean, 16) for step in STEPS]

    def pieces(item: TextOrIds) -> Iterator[Shaded]:
        gap = ""
        for piece, scores in model.score_pieces(item):
            text, starts = codec.layout(item[piece])
            shaded = [(gap + text[: starts.min(initial=len(text))], 0)]
            bounds = pairwise([*starts.tolist(), len(text)])
            for (start, end), bits in zip(bounds, scores.surprisal.tolist(), strict=False):
                shaded.append((text[start:end], bisect(limits, bits)))
            yield shaded
            gap = "" if isinstance(item, (str, bytes)) else " "

    return Shading(
        mean,
        limits,
        reader.rules.traits.is_small,
        map(pieces, map(codec.rules.as_document, texts)),
    )
