"""Extracting the text of XML, with its paragraphs and lines kept apart."""

import re
from collections.abc import Mapping

NONE, SPACE, LINE, PARAGRAPH = range(4)
# The gap around an element, by its name in TEI, or in HTML and its kin.
NAMES = {
    NONE: "hi emph foreign seg c g pc ex supplied unclear choice corr reg expan pb milestone anchor"
    " a b i u em strong span sub sup italic bold",
    SPACE: "cell td th note fw gap space cb",
    LINE: "l lb br item li row tr speaker stage",
    PARAGRAPH: "p para head ab div lg sp list table front body back opener closer trailer",
}
GAPS = {name: gap for gap, names in NAMES.items() for name in names.split()}
HOLD_TEXT = {"p", "para", "head", "ab", "l", "s", "u", "item", "li", "cell", "td", "stage", "note"}
SUPERSEDED = "sic", "orig", "abbr"  # in a `choice`, the editor's reading replaces these
BLANKS = " \t\r\n"
BLANK_RUN = re.compile(f"[{BLANKS}]+")


class Layout:
    """The text of one element. An unknown child is a paragraph, except inside running text."""

    def __init__(self, *, collapses: bool) -> None:
        """With `collapses`, each run of white space, line ends included, becomes one space."""
        self._collapses, self._pieces = collapses, list[str]()
        self.size = 0
        self._open = [""]  # the names of the open elements
        self._in_text = [False]  # whether each of them is in running text
        self._skipped = 0  # how many of them are left out
        self._gap, self._blanks = NONE, ""  # pending, before the next visible text
        self._soft_gap = NONE  # after an unknown element, unless running text goes on there
        self._is_glued = False  # a word is broken across lines

    @property
    def depth(self) -> int:
        return len(self._open) - 1

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        in_text, gap = self._in_text[-1], GAPS.get(name)
        self._skipped += bool(self._skipped or (self._open[-1] == "choice" and name in SUPERSEDED))
        self._open.append(name)
        self._in_text.append(in_text or name in HOLD_TEXT or gap == NONE)
        if attributes.get("break") == "no":
            self._open[-1], self._is_glued = "milestone", True
        elif self._skipped:
            self._open[-1] = "choice"
        elif gap is None:
            self._gap = max(self._gap, self._soft_gap, NONE if in_text else PARAGRAPH)
        else:
            self._gap = max(self._gap, gap, self._soft_gap if gap else NONE)
        self._soft_gap = NONE

    def end(self) -> None:
        gap = GAPS.get(self._open.pop())
        self._in_text.pop()
        self._skipped = max(self._skipped - 1, 0)
        self._gap = max(self._gap, gap or NONE)
        if gap is None:
            self._soft_gap = SPACE if self._in_text[-1] else PARAGRAPH

    def data(self, text: str) -> None:
        if self._skipped:
            return
        ink = text.strip(BLANKS)
        before, _, after = text.partition(ink) if ink else (text, "", "")
        self._blanks += before
        if not ink:
            return
        if self._collapses:
            ink, self._blanks = BLANK_RUN.sub(" ", ink), " " * bool(self._blanks)
        if self._pieces and not self._is_glued:
            gaps = self._blanks, self._blanks or " ", "\n", "\n\n"
            self._pieces.append(gaps[self._gap])
        self._pieces.append(ink)
        self.size += len(text)
        self._gap, self._soft_gap, self._blanks, self._is_glued = NONE, NONE, after, False
        self._in_text[-1] = True

    def text(self) -> str:
        return "".join(self._pieces)
