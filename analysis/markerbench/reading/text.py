"""Delimited text as a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from markerbench.notices import InputError
from markerbench.reading.grid import MOST_LINES, Grid, joined, require_within_limits
from markerbench.reading.numbers import SEPARATOR, is_number

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DELIMITERS = "\t;,|"  # in order of preference
_LONGEST_LINE = 20 * MOST_LINES
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08]")
_END = "\x00end"  # a last line, which only an unclosed quote can swallow
_NOT_TEXT = (
    "The file is neither a text table nor a workbook. Export a peak table from your software "
    "as CSV (UTF-8) or Excel, and open that."
)

csv.field_size_limit(10_000_000)  # some exports put a whole MS/MS spectrum in one cell


def decoded(data: bytes) -> TextIO:
    from charset_normalizer import from_bytes

    # Only lines with special characters say anything, and a large table has few of them.
    telling = (line for line in io.BytesIO(data) if not line.isascii())
    sample = data[:100_000] if b"\x00" in data[:10_000] else b"".join(telling)  # UTF-16 has zeros
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    possible = {name for match in matches for name in match.could_be_from_charset}
    for encoding in _ENCODINGS:
        if encoding in possible:
            return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    raise InputError(_NOT_TEXT)


def text_grid(file: TextIO) -> Grid:
    opening = [line.lstrip("\ufeff") for line in islice(_lines(file), 40)]
    is_document = opening and opening[0].startswith(("<?xml", "<!DOCTYPE", "<html", "%PDF", '{"'))
    if is_document or any(_CONTROL_CHARACTER.search(line, 0, 1000) for line in opening):
        raise InputError(_NOT_TEXT)
    delimiter = _delimiter(opening)
    last_line = ""

    def all_lines() -> Iterator[str]:
        nonlocal last_line
        for last_line in chain(opening, _lines(file)):
            if len(last_line) > MOST_LINES:
                require_within_limits(1, last_line.count(delimiter))
            yield last_line

    grid = Grid(_under_their_headings(_rows(all_lines(), delimiter)), delimiter)
    grid.ends_open = not last_line.endswith(("\n", "\r"))
    return grid


def _lines(file: TextIO) -> Iterator[str]:
    try:
        while line := file.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise InputError(_NOT_TEXT)
            yield line
    except UnicodeError as error:
        raise InputError("The file is damaged or cut short. Export it again.") from error


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[str]:
    """Joined rows. The csv module, which is slow, sees only the part of a line that has quotes."""
    for number, line in enumerate(lines, 1):
        line = line.replace(SEPARATOR, " ")
        if delimiter == " ":
            yield _quoted_row([line.strip()], delimiter, number)
        elif '"' not in line:
            yield line.rstrip("\r\n").replace(delimiter, SEPARATOR)
        elif line.count('"') % 2 or not line.startswith(delimiter, cut := line.rfind('"') + 1):
            yield _quoted_row(chain([line], lines), delimiter, number)
        else:
            quoted = _quoted_row([line[:cut]], delimiter, number)
            yield quoted + line[cut:].rstrip("\r\n").replace(delimiter, SEPARATOR)


def _quoted_row(lines: Iterable[str], delimiter: str, number: int) -> str:
    """One row, which takes as many of the lines as its quotes span."""
    with suppress(csv.Error):  # a cell past the size limit, which an unclosed quote also causes
        row = next(csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True))
        if not row or not row[-1].endswith(_END):
            return joined(row)
    raise InputError(
        f'A quotation mark (") in row {number} is never closed, so the file may be cut short. '
        "Export it again, or remove the mark."
    )


def _under_their_headings(rows: Iterator[str]) -> Iterator[str]:
    """R writes no heading above its row names, which leaves the header one cell short."""
    opening = list(islice(rows, 6))
    body = [row for row in opening[1:] if row]
    if (
        len(body) > 1
        and not opening[0].startswith(SEPARATOR)
        and all(row.count(SEPARATOR) == opening[0].count(SEPARATOR) + 1 > 1 for row in body)
        and any(row.rpartition(SEPARATOR)[2].strip() for row in body)
    ):
        opening[0] = SEPARATOR + opening[0]
    return chain(opening, rows)


def _delimiter(lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells, and frees most numbers."""
    openings = [line[:4000].rstrip("\r\n") for line in lines if not line.isspace()]
    was_cut = any(len(line) == 4000 for line in openings)

    def merit(delimiter: str) -> int:
        split = (next(csv.reader([line], delimiter=delimiter)) for line in openings)
        rows = [row for row in split if len(row) > 1]
        if rows and not was_cut:
            usual = Counter(map(len, rows)).most_common(1)[0][0]
            rows = [row for row in rows if len(row) >= usual]
        return sum(1 + 2 * sum(map(is_number, row[:60])) for row in rows) * len(rows)

    best = max(_DELIMITERS, key=merit)
    if 2 * sum(best in line for line in openings) < len(openings) and merit(" ") > 8 * merit(best):
        return " "
    return best
