"""Cutting a text into stretches that are shaded by how surprising their tokens are."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..models.model import Model
from ..text.units import TextOrIds

STEPS = 0.5, 1, 1.5, 2, 3  # at which each shade gives way, as multiples of the mean surprisal

Shaded = list[tuple[str, int]]  # stretches of text, each with its shade: 0 is the most expected


class Shading(NamedTuple):
    bits_per_token: float
    limits: list[float]  # between the shades, in bits
    in_letters: bool  # so a space is a token, and not a gap after one
    documents: Iterator[Iterator[Shaded]]  # each a piece at a time


def shading(model: Model, texts: list[TextOrIds]) -> Shading:
    """Shades go by the texts' own mean, so that letters and words both use them all."""
    reader = model.index.reader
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
