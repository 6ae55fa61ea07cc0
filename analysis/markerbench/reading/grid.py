"""A sheet of cells, held compactly, and a view of it as text and numbers either way round."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, count, islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from markerbench.arrays import Indices, Matrix
from markerbench.notices import InputError
from markerbench.reading.numbers import (
    NUMBER,
    SEPARATOR,
    DecimalMark,
    decimal_mark,
    read_cell,
    read_cells,
    scan_cells,
)

MOST_CELLS = 200_000_000
MOST_LINES = 5_000_000  # rows, and likewise columns
_CELLS_AT_ONCE = 50_000  # a few milliseconds' work, after which other threads get their turn
_WORTH_COMPILING = 3_000_000  # cells
_FORMULA_GUARD = re.compile(r"'[-+=@\t\r]")


def require_within_limits(height: int, width: int) -> None:
    if height * width > MOST_CELLS or max(height, width) > MOST_LINES:
        raise InputError(
            f"The table spans at least {height:,} rows and {width:,} columns. The limits are "
            f"{MOST_LINES:,} of either and {MOST_CELLS:,} cells. Delete any stray cells far from "
            "the table, or export fewer features."
        )


def column_letters(index: int) -> str:
    """A column as a spreadsheet names it: A, B, ... AA."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def joined(row: Sequence[str]) -> str:
    line = SEPARATOR.join(row)
    if line.count(SEPARATOR) < len(row):
        return line
    return SEPARATOR.join(cell.replace(SEPARATOR, " ") for cell in row)


def _tidy(cell: str) -> str:
    text = cell.strip()
    if not text.isascii():  # differences that nobody can see must not split a group
        text = unicodedata.normalize("NFC", text.replace("\xa0", " ").strip("\u200b\ufeff "))
    return text[1:] if text[:1] == "'" and _FORMULA_GUARD.match(text) else text


