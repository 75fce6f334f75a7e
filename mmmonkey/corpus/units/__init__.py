"""What one token is. Each unit has a cutter for the build and a codec for queries."""

from collections.abc import Mapping

from ...arrays import Array
from ..rules import Rules
from .base import Codec, Cutter, Query
from .integers import ByteCodec, CharCodec, IdCodec, IdCutter, LetterCutter
from .words import WordCodec, WordCutter

__all__ = ["Codec", "Cutter", "Query", "codec_for", "cutter_for"]


def cutter_for(rules: Rules) -> Cutter:
    match rules.unit:
        case "char" | "byte":
            return LetterCutter(utf8=rules.unit == "char")
        case "word" | "whitespace":
            return WordCutter(rules.unit)
    return IdCutter()


def codec_for(rules: Rules, arrays: Mapping[str, Array], symbols: int) -> Codec:
    codecs: dict[str, type[Codec]] = {
        "char": CharCodec,
        "byte": ByteCodec,
        "word": WordCodec,
        "whitespace": WordCodec,
        "id": IdCodec,
    }
    return codecs[rules.unit](rules, arrays, symbols)
