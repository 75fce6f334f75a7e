"""The parser for query patterns, such as `the *{0,2} (cat|guide dog) un*able`."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple, TypeAlias, cast

from ..errors import UsageError
from .traits import Traits

MOST_CHARACTERS, MOST_SKIPPED, MOST_SHAPES = 10_000, 100, 50
MOST_NESTED, MOST_SPELLINGS = 20, 256  # depth of groups; words that groups in words expand to
# A shape is a word with wildcards. Two rare letters stand in for its `*` and `?`, so that it is
# tidied and tokenized like any other word.
ANY_RUN, ANY_ONE = "\U0001bc00", "\U0001bc01"

LEXEME = re.compile(r"(?s)\\.?|\*\{[^}\s]*\}?|[*?|()]|\s+|[^\\*?|()\s]+")
BOUNDS = re.compile(r"\*\{(?:([0-9]{0,9}),)?([0-9]{1,9})\}")
SHOWN = 30  # characters on each side of a mistake


class Gap(NamedTuple):
    least: int
    most: int


class Either(NamedTuple):
    options: "list[list[PatternPiece]]"


class Group(NamedTuple):
    """Parentheses that contain a `|`. Any other parentheses are literal text."""

    opening: "Lexeme"
    closing: "Lexeme"
    options: "list[list[Atom]]"


PatternPiece: TypeAlias = str | Gap | Either
Lexeme: TypeAlias = re.Match[str]
Atom: TypeAlias = Lexeme | Group

ONE_TOKEN = Gap(1, 1)


def plain(text: str) -> list[PatternPiece]:
    """Return a pattern that matches this text literally."""
    _check_text(text)
    return [text]


def parse(
    pattern: str, traits: Traits, tokens_of: Callable[[str], list[str]] | None = None
) -> list[PatternPiece]:
    """Parse a pattern. White space is literal if tokens are letters, and otherwise a separator.

    `tokens_of` tokenizes a word, so that a word which yields no token can be refused.
    """
    _check_text(pattern)
    pieces = _Parser(traits, tokens_of).sequence(_atoms(pattern))
    if _is_empty(pieces):
        raise UsageError("A pattern needs at least one token.")
    if (skipped := _skipped(pieces)) > MOST_SKIPPED:
        raise UsageError(f"A pattern may skip at most {MOST_SKIPPED} tokens, not {skipped:,}.")
    may_have_many = len(pattern) > MOST_SHAPES  # a short pattern cannot, so skip the count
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


def with_groups(pattern: str) -> str | None:
    """Return the pattern with its alternatives in parentheses, if spaces obscure their scope."""
    words = _words(_atoms(pattern)) if "|" in pattern else []
    if sum(not _is(word[0], str.isspace) for word in words) < 2:
        return None
    texts = [pattern[_span(word[0])[0] : _span(word[-1])[1]] for word in words]
    pairs = zip(texts, words, strict=True)
    grouped = "".join(f"({text})" if len(_options(word)) > 1 else text for text, word in pairs)
    return None if grouped == pattern else grouped


def _atoms(pattern: str) -> list[Atom]:
    levels: list[list[Atom]] = [[]]  # a stack; each level but the first starts with its `(`
    depths = [0]  # the deepest nesting of groups within each level
    for lexeme in LEXEME.finditer(pattern):
        if lexeme[0] == "(":
            levels.append([lexeme])
            depths.append(0)
        elif lexeme[0] == ")" and len(levels) > 1:
            (opening, *inside), depth = levels.pop(), depths.pop()
            if is_group := len(options := _options(inside)) > 1:
                levels[-1].append(Group(cast(Lexeme, opening), lexeme, options))
            else:
                levels[-1] += [opening, *inside, lexeme]
            depths[-1] = max(depths[-1], depth + is_group)
            if depths[-1] > MOST_NESTED:
                raise _mistake(lexeme, f"groups may be nested at most {MOST_NESTED} deep")
        else:
            levels[-1].append(lexeme)
    return [atom for level in levels for atom in level]


def _is(atom: Atom, test: Callable[[str], bool]) -> bool:
    return not isinstance(atom, Group) and test(atom[0])


def _span(atom: Atom) -> tuple[int, int]:
    return (atom.opening.start(), atom.closing.end()) if isinstance(atom, Group) else atom.span()


def _words(atoms: list[Atom]) -> list[list[Atom]]:
    """Group the atoms into alternating words and runs of white space."""
    return [list(word) for _, word in groupby(atoms, lambda atom: _is(atom, str.isspace))]


def _options(atoms: list[Atom]) -> list[list[Atom]]:
    options: list[list[Atom]] = [[]]
    for atom in atoms:
        if _is(atom, "|".__eq__):
            options.append([])
        else:
            options[-1].append(atom)
    return options


class _Parser:
    def __init__(self, traits: Traits, tokens_of: Callable[[str], list[str]] | None) -> None:
        self._traits, self._tokens_of, self._spellings = traits, tokens_of, 0

    def sequence(self, atoms: list[Atom]) -> list[PatternPiece]:
        pieces: list[PatternPiece] = []
        for word in _words(atoms):
            if not all(options := _options(word)):
                bars = [atom for atom in word if _is(atom, "|".__eq__)]
                rule = "a | needs something on each side, with no space between"
                raise _mistake(cast(Lexeme, bars[min(options.index([]), len(bars) - 1)]), rule)
            each = list(map(self._word, options))
            _extend(pieces, each[0] if len(each) == 1 else [Either(each)])
        if self._traits.is_small:
            return pieces
        return [piece for piece in pieces if not (isinstance(piece, str) and piece.isspace())]

    def _word(self, atoms: list[Atom]) -> list[PatternPiece]:
        pieces: list[PatternPiece] = []
        for number, atom in enumerate(atoms):
            if not isinstance(atom, Group):
                if number and atom[0] == "*" and _is(atoms[number - 1], _ends_in_a_dot):
                    raise _dot_and_star(atom, self._traits)
                _extend(pieces, [_piece(atom, self._traits, alone=len(atoms) == 1)])
            elif self._traits.is_small:
                pieces.append(Either(list(map(self.sequence, atom.options))))
            else:
                return [self._spelled_out(atoms[:number], atom, atoms[number + 1 :])]
        if isinstance(pieces[0], str) and self._vanishes(pieces[0]):
            raise _mistake(cast(Lexeme, atoms[0]), "this index keeps no token for that text")
        return pieces

    def _vanishes(self, word: str) -> bool:
        if self._tokens_of is None or not word.strip().strip(ANY_RUN + ANY_ONE):
            return False
        return not any(token.strip(ANY_RUN + ANY_ONE) for token in self._tokens_of(word))

    def _spelled_out(self, before: list[Atom], group: Group, after: list[Atom]) -> Either:
        """Expand a group inside a word, so that `walk(s|ed)` becomes `walks` or `walked`."""
        self._spellings += len(group.options) * bool(before or after)
        if self._spellings > MOST_SPELLINGS:
            raise _mistake(group.opening, f"groups inside words may spell {MOST_SPELLINGS} words")
        return Either([self.sequence([*before, *_stripped(own), *after]) for own in group.options])


def _stripped(atoms: list[Atom]) -> list[Atom]:
    inked = [number for number, atom in enumerate(atoms) if not _is(atom, str.isspace)]
    return atoms[inked[0] : inked[-1] + 1] if inked else []


def _ends_in_a_dot(text: str) -> bool:
    return text.endswith(".") and not text.startswith("\\")


def _dot_and_star(star: Lexeme, traits: Traits) -> UsageError:
    stem = re.split(r"[\s(|]", star.string[: star.start() - 1])[-1][-SHOWN:]
    anything, after_dot = ("*{0,9}", ".?") if traits.is_small else ("*", " . *")
    if not (traits.is_small or traits.is_prose):
        anything, after_dot = ("*", "\\.*") if traits.is_scanned else (" *{0,3}", ". *")
    return _mistake(
        star,
        f"`.*` is regular expression syntax; write `{stem}{anything}` for any ending, or"
        f" `{stem}{after_dot}` for a full stop and what follows it",
    )


def _is_empty(pieces: list[PatternPiece]) -> bool:
    return all(
        all(map(_is_empty, piece.options)) if isinstance(piece, Either) else piece == Gap(0, 0)
        for piece in pieces
    )


def _piece(lexeme: Lexeme, traits: Traits, alone: bool) -> PatternPiece:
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
        raise _mistake(lexeme, "a wildcard in a word needs an index of words; \\ escapes it")
    return ANY_RUN if text == "*" else ANY_ONE


def _gap(lexeme: Lexeme) -> Gap:
    if not (bounds := BOUNDS.fullmatch(lexeme[0])):
        raise _mistake(lexeme, "a gap is written as *{2}, or with both bounds as *{0,3}")
    least, most = bounds.groups()
    gap = Gap(int(most if least is None else least or 0), int(most))
    if gap.least > gap.most:
        raise _mistake(lexeme, "a gap's lesser bound comes first")
    return gap


def _extend(pieces: list[PatternPiece], more: list[PatternPiece]) -> None:
    """Append pieces, merging adjacent texts and adding up adjacent gaps."""
    for piece in more:
        last = pieces[-1] if pieces else None
        if isinstance(piece, str) and isinstance(last, str):
            pieces[-1] = last + piece
        elif isinstance(piece, Gap) and isinstance(last, Gap):
            pieces[-1] = Gap(last.least + piece.least, last.most + piece.most)
        else:
            pieces.append(piece)


def _skipped(pieces: list[PatternPiece]) -> int:
    return sum(
        piece.most if isinstance(piece, Gap) else max(map(_skipped, piece.options))
        for piece in pieces
        if not isinstance(piece, str)
    )


def _shapes(pieces: list[PatternPiece]) -> int:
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
