"""The syntax of patterns, such as `the *{0,2} cat|dog un*able`."""

import re
from typing import NamedTuple, TypeAlias

from ..errors import UsageError
from .traits import Traits

MOST_CHARACTERS, MOST_SKIPPED, MOST_SHAPES = 10_000, 100, 50
# In a word's shape, two letters that no one uses stand for `*` and `?`. So a shape is tidied and
# cut as any word is.
ANY_RUN, ANY_ONE = "\U0001bc00", "\U0001bc01"

LEXEME = re.compile(r"(?s)\\.?|\*\{[^}\s]*\}?|[*?|]|\s+|[^\\*?|\s]+")
BOUNDS = re.compile(r"\*\{(?:([0-9]{0,9}),)?([0-9]{1,9})\}")
SHOWN = 30  # characters on each side of a mistake


class Gap(NamedTuple):
    least: int
    most: int


class Either(NamedTuple):
    options: "list[list[Piece]]"


Piece: TypeAlias = str | Gap | Either
Lexeme: TypeAlias = re.Match[str]

ONE_TOKEN = Gap(1, 1)


def plain(text: str) -> list[Piece]:
    """A pattern that is only this text."""
    _check_text(text)
    return [text]


def parse(pattern: str, traits: Traits) -> list[Piece]:
    """Between letters, white space is text. Between other tokens it only separates."""
    _check_text(pattern)
    pieces: list[Piece] = []
    word: list[Lexeme] = []
    for lexeme in LEXEME.finditer(pattern):
        if lexeme[0].isspace():
            _extend(pieces, [*_word(word, traits), lexeme[0]])
            word = []
        else:
            word.append(lexeme)
    _extend(pieces, _word(word, traits))
    if not traits.is_small:
        pieces = [piece for piece in pieces if not (isinstance(piece, str) and piece.isspace())]
    if all(isinstance(piece, Gap) and not piece.most for piece in pieces):
        raise UsageError("A pattern needs at least one token.")
    if (skipped := _skipped(pieces)) > MOST_SKIPPED:
        raise UsageError(f"A pattern may skip at most {MOST_SKIPPED} tokens, not {skipped:,}.")
    may_have_many = len(pattern) > MOST_SHAPES  # which saves counting for a usual one
    if may_have_many and _shapes(pieces) > MOST_SHAPES:
        raise UsageError(f"A pattern may have at most {MOST_SHAPES} words with * or ? in them.")
    return pieces


def _check_text(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise UsageError(
            f"A pattern, or a query in any case, may have at most {MOST_CHARACTERS:,} characters."
        )
    if ANY_RUN in text or ANY_ONE in text:
        raise UsageError("A pattern, or a query in any case, cannot hold U+1BC00 or U+1BC01.")


def _word(lexemes: list[Lexeme], traits: Traits) -> list[Piece]:
    options: list[list[Lexeme]] = [[]]
    for lexeme in lexemes:
        if lexeme[0] != "|":
            options[-1].append(lexeme)
        elif options[-1] and lexeme is not lexemes[-1]:
            options.append([])
        else:
            raise _mistake(lexeme, "a | needs something on each side, with no space between")
    each = [_option(option, traits) for option in options]
    return each[0] if len(each) == 1 else [Either(each)]


def _option(lexemes: list[Lexeme], traits: Traits) -> list[Piece]:
    pieces: list[Piece] = []
    for lexeme in lexemes:
        _extend(pieces, [_piece(lexeme, traits, alone=len(lexemes) == 1)])
    return pieces


def _piece(lexeme: Lexeme, traits: Traits, alone: bool) -> Piece:
    text = lexeme[0]
    if text == "\\":
        raise _mistake(lexeme, "a backslash needs a character after it")
    if text[0] not in "*?":
        return text.removeprefix("\\")
    if text.startswith("*{"):
        if not (alone or traits.is_small):
            raise _mistake(lexeme, "a gap needs a space on each side")
        return _gap(lexeme)
    if (text == "*" and alone) or (text == "?" and traits.is_small):
        return ONE_TOKEN
    if traits.is_small:
        raise _mistake(lexeme, "among letters, write ? for any one, or a gap such as *{0,9}")
    if not traits.is_scanned:
        raise _mistake(lexeme, "a word's shape needs an index of words; for the sign, put \\ first")
    return ANY_RUN if text == "*" else ANY_ONE


def _gap(lexeme: Lexeme) -> Gap:
    if not (bounds := BOUNDS.fullmatch(lexeme[0])):
        raise _mistake(lexeme, "a gap is written as *{2}, or with both bounds as *{0,3}")
    least, most = bounds.groups()
    gap = Gap(int(most if least is None else least or 0), int(most))
    if gap.least > gap.most:
        raise _mistake(lexeme, "a gap's lesser bound comes first")
    return gap


def _extend(pieces: list[Piece], more: list[Piece]) -> None:
    """Neighbouring texts become one, and so do gaps."""
    for piece in more:
        last = pieces[-1] if pieces else None
        if isinstance(piece, str) and isinstance(last, str):
            pieces[-1] = last + piece
        elif isinstance(piece, Gap) and isinstance(last, Gap):
            pieces[-1] = Gap(last.least + piece.least, last.most + piece.most)
        else:
            pieces.append(piece)


def _skipped(pieces: list[Piece]) -> int:
    return sum(
        piece.most if isinstance(piece, Gap) else max(map(_skipped, piece.options))
        for piece in pieces
        if not isinstance(piece, str)
    )


def _shapes(pieces: list[Piece]) -> int:
    return sum(
        sum(map(is_shape, piece.split()))
        if isinstance(piece, str)
        else sum(map(_shapes, piece.options))
        for piece in pieces
        if not isinstance(piece, Gap)
    )


def is_shape(word: str) -> bool:
    return ANY_RUN in word or ANY_ONE in word


def _mistake(lexeme: Lexeme, rule: str) -> UsageError:
    pattern, at = lexeme.string, lexeme.start()
    place = f"{pattern[max(at - SHOWN, 0) : at]}▶{pattern[at : at + SHOWN]}"
    return UsageError(f"The pattern is wrong at character {at + 1:,} ({place}): {rule}.")
