"""Units, which define a token. Each has a `Cutter` for the build and a `Codec` for queries."""

from collections.abc import Mapping

from ...support._pages import Checked
from ...support.arrays import bounds_of
from ...support.spool import Scratch
from ..rules import Rules
from .codec import Codec
from .cutter import Alphabet, Cutter
from .integers import ByteCodec, CharCodec, IdCodec, IntegerCutter
from .spellings import Spellings
from .text_or_ids import TextOrIds, bundles
from .words import SpelledCodec, SpelledCutter, WordCodec

__all__ = [
    "Alphabet",
    "Codec",
    "Cutter",
    "Spellings",
    "TextOrIds",
    "bounds_of",
    "bundles",
    "codec_for",
    "cutter_for",
]


def codec_for(rules: Rules, arrays: Mapping[str, Checked], symbols: int, path: str) -> Codec:
    traits = rules.traits
    kind: type[Codec]
    if rules.is_spelled:
        kind = SpelledCodec if traits.is_small else WordCodec
    elif traits.is_subword:
        from .tokenizer_codec import TokenizerCodec  # imported late, to keep other indexes fast

        kind = TokenizerCodec
    elif traits.takes_ids:
        kind = IdCodec
    else:
        kind = ByteCodec if traits.is_raw else CharCodec
    return kind(rules, arrays, symbols, path)


def cutter_for(rules: Rules, tokenizer: str | None, scratch: Scratch, memory: int) -> Cutter:
    if tokenizer is not None:
        from .tokenizer_cutter import TokenizerCutter

        return TokenizerCutter(scratch, memory, tokenizer)
    if rules.is_spelled:
        return SpelledCutter(scratch, memory, rules)
    return IntegerCutter(scratch, memory, rules.traits)
