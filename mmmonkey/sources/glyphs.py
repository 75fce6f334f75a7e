"""Reading lists of glyphs, which are symbols that are written with several letters."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError, UsageError, WrongTypeError
from ..support.argument_checks import PathLike, as_path
from ..text.rules import Rules
from .source_file import read_small_text

MOST_CHARACTERS = 1 << 20


def glyphs_of(given: PathLike | Iterable[str], rules: Rules) -> tuple[str, ...]:
    """Read glyphs from a list, or from a file with white space between them and `#` comments."""
    if isinstance(given, (str, os.PathLike)):
        lines = read_small_text(Path(as_path(given)), MOST_CHARACTERS).split("\n")
        glyphs = [word for line in lines if not line.startswith("#") for word in line.split()]
        for glyph in glyphs:
            if len(glyph) > 1 and ("," in glyph or ";" in glyph):
                raise InputError(
                    f"{given} has the glyph {glyph!r}; put only spaces or line ends between glyphs."
                )
        if not glyphs:
            raise InputError(f"{given} lists no glyphs.")
    else:
        glyphs = list(given) if isinstance(given, Iterable) else [given]
        if not all(isinstance(glyph, str) for glyph in glyphs):
            raise WrongTypeError("The glyphs must be a file's path, or a list of strings.")
    for glyph in glyphs:
        if glyph.split() != [glyph] or glyph != glyph.encode(errors="replace").decode():
            raise UsageError(f"{glyph!r} cannot be a glyph.")
    if sum(map(len, glyphs)) > MOST_CHARACTERS:
        raise UsageError(f"The glyphs may have {MOST_CHARACTERS:,} characters in all.")
    # Tidying deletes an invisible glyph, here as in the corpus.
    return tuple(sorted(set(map(rules.apply, glyphs)) - {""}))
