"""What one token is. Each unit has a cutter for the build and a codec for queries."""

from ...spool import Scratch
from ..rules import Rules
from .base import Alphabet, Codec, Cutter, Query, bundles
from .integers import ByteCodec, CharCodec, IdCodec, IntegerCutter
from .tokenizer import TokenizerCodec, TokenizerCutter
from .words import WordCodec, WordCutter

__all__ = ["CODECS", "Alphabet", "Codec", "Cutter", "Query", "bundles", "cutter_for"]

CODECS: dict[str, type[Codec]] = {
    "char": CharCodec,
    "word": WordCodec,
    "whitespace": WordCodec,
    "byte": ByteCodec,
    "id": IdCodec,
    "tokenizer": TokenizerCodec,
}


def cutter_for(rules: Rules, tokenizer: str | None, scratch: Scratch, room: int) -> Cutter:
    if tokenizer is not None:
        return TokenizerCutter(scratch, room, tokenizer)
    if rules.unit in ("word", "whitespace"):
        return WordCutter(scratch, room, rules.unit)
    return IntegerCutter(scratch, room, rules.unit)