class Grid:
    """Each row is kept as one string, which takes an eighth of the memory of a string per cell."""

    def __init__(self, lines: Iterable[str], delimiter: str = "") -> None:
        """`lines` are rows as `joined` gives them."""
        self.delimiter = delimiter
        self.ends_open = False  # the file's last line has no line break
        self.lengths: list[int] = []  # cells in each row, as written
        self.width = 0
        self._lines: list[str] = []
        unread = iter(lines)
        while some := list(islice(unread, 100)):
            self._lines += some
            self.lengths += [line.count(SEPARATOR) + 1 for line in some]
            self.width = max(self.width, *self.lengths[-len(some) :])
            require_within_limits(len(self._lines), self.width)
        self.height = len(self._lines)
        self._parsed: dict[DecimalMark, tuple[NDArray[np.uint8], Matrix]] = {}
        self._recent_row = lru_cache(maxsize=64)(self.written)

    def text(self, row: int, column: int) -> str:
        """One cell, cheaply enough for a scrolling preview."""
        return _tidy(self._recent_row(row)[column])

    def opening(self, row: int, most: int) -> list[str]:
        """A row's first cells."""
        return list(map(_tidy, self._lines[row][: 200 * most].split(SEPARATOR, most)[:most]))

    def written(self, row: int) -> list[str]:
        """A row's cells untidied, from which another grid can be made."""
        return self._padded(row).split(SEPARATOR)

    def written_columns(self, columns: Sequence[int]) -> list[list[str]]:
        found: list[list[str]] = [[] for _ in columns]
        places = [c if 2 * c < self.width else c - self.width for c in columns]
        first, last = max([0, *places]) + 1, -min([-1, *places])
        for row in range(self.height if columns else 0):
            line = self._padded(row)
            # Only a row's ends are cut up, as that is where its text usually is.
            ends = line.split(SEPARATOR, first)[:first] + line.rsplit(SEPARATOR, last)[-last:]
            for place, kept in zip(places, found, strict=True):
                kept.append(ends[place])
        return found

    def coded_columns(self, columns: Sequence[int], start: int) -> list[tuple[Indices, list[str]]]:
        """From row `start` down: each column's distinct cells, and which of them each row holds."""
        distinct: list[dict[str, int]] = [defaultdict(count().__next__) for _ in columns]
        codes = np.empty((len(columns), self.height - start), dtype=np.int64)
        for rows, block in self._blocks(start):
            cells = block.split(SEPARATOR)
            for column, known, line in zip(columns, distinct, codes, strict=True):
                found = map(known.__getitem__, cells[column :: self.width])
                line[rows.start - start : rows.stop - start] = list(found)
        return [(line, list(known)) for line, known in zip(codes, distinct, strict=True)]

    @property
    def is_empty(self) -> bool:
        return not any(line.replace(SEPARATOR, "").strip() for line in self._lines)

    def with_row(self, index: int, cells: Sequence[str]) -> "Grid":
        lines = [*self._lines[:index], joined(cells), *self._lines[index + 1 :]]
        grid = Grid(lines, self.delimiter)
        grid.ends_open = self.ends_open
        return grid

    def without(self, columns: Iterable[int]) -> "Grid":
        """With these columns emptied, so that every other cell keeps its address."""
        kept = np.ones(self.width, dtype=bool)
        kept[list(columns)] = False
        rows = (np.array(line.split(SEPARATOR), dtype=object) for line in self._lines)
        lines = (joined(np.where(kept[: len(row)], row, "").tolist()) for row in rows)
        return Grid(lines, self.delimiter)

    @cached_property
    def decimal(self) -> DecimalMark | None:
        """The decimal mark, judged from cells spread over the whole sheet."""
        rows = range(0, self.height, self.height // (100 if self.width < 2000 else 20) + 1)
        step = self.width // 300 + 1
        spread = (cell for row in rows for cell in self.written(row)[row % step :: step])
        return decimal_mark(spread, self.delimiter)

    def parsed(self, decimal: DecimalMark) -> tuple[NDArray[np.uint8], Matrix]:
        """Every cell's kind and number."""
        if decimal not in self._parsed:
            kinds = np.empty((self.height, self.width), dtype=np.uint8)
            numbers = np.empty(kinds.shape)
            is_large = kinds.size > _WORTH_COMPILING and self.delimiter
            read = scan_cells if is_large else read_cells
            for rows, block in self._blocks():
                found = (part.reshape(-1, self.width) for part in read(block, decimal))
                kinds[rows], numbers[rows] = found
            self._parsed[decimal] = kinds, numbers
        return self._parsed[decimal]

    def _blocks(self, start: int = 0) -> Iterator[tuple[slice, str]]:
        """A few rows at a time, with all their cells in one string."""
        step = _CELLS_AT_ONCE // max(self.width, 1) + 1
        for first in range(start, self.height, step):
            rows = slice(first, min(first + step, self.height))
            is_ragged = min(self.lengths[rows]) < self.width
            lines = map(self._padded, range(first, rows.stop)) if is_ragged else self._lines[rows]
            yield rows, SEPARATOR.join(lines)

    def _padded(self, row: int) -> str:
        return self._lines[row] + SEPARATOR * (self.width - self.lengths[row])


@dataclass(frozen=True)
class Cells:
    """A grid read with a decimal mark. Turned, its rows are the grid's columns."""

    grid: Grid
    decimal: DecimalMark | None  # None reads as a point, until it is known to matter
    is_turned: bool = False

    def turned(self, turn: bool = True) -> Self:
        return replace(self, is_turned=self.is_turned != turn)

    @property
    def height(self) -> int:
        return self.grid.width if self.is_turned else self.grid.height

    @property
    def width(self) -> int:
        return self.turned().height

    @property
    def kinds(self) -> NDArray[np.uint8]:
        kinds = self.grid.parsed(self.decimal or ".")[0]
        return kinds.T if self.is_turned else kinds

    @property
    def numbers(self) -> Matrix:
        numbers = self.grid.parsed(self.decimal or ".")[1]
        return numbers.T if self.is_turned else numbers

    def rows(self, indices: Iterable[int]) -> dict[int, list[str]]:
        """Tidied text. Ask for lines together: a grid's columns cost a pass over all of it."""
        wanted = [int(index) for index in indices]
        grid = self.grid
        lines = grid.written_columns(wanted) if self.is_turned else map(grid.written, wanted)
        return {i: list(map(self.tidied, line)) for i, line in zip(wanted, lines, strict=True)}

    def columns(self, indices: Iterable[int]) -> dict[int, list[str]]:
        return self.turned().rows(indices)

    def row(self, index: int) -> list[str]:
        return self.rows([index])[index]

    def column(self, index: int) -> list[str]:
        return self.turned().row(index)

    def text(self, row: int, column: int) -> str:
        return self.grid.text(*((column, row) if self.is_turned else (row, column)))

    def address(self, row: int, column: int) -> str:
        row, column = (column, row) if self.is_turned else (row, column)
        return f"{column_letters(column)}{row + 1}"

    def row_name(self, index: int) -> str:
        return f"column {column_letters(index)}" if self.is_turned else f"row {index + 1}"

    def tidied(self, cell: str) -> str:
        text = _tidy(cell)
        if self.decimal == "," and "," in text and read_cell(text, ",")[0] == NUMBER:
            return text.replace(".", "").replace(",", ".")
        return text


def carried_down(labels: Sequence[str]) -> tuple[str, ...]:
    """Each empty label takes the one before it, as in merged cells."""
    return tuple(accumulate(labels, lambda before, label: label or before))


def distinct_headings(headings: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Number the headings that repeat or are taken: Unit, Unit (2)."""
    used = set(taken)
    numbers: dict[str, count[int]] = {}
    distinct = []
    for heading in headings:
        name = heading
        while name in used:
            name = f"{heading} ({next(numbers.setdefault(heading, count(2)))})"
        used.add(name)
        distinct.append(name)
    return distinct
