"""Tables as one Excel workbook."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import xlsxwriter

from markerbench.output.files import write_bytes
from markerbench.output.table import Column, Table

# Excel's limits
_ROWS = 1_048_576 - 1  # below the headings
_COLUMNS = 16_384
_CELL = 32_767
_NAME = 31


def write_workbook(tables: Iterable[Table], path: Path) -> None:
    """A sheet for each table. One too large for a sheet continues on further sheets."""
    content = io.BytesIO()  # XlsxWriter would wrap a failed write in an error of its own
    with xlsxwriter.Workbook(content, {"in_memory": True, "use_zip64": True}) as workbook:
        bold = workbook.add_format({"bold": True, "bottom": 1})
        for table in tables:
            for columns, rows in _sheetfuls(table):
                taken = {sheet.name.lower() for sheet in workbook.worksheets()}
                sheet = workbook.add_worksheet(_sheet_name(table.name, taken))
                sheet.freeze_panes(1, 1)
                for place, column in enumerate(columns):
                    _write_column(sheet, place, column, rows, bold)
    write_bytes(content.getvalue(), path)


def _sheetfuls(table: Table) -> Iterator[tuple[tuple[Column, ...], slice]]:
    """The first column names the rows, so every sheet repeats it."""
    first, *rest = table.written
    for left in range(0, max(len(rest), 1), _COLUMNS - 1):
        for top in range(0, max(len(table), 1), _ROWS):
            yield (first, *rest[left : left + _COLUMNS - 1]), slice(top, top + _ROWS)


def _sheet_name(name: str, taken: set[str]) -> str:
    name = re.sub(r"[][:*?/\\'\x00-\x1f]", "_", name) or "table"
    endings = ("" if number == 1 else f" ({number})" for number in count(1))
    names = (name[: _NAME - len(ending)] + ending for ending in endings)
    return next(each for each in names if each.lower() not in {*taken, "history"})  # reserved


def _write_column(sheet: Any, place: int, column: Column, rows: slice, bold: Any) -> None:
    values = column.values[rows]
    _write_text(sheet, 0, place, column.key, bold)
    width = 12
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiu":
        for row, number in enumerate(values.tolist(), 1):
            if math.isfinite(number):
                sheet.write_number(row, place, number)
            elif not math.isnan(number):  # Excel has no infinity
                sheet.write_string(row, place, str(number))
    else:
        width = max(map(len, values), default=0)
        for row, text in enumerate(values, 1):
            _write_text(sheet, row, place, text)
    sheet.set_column(place, place, min(max(width, len(column.key)), 60) + 2)


def _write_text(sheet: Any, row: int, place: int, text: str, *format: Any) -> None:
    """Never as a formula, a link or a number, whatever it looks like."""
    if len(text) > _CELL:
        text = text[: _CELL - 1] + "…"
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such text for XML of its own, unless it is itself given in pieces.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:], *format)
    elif text:
        sheet.write_string(row, place, text, *format)
