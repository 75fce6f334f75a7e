"""Words as people see them, whatever an index's tokens are."""

import regex

from ..text.units.character_classes import UNSPACED

WORD = regex.compile(rf"(?={UNSPACED})\X|[\w--{UNSPACED}]+", regex.V1)
