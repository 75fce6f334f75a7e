"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ..errors import InputError
from ..text.rules import BYTE_ORDER_MARK
from ..wording import option
from .fields import distinct, listed
from .files import Source
from .records import RECORD_LIMIT, Row, whole_lines

STATED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*\r?\n?', re.IGNORECASE)  # Excel's
QUOTED = re.compile(r'"[^"]*"')
LINES_COMPARED = 20


def table_rows(
    blocks: Iterable[str],
    source: Source,
    form: str,
    fields: tuple[str, ...],
    *,
    has_header: bool,
    doubts_quotes: bool,
) -> Iterator[Row]:
    """Without a header, the columns are named 1, 2 and so on.

    `doubts_quotes` is for a TSV file of which nobody has said whether it quotes its cells.
    """
    csv.field_size_limit(max(csv.field_size_limit(), RECORD_LIMIT))
    texts = (text for _, text in whole_lines(blocks, source))
    lines = chain.from_iterable(io.StringIO(f"{text}\n", newline="") for text in texts)
    before, stated, top = _first_row(lines)
    if not top:
        return
    line, opening = before + 1, [top, *islice(lines, LINES_COMPARED)]
    try:
        if has_header:
            delimiter = stated or _delimiter_by_header(top, form, fields)
        else:
            delimiter = stated or ("\t" if form != "csv" else _delimiter_by_rows(opening, source))
        reader = csv.reader(
            chain(opening, lines),
            delimiter=delimiter,
            quoting=csv.QUOTE_NONE if form == "plain-tsv" else csv.QUOTE_MINIMAL,
            skipinitialspace=_is_spaced(opening, delimiter, has_header),
            strict=True,
        )
        rows: Iterator[list[str]] = reader
        first = next(reader)
        if has_header:
            names = _names(first, fields)
            _check_header(names, fields, f"{source}, whose header must be line {line:,},")
            names, line = distinct(names), before + reader.line_num + 1
        else:
            # A quoted cell may have hidden some of the first row's tabs.
            width = top.count("\t") + 1 if doubts_quotes else len(first)
            names, rows = [str(number + 1) for number in range(width)], chain([first], reader)
            _check_numbers(names, fields, source)
        last = max(fields, key=names.index)
        least = names.index(last) + 1
        for cells in rows:
            if doubts_quotes and delimiter == "\t" and _are_joined_rows(cells, len(names)):
                raise _doubtful_quote(source, line)
            if any(map(str.strip, cells[len(names) :])):
                raise csv.Error(f"it has more cells than line {before + 1:,} has")
            if any(map(str.strip, cells)):
                if len(cells) < least:
                    raise csv.Error(f"it ends before the column {last!r}")
                record = {name: cell for name, cell in zip(names, cells, strict=False) if name}
                yield line, record, fields
            elif len(cells) >= len(names):
                yield line, dict.fromkeys(fields), fields
            line = before + reader.line_num + 1
    except csv.Error as error:
        hint = "; if its quotation marks are only text, use " + option("format", "plain-tsv")
        raise InputError(
            f"{source}, line {line:,}, is not a row of the table ({error})"
            + (hint if form == "tsv" else "")
            + "."
        ) from None


def _first_row(lines: Iterator[str]) -> tuple[int, str | None, str]:
    """How many lines stand before it, the delimiter that one of them states, and its own line."""
    stated = None
    for before, line in enumerate(lines):
        line = line.removeprefix(BYTE_ORDER_MARK)
        if found := STATED_DELIMITER.fullmatch(line):
            stated = found[1]
        elif line.strip(" \t\r\n,;"):
            return before, stated, line
    return 0, stated, ""


def _delimiter_by_header(top: str, form: str, fields: tuple[str, ...]) -> str:
    """Whatever sets the field apart."""
    delimiters = ",;\t|" if form == "csv" else "\t,;|"
    for delimiter in delimiters:
        cells = next(csv.reader([top], delimiter=delimiter, skipinitialspace=True))
        if fields[0] in _names(cells, fields):
            return delimiter
    return max(delimiters, key=top.count)


def _delimiter_by_rows(lines: list[str], source: Source) -> str:
    """The one that cuts most of the first rows alike."""
    scores = dict.fromkeys(",;\t", 0)
    for delimiter in scores:
        with suppress(csv.Error):
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            widths = Counter(len(row) for row in rows if any(map(str.strip, row)))
            for width, alike in widths.items():
                if width > 1 and 2 * alike > widths.total():
                    scores[delimiter] = alike
    best = [delimiter for delimiter in scores if scores[delimiter] == max(scores.values())]
    if scores[best[0]] and len(best) > 1:
        raise InputError(
            f"{source} could be cut at {best[0]!r} or at {best[1]!r}; say which in a first line"
            f" such as sep={best[0]}"
        )
    return best[0]


def _is_spaced(opening: list[str], delimiter: str, has_header: bool) -> bool:
    """Whether a space after the delimiter is the writer's habit, and not part of a cell."""
    text = QUOTED.sub('""', opening[0] if has_header else "".join(opening))
    spaced = text.count(f"{delimiter} ")
    return spaced > 0 and (has_header or spaced == text.count(delimiter))


def _are_joined_rows(cells: list[str], columns: int) -> bool:
    """Whether these cells would be other, whole rows if quotation marks were only text."""
    text = "\t".join(cells)
    if "\n" not in text and "\r" not in text:
        return len(cells) < columns == text.count("\t") + 1
    lines = [line for line in re.split("[\r\n]", text) if line]
    return len(lines) > 1 and all(line.count("\t") + 1 >= columns for line in lines)


def _doubtful_quote(source: Source, line: int) -> InputError:
    return InputError(
        f"{source}, line {line:,}, has a quotation mark that would join cells or rows; use "
        + option("format", "plain-tsv")
        + " if such marks are only text, or "
        + option("format", "tsv")
        + " if not."
    )


def _names(cells: list[str], fields: tuple[str, ...]) -> list[str]:
    """A header as typed, where case and blanks do not keep a column from being a field."""
    names = [cell.strip() for cell in cells]
    wanted = {field.casefold(): field for field in fields if field not in names}
    return [name if name in fields else wanted.get(name.casefold(), name) for name in names]


def _check_header(names: list[str], fields: tuple[str, ...], place: str) -> None:
    for field in fields:
        if not field or names.count(field) != 1:
            raise InputError(
                f"{place} has {'more than one' if field and field in names else 'no'} field"
                f" {field!r}; choose with "
                + option("field")
                + f" from: {listed(names)}. If it has no header, use "
                + option("no_header", True)
                + " and give the column's number."
            )


def _check_numbers(names: list[str], fields: tuple[str, ...], source: Source) -> None:
    for field in fields:
        if field not in names:
            raise InputError(
                f"{source} has no column {field!r}; with "
                + option("no_header", True)
                + ", "
                + option("field")
                + f" takes a number from 1 to {len(names)}."
            )
