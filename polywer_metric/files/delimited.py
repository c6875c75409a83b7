"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from .grid import Grid, Header, Row, count_filled, find_header, is_blank
from .limits import HEADER_ROWS, MAX_COLUMNS, MAX_LINE
from .table import Table
from .text import File, read_lines

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.I)
_QUOTE_IN_TEXT = re.compile(r'[^\t"]"[^\t\r\n"]|(?:^|\t)[^\t"]+"[^\t"]+"')


class _LayoutError(ValueError):
    """The lines do not divide into the header's columns."""


def open_delimited(file: File, named: Sequence[str]) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    separator, top = _find_separator(file, named)
    header = find_header(top, named)
    quoted = separator != "\t" or _is_quoted(file, header)

    def body(places: list[int]) -> Iterator[Row]:
        for line, row in _rows(file.name, read_lines(file), header, separator, quoted):
            for place in places:
                if row[place][:1] == "'" and FORMULA.match(row[place]):
                    row[place] = row[place][1:]
            yield line, row

    return Grid(file.name, "line", top, named, body).table


def _find_separator(file: File, named: Sequence[str]) -> tuple[str, list[Row]]:
    """The separator that gives the best header, and the top of the file divided by it."""
    filled = ((number, line) for number, line in enumerate(read_lines(file), 1) if line.strip(",; \t\r\n"))
    # A header is short, so the start of a long line is enough.
    lines = [(number, line[: 50 * MAX_COLUMNS]) for number, line in islice(filled, HEADER_ROWS)]
    separators = "\t,;|" if file.suffix == ".tsv" else ",;\t|"
    if lines and (declared := _SEPARATOR_LINE.fullmatch(lines[0][1])) and declared[1] not in '"\r':
        separators, lines = declared[1], lines[1:]
    if not lines:
        raise ValueError(f"{file.name} is empty. It needs a header, and a row for each utterance.")

    def divide(separator: str) -> list[Row]:
        return [
            (number, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            for number, line in lines
        ]

    def merit(separator: str) -> tuple[int, int]:
        top = divide(separator)
        header = find_header(top, named)
        alike = sum(len(cells) == len(header.cells) for _, cells in top)
        return header.known, alike if count_filled(header.cells) > 1 else 0

    best = max(separators, key=merit)
    return best, divide(best)


def _is_quoted(file: File, header: Header) -> bool:
    """Excel and pandas quote a TSV's cells; Common Voice and scripts do not. The whole file decides."""

    def lines() -> Iterator[str]:
        for number, line in enumerate(read_lines(file), 1):
            if '"' in line and number > header.line and '""' not in line and _QUOTE_IN_TEXT.search(line):
                raise _LayoutError
            yield line

    try:
        rows = _rows(file.name, lines(), header, "\t", quoted=True)
        for _ in islice(rows, file.max_rows):
            pass
    except _LayoutError:
        # Where even the header is in quotes, they are not text, and reading will name the fault.
        return '"' in next(islice(read_lines(file), header.line - 1, None))
    return True


def _rows(name: str, lines: Iterable[str], header: Header, separator: str, quoted: bool) -> Iterator[Row]:
    """The rows under the header, each with a cell for every named column."""
    lines = islice(lines, header.line - 1, None)
    padded = f"{separator} " in next(lines, "")
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=padded,
        strict=True,
    )
    needed = max(place for place, cell in enumerate(header.cells, 1) if cell.strip())
    width = None
    end = header.line
    try:
        for row in reader:
            line, end = end + 1, header.line + reader.line_num
            if is_blank(row):
                continue
            if end > line and _has_swallowed_rows(row, separator, len(header.cells)):
                raise _LayoutError(
                    f"{name}, line {line}: a quote opens here and takes in the rows down to line {end}. "
                    'Close it, and write a quote within a cell as "". Or save the file as .xlsx.'
                )
            if width is None:
                # Rows may all end in a separator that the header lacks, or the other way round.
                width = len(row) if len(row) >= needed and is_blank(row[needed:]) else len(header.cells)
            if len(row) != len(header.cells) and (len(row) != width or not is_blank(row[needed:])):
                raise _LayoutError(
                    f"{name}, line {line}: {len(row)} cell(s), but the header has {len(header.cells)}. "
                    f"Put quotes around a cell that holds {separator!r}, and keep the {separator!r} "
                    "of an empty cell."
                )
            yield line, row
    except csv.Error as error:
        raise _LayoutError(
            f"{name}, line {end + 1}: a quote opens a cell and does not close at its end ({error}). "
            'Put the whole cell in quotes, and write a quote within it as "".'
        ) from None


def _has_swallowed_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether each line of a row that spans several would be a whole row by itself."""
    return width > 1 and all(
        line.count(separator) >= width - 1 for line in separator.join(row).splitlines() if line
    )
