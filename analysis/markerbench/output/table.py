"""A table that the window shows and the exports write, so that both say the same."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from markerbench.output.files import replacing

# A spreadsheet runs a cell that starts like a formula, unless it is a plain number.
_FORMULA = re.compile(r"(?![-+]?[\d.]+(?:[eE][-+]?\d+)?$)[-+=@\t\r]")


@dataclass(frozen=True, eq=False)
class Column:
    key: str  # the heading in exported files
    values: Sequence[str] | NDArray[Any]  # text, or numbers with NaN for none
    label: str = ""  # the heading on screen, if it differs
    help: str = ""  # what the number means
    format: str = ".3f"  # of numbers on screen; files keep full precision
    names: Mapping[str, str] = field(default_factory=dict)  # shown in place of stable keys

    @property
    def heading(self) -> str:
        return self.label or self.key

    def shown(self, row: int) -> str:
        value = self.values[row]
        if isinstance(value, str):
            return self.names.get(value, value)
        return "" if np.isnan(value) else format(value, self.format).replace("-", "−")


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # the stem of its file
    title: str
    columns: tuple[Column, ...]
    remarks: Mapping[str, str] = field(default_factory=dict)  # about the whole table, by heading

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def __getitem__(self, key: str) -> Column:
        return {column.key: column for column in self.columns}[key]

    @property
    def written(self) -> tuple[Column, ...]:
        """For files. Remarks stand in every row, so that any selection of rows carries them."""
        repeated = (Column(key, (text,) * len(self)) for key, text in self.remarks.items())
        return (*self.columns, *repeated)

    def take(self, rows: Iterable[int]) -> Self:
        """The given rows, in the given order."""
        chosen = list(rows)
        columns = [
            replace(
                column,
                values=column.values[chosen]
                if isinstance(column.values, np.ndarray)
                else [column.values[row] for row in chosen],
            )
            for column in self.columns
        ]
        return replace(self, columns=tuple(columns))

    def annotated(self, annotations: Mapping[str, Sequence[str]]) -> Self:
        """Append the user's columns, renaming any whose heading is taken."""
        columns = {column.key: column for column in self.columns}
        for heading, values in annotations.items():
            while heading in columns or heading in self.remarks:
                heading += " (input)"
            columns[heading] = Column(heading, values)
        return replace(self, columns=tuple(columns.values()))


def write_csv(table: Table, path: Path) -> None:
    """UTF-8 with a byte-order mark, which Excel needs in order to show Greek letters."""
    columns = table.written
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(spreadsheet_text(column.key) for column in columns)
        writer.writerows(zip(*map(spreadsheet_cells, columns), strict=True))


def spreadsheet_cells(column: Column) -> Iterable[object]:
    if isinstance(column.values, np.ndarray) and column.values.dtype.kind in "fiu":
        return ("" if value != value else value for value in map(np.generic.item, column.values))
    return map(spreadsheet_text, column.values)


def spreadsheet_text(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text
