"""IVTFF, the format of transliterations of the Voynich manuscript. Each locus is a record."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from ..errors import InputError, UsageError, WrongTypeError
from ..messages import option
from ..text.batch_drafts import Draft
from ..text.document_cutter import Record, record_drafts, utf8_of
from ..text.rules import BYTE_ORDER_MARK, Rules
from .options import PageConditions
from .record_reader import lines_of
from .record_shapes import header_of
from .source_file import Source

SIGNATURE = "#=IVTFF"
PAGE = re.compile(r"<([^.<>!]+)>\s*(<!.*>)?")
LOCUS = re.compile(r"<([^.<>]+)\.(\d{1,9})[a-z]?(?:,([^;>]*))?(?:;([^>]+))?>(.*)")
UNSET = "@"
RARE = 0xE000  # @128; to @255; become private-use characters, which no text rule changes


class Choice(NamedTuple):
    transcriber: str | None
    pages: dict[str, set[str]]  # each variable, and the values that it may have
    uncertain_spaces: str | None


class Locus(NamedTuple):
    folio: str
    number: int
    transcriber: str
    text: str
    metadata: dict[str, str]


def parse_pages(pages: PageConditions | None) -> dict[str, set[str]]:
    """Parse page conditions, given as `L=A`, `H=2,3 L=B`, a list of those, or a mapping."""
    if isinstance(pages, Mapping):
        pages = [f"{name}={value}" for name, value in pages.items()]
    if not isinstance(pages, Iterable | None):
        raise WrongTypeError("The pages must be a condition such as 'L=A'.")
    text = pages if isinstance(pages, str) else " ".join(map(str, pages or ()))
    condition = r"[\s,]*\$?([A-Z])=(\w(?:,\w(?![\w=]))*)"
    if re.sub(condition, "", text).strip():
        raise UsageError(f"{option('pages')} takes conditions such as L=A or H=2,3, not {text!r}.")
    wanted: dict[str, set[str]] = {}
    for name, values in re.findall(condition, text):
        wanted.setdefault(name, set()).update(values.split(","))
    return wanted


def ivtff_batches(
    blocks: Iterable[str], source: Source, rules: Rules, choice: Choice
) -> Iterator[Draft]:
    loci = _chosen(_loci(blocks, source, choice.uncertain_spaces), source, choice)
    for folio, same in groupby(loci, attrgetter("folio")):
        records = (
            Record(utf8_of(text), line, json.dumps(more).encode())
            for _, line, _, text, more in same
        )
        header = header_of("ivtff", rules.cuts_at)
        yield from record_drafts(records, rules, folio, header, "strict", folio)


def _chosen(loci: Iterator[Locus], source: Source, choice: Choice) -> Iterator[Locus]:
    transcribers, found = set(), False
    for locus in loci:
        transcribers.add(locus.transcriber)
        if choice.transcriber is None and len(transcribers) > 1:
            transcribers.update(other.transcriber for other in loci)
            break
        fits = all(locus.metadata.get(name) in values for name, values in choice.pages.items())
        if fits and choice.transcriber in (None, locus.transcriber):
            found = True
            yield locus
    if choice.transcriber is None:
        is_settled = len(transcribers) <= 1
    else:
        is_settled = choice.transcriber in transcribers
    if not is_settled:
        names = ", ".join(sorted(filter(None, transcribers))) or "none"
        raise InputError(
            f"Choose with {option('transcriber')} from those that {source} names: {names}."
        )
    if choice.pages and not found:
        raise InputError(f"No page of {source} has the variables that {option('pages')} asks for.")


def _loci(blocks: Iterable[str], source: Source, uncertain_spaces: str | None) -> Iterator[Locus]:
    variables: dict[str, str] = {}
    fillers = ""
    for number, line in _statements(blocks, source):
        if line.startswith(SIGNATURE):
            fillers = "[!%]" if "Eva" in line else ""  # in other alphabets these are letters
        elif page := PAGE.fullmatch(line):
            variables = dict(re.findall(r"\$([A-Z])=(\w)", page[2] or ""))
        elif locus := LOCUS.fullmatch(line):
            folio, place, kind, transcriber, marked = locus.groups("")
            tagged = variables | dict(re.findall(r"<@([A-Z])=([\w@])>", marked))
            variables = {name: value for name, value in tagged.items() if value != UNSET}
            text = _plain(marked, fillers, "" if uncertain_spaces == "drop" else " ")
            if stray := re.search(r"[<>\[\]{}]", text):
                raise InputError(f"{source}, line {number:,}, has an unmatched {stray[0]}.")
            metadata = {"locus": kind, **variables, "file": source.name}
            yield Locus(folio, int(place), transcriber, text, metadata)
        else:
            raise InputError(
                f"{source}, line {number:,}, is not a comment, a page or a locus of IVTFF."
            )


def _statements(blocks: Iterable[str], source: Source) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines that are not comments, with wrapped lines joined.

    A line that ends with `/` continues in the next, which starts with `/`.
    """
    held = ""
    unwrapped = (part for line in lines_of(blocks, source) for part in line.strip().split("\r"))
    for number, line in enumerate(chain(unwrapped, ["/"]), 1):  # the added "/" flushes `held`
        line = line.removeprefix(BYTE_ORDER_MARK).strip()
        if line.startswith(SIGNATURE) or (line and not line.startswith("#")):
            whole = held + line.removeprefix("/")
            held = whole[:-1] if whole.endswith("/") else ""
            if whole and not held:
                yield number, whole


def _plain(marked: str, fillers: str, uncertain_space: str) -> str:
    text = re.sub(r"<[^<>]*>|\s", "", re.sub("<[-~]>", ".", marked))
    text = re.sub(r"@(\d{3});", lambda code: chr(RARE + int(code[1])), text)
    text = re.sub(r"\[([^][:|]*)[:|][^][]*\]|\[([^][])[^][]\]", r"\1\2", text)
    text = re.sub(fillers, "", re.sub(r"\{([^{}]*)\}", r"\1", text))
    return " ".join(text.replace(".", " ").replace(",", uncertain_space).split())
