"""Reading CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain, islice, tee

from ..errors import InputError
from ..messages import option
from ..text.rules import BYTE_ORDER_MARK
from .field_paths import distinct, listed
from .json_text import exact_json
from .record_reader import RECORD_LIMIT, RecordRow, RecordTable, framing_row, whole_lines
from .source_file import Source

STATED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*\r?\n?', re.IGNORECASE)  # Excel's
QUOTED = re.compile(r'"[^"]*"')
LINES_COMPARED = 20


def read_table(
    blocks: Iterable[str],
    source: Source,
    form: str,
    fields: tuple[str, ...],
    *,
    has_header: bool,
    doubts_quotes: bool,
) -> RecordTable:
    """Read a CSV or TSV file as records. Without a header, the columns are named 1, 2 and so on.

    `doubts_quotes` is for a TSV file when the user has not said whether it quotes its cells.
    """
    csv.field_size_limit(max(csv.field_size_limit(), RECORD_LIMIT))
    texts = (text for _, text in whole_lines(blocks, source))
    lines = chain.from_iterable(io.StringIO(f"{text}\n", newline="") for text in texts)
    head, before, stated, top = _first_row(lines)
    if not top:
        return RecordTable({"format": form, "head": head}, [framing_row()])
    opening = [top, *islice(lines, LINES_COMPARED)]
    with _table_errors(source, form, lambda: before + 1):
        if has_header:
            delimiter = stated or _delimiter_by_header(top, form, fields)
        else:
            delimiter = stated or ("\t" if form != "csv" else _delimiter_by_rows(opening, source))
        is_spaced = _is_spaced(opening, delimiter, has_header)
        rows = _rows_with_text(chain(opening, lines), delimiter, is_spaced, form, before + 1)
        first = cells, text, line = next(rows)
    if has_header:
        names = _names(cells, fields)
        _check_header(names, fields, f"{source}, whose header must be line {before + 1:,},")
        head += text
    else:
        # A quoted cell may have hidden some of the first row's tabs.
        width = top.count("\t") + 1 if doubts_quotes else len(cells)
        names = [str(number + 1) for number in range(width)]
        _check_numbers(names, fields, source)
        rows, line = chain([first], rows), before + 1
    columns, doubts_quotes = distinct(names), doubts_quotes and delimiter == "\t"
    unnamed = [column for column, name in zip(columns, names, strict=True) if not name]
    last = max(fields, key=columns.index)
    least, can_quote = columns.index(last) + 1, form != "plain-tsv"

    def records() -> Iterator[RecordRow]:
        nonlocal line
        yield framing_row(line=line)  # so that a table with no rows is recorded too
        with _table_errors(source, form, lambda: line):
            for cells, text, next_line in rows:
                if doubts_quotes and _are_joined_rows(cells, len(columns)):
                    raise _doubtful_quote(source, line)
                if len(cells) > len(columns) and any(map(str.strip, cells[len(columns) :])):
                    raise csv.Error(f"it has more cells than line {before + 1:,} has")
                record: dict[str, str | None] = dict(zip(columns, cells, strict=False))
                for column in unnamed:
                    if record.get(column) == "":
                        del record[column]
                if any(map(str.strip, cells)):
                    if len(cells) < least:
                        raise csv.Error(f"it ends before the column {last!r}")
                    yield line, record, fields, _style(text, cells, is_spaced, can_quote), text
                elif len(cells) >= len(columns):
                    yield line, record | dict.fromkeys(fields), fields, exact_json(text), text
                else:
                    yield framing_row(exact_json(text), line)
                line = next_line

    between = delimiter + " " * is_spaced
    return RecordTable(
        {"format": form, "head": head, "columns": columns, "between": between}, records()
    )


def _rows_with_text(
    lines: Iterable[str], delimiter: str, is_spaced: bool, form: str, first_line: int
) -> Iterator[tuple[list[str], str, int]]:
    """Yield each row's cells, its raw text, and the number of the line after it."""
    lines, again = tee(lines)
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if form == "plain-tsv" else csv.QUOTE_MINIMAL,
        skipinitialspace=is_spaced,
        strict=True,
    )
    done = 0
    for cells in reader:
        count = reader.line_num - done
        done += count
        yield cells, next(again) if count == 1 else "".join(islice(again, count)), first_line + done


