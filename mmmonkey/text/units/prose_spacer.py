"""Words and punctuation, spaced as people space them."""

import re

NEEDLESS_SPACE = re.compile(r" (?:(?=[-/,.;:!?%…)\]}’”»、。，！？।؟،])|(?<=[-/(\[{‘“«¿¡$£#] ))")
# The two words of l'eau and of John's. A quotation mark has a space on each side.
INSIDE_WORD = re.compile(r" (?:(?<=\w['’] )(?<!\ws['’] )(?=\w)|(?=['’][sS]\b))")
# 3.50, 1,200 and 10:30; but not "in 1961, 200 men" or "in 1961. 3 men".
INSIDE_NUMBER = re.compile(r" (?<=\d[.,:] )(?=\d)(?<!\d{4}[.,:] )(?:(?<=[.:] )|(?=\d{3}(?!\d)))")
# Straight quotation marks, each a token, with the space on each side.
QUOTES = re.compile(r""" ["'](?: ["'])*(?: |$)""")
SEEN = 8  # characters that are written, and have a say in what follows


class Spacer:
    """Takes tokens with a space between each two, a piece at a time, after some `written` text."""

    def __init__(self, written: str) -> None:
        self._written, self._held = written[-SEEN:], ""
        is_in_single = re.search(r"(?<!\S)'[^']*$", written) is not None
        self._is_open = {'"': written.count('"') % 2 == 1, "'": is_in_single}
        self._is_glued = not written or self._is_open.get(written[-1], False)

    def add(self, tokens: str) -> str:
        """Quotation marks at the end are held back: what follows tells which way they face."""
        text = f"{self._held} {tokens}"
        end = len(text)
        while text[end - 2 : end] in (' "', " '"):
            end -= 2
        self._held = text[end:]
        return self._spaced(text[:end])

    def finish(self) -> str:
        return self._spaced(self._held)

    def _spaced(self, tokens: str) -> str:
        if not tokens:
            return ""
        before = self._written.replace(" ", "\n")  # so that its spaces stay
        text = QUOTES.sub(self._faced, INSIDE_WORD.sub("", before + tokens))
        text = INSIDE_NUMBER.sub("", NEEDLESS_SPACE.sub("", text))[len(before) :].rstrip(" ")
        text = text.lstrip(" ") if self._is_glued else text
        self._written, self._is_glued = (self._written + text)[-SEEN:], False
        return text

    def _faced(self, found: re.Match[str]) -> str:
        last = found.string[found.start() - 1 : found.start()]
        following = found.string[found.end() : found.end() + 1]
        text = ""
        for mark in found[0].split():
            self._is_open[mark] = opens = self._opens(mark, last, following)
            text = f"{text or ' '}{mark}" if opens else f"{text.rstrip(' ')}{mark} "
        return text

    def _opens(self, mark: str, last: str, following: str) -> bool:
        """By the characters on the two sides where they tell, and else by taking turns."""
        if last in "([{":  # or none
            return True
        if following in ",.;:!?)]}" or (mark == "'" and last in "sS"):  # the dogs' dinner
            return False
        return not self._is_open[mark]
