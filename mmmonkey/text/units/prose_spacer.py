"""Detokenizing: joining words and punctuation with the spacing of ordinary prose."""

import re

NEEDLESS_SPACE = re.compile(r" (?:(?=[-/,.;:!?%…)\]}’”»、。，！？।؟،])|(?<=[-/(\[{‘“«¿¡$£#] ))")
# The space between the two tokens of l'eau or John's. A quotation mark has a space on each side.
INSIDE_WORD = re.compile(r" (?:(?<=\w['’] )(?<!\ws['’] )(?=\w)|(?=['’][sS]\b))")
# The spaces in 3.50, 1,200 and 10:30; but not those in "in 1961, 200 men" or "in 1961. 3 men".
INSIDE_NUMBER = re.compile(r" (?<=\d[.,:] )(?=\d)(?<!\d{4}[.,:] )(?:(?<=[.:] )|(?=\d{3}(?!\d)))")
# Straight quotation marks, each a token, with the space on each side.
QUOTES = re.compile(r""" ["'](?: ["'])*(?: |$)""")
SEEN = 8  # characters of earlier output that can affect the spacing of what follows


class Spacer:
    """A streaming detokenizer of space-separated tokens, which continues the `written` text."""

    def __init__(self, written: str) -> None:
        self._written, self._held = written[-SEEN:], ""
        is_in_single = re.search(r"(?<!\S)'[^']*$", written) is not None
        self._is_open = {'"': written.count('"') % 2 == 1, "'": is_in_single}
        self._is_glued = not written or self._is_open.get(written[-1], False)

    def add(self, tokens: str) -> str:
        """Return more text, holding back final quotes until it is known if they open or close."""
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
        """Decide whether a quote opens, from its neighbours if possible, or else by alternating."""
        if last in "([{":  # or if `last` is empty
            return True
        if following in ",.;:!?)]}" or (mark == "'" and last in "sS"):  # the dogs' dinner
            return False
        return not self._is_open[mark]