def _style(text: str, cells: list[str], is_spaced: bool, can_quote: bool) -> bytes:
    """Note which cells were quoted, and the line end. Some readers tell `""` from a null."""
    quoted = at = 0
    if can_quote and '"' in text:
        for number, cell in enumerate(cells):
            while is_spaced and text[at] == " ":
                at += 1
            if text[at] == '"':
                quoted |= 1 << number
                at += cell.count('"') + 2
            at += len(cell) + 1
    return _style_note(len(cells), quoted, "\r\n" if text[-2:] == "\r\n" else text[-1])


@lru_cache(1 << 10)
def _style_note(cells: int, quoted: int, line_end: str) -> bytes:
    return exact_json([f"{quoted:0{cells}b}"[::-1], line_end])


@contextmanager
def _table_errors(source: Source, form: str, line: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except csv.Error as error:
        hint = f"; if its quotation marks are only text, use {option('format', 'plain-tsv')}"
        raise InputError(
            f"{source}, line {line():,}, is not a row of the table ({error})"
            + (hint if form == "tsv" else "")
            + "."
        ) from None


def _first_row(lines: Iterator[str]) -> tuple[str, int, str | None, str]:
    """Find the first row of the table.

    Return the text before it, the number of lines in that text, any delimiter that a `sep=` line
    there states, and the row's own line.
    """
    head: list[str] = []
    stated = None
    for before, whole in enumerate(lines):
        line = whole.removeprefix(BYTE_ORDER_MARK)
        if found := STATED_DELIMITER.fullmatch(line):
            stated = found[1]
        elif line.strip(" \t\r\n,;"):
            return "".join(head) + whole.removesuffix(line), before, stated, line
        head.append(whole)
    return "".join(head), 0, stated, ""


def _delimiter_by_header(top: str, form: str, fields: tuple[str, ...]) -> str:
    """Choose the delimiter that makes the first field a column, or else the most frequent one."""
    delimiters = ",;\t|" if form == "csv" else "\t,;|"
    for delimiter in delimiters:
        cells = next(csv.reader([top], delimiter=delimiter, skipinitialspace=True))
        if fields[0] in _names(cells, fields):
            return delimiter
    return max(delimiters, key=top.count)


def _delimiter_by_rows(lines: list[str], source: Source) -> str:
    """Choose the delimiter that splits most of the first rows into the same number of cells."""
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
    """Return whether a space after the delimiter is padding, and not part of a cell."""
    text = QUOTED.sub('""', opening[0] if has_header else "".join(opening))
    spaced = text.count(f"{delimiter} ")
    return spaced > 0 and (has_header or spaced == text.count(delimiter))


def _are_joined_rows(cells: list[str], columns: int) -> bool:
    """Return whether the cells would make different, complete rows if quotes were plain text."""
    text = "\t".join(cells)
    if "\n" not in text and "\r" not in text:
        return len(cells) < columns == text.count("\t") + 1
    lines = [line for line in re.split("[\r\n]", text) if line]
    return len(lines) > 1 and all(line.count("\t") + 1 >= columns for line in lines)


def _doubtful_quote(source: Source, line: int) -> InputError:
    return InputError(
        f"{source}, line {line:,}, has a quotation mark that would join cells or rows; use"
        f" {option('format', 'plain-tsv')} if such marks are only text, or"
        f" {option('format', 'tsv')} if not."
    )


def _names(cells: list[str], fields: tuple[str, ...]) -> list[str]:
    """Return the column names, matching them to `fields` regardless of case and outer blanks."""
    names = [cell.strip() for cell in cells]
    wanted = {field.casefold(): field for field in fields if field not in names}
    return [name if name in fields else wanted.get(name.casefold(), name) for name in names]


def _check_header(names: list[str], fields: tuple[str, ...], place: str) -> None:
    for field in fields:
        if not field or names.count(field) != 1:
            raise InputError(
                f"{place} has {'more than one' if field and field in names else 'no'} field"
                f" {field!r}; choose with {option('field')} from: {listed(names)}. If it has no"
                f" header, use {option('no_header', True)} and give the column's number."
            )


def _check_numbers(names: list[str], fields: tuple[str, ...], source: Source) -> None:
    for field in fields:
        if field not in names:
            raise InputError(
                f"{source} has no column {field!r}; with {option('no_header', True)},"
                f" {option('field')} takes a number from 1 to {len(names)}."
            )
