"""Splitting a text into stretches that are shaded by their tokens' surprisal."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..models.model import Model
from ..text.units import TextOrIds

STEPS = 0.5, 1, 1.5, 2, 3  # the thresholds between shades, as multiples of the mean surprisal

Shaded = list[tuple[str, int]]  # stretches of text, each with its shade: 0 is the most expected


class Shading(NamedTuple):
    bits_per_token: float
    limits: list[float]  # the thresholds between the shades, in bits
    in_letters: bool  # if so, a space is a token and not a gap after one
    documents: Iterator[Iterator[Shaded]]  # each document comes a piece at a time


def shading(model: Model, texts: list[TextOrIds]) -> Shading:
    """Shade texts relative to their mean surprisal, so that any unit uses all the shades."""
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
