"""The case variants of a letter, by Unicode's simple (one-to-one) case folding."""

from functools import cache, lru_cache

IRREGULAR = range(0x2200)  # covers every variant that upper- or lower-casing would not find
# Turkish pairs i with İ, and ı with I. The two small letters stay apart.
TURKISH = {"i": "Iiİ", "İ": "Iiİ", "ı": "Iı", "I": "Iiİı"}


@lru_cache(1 << 12)
def in_any_case(letter: str) -> tuple[str, ...]:
    if letter in TURKISH:
        return tuple(TURKISH[letter])
    folded = _folded(letter)
    twins = {letter, folded, folded.lower(), folded.upper(), folded.title()}
    twins.update(_twins().get(folded, ""))
    return tuple(sorted(twin for twin in twins if len(twin) == 1 and _folded(twin) == folded))


def _folded(letter: str) -> str:
    return next(each for each in (letter.casefold(), letter.lower(), letter) if len(each) == 1)


@cache
def _twins() -> dict[str, str]:
    twins: dict[str, str] = {}
    for letter in map(chr, IRREGULAR):
        if letter.casefold() != letter:
            twins[_folded(letter)] = twins.get(_folded(letter), "") + letter
    return twins
