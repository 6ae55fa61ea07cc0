"""The sheets of an Excel or OpenDocument workbook as grids."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO

from markerbench.notices import InputError
from markerbench.reading.grid import Grid, column_letters, joined
from markerbench.reading.numbers import STORED_NUMBER

MOST_UNPACKED_BYTES = 1_000_000_000
_MOST_PACKING = 100  # real sheets shrink 5 to 20 times
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


class Workbook:
    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _explaining_damage():
            if data.startswith(_ZIP):
                _require_modest_archive(data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        shown = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        self.sheets = tuple(sheet.name for sheet in shown or sheets)

    def grid(self, name: str) -> Grid:
        with _explaining_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end is None:
            return Grid([])
        width = sheet.end[1] + 1
        # Rows come without the empty columns to their left, which cell addresses need.
        return Grid(
            joined([""] * (width - len(row)) + list(map(_text, row))) for row in sheet.iter_rows()
        )


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return STORED_NUMBER + repr(value).removesuffix(".0")
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value).replace(STORED_NUMBER, " ")


@contextmanager
def _explaining_damage() -> Iterator[None]:
    from python_calamine import CalamineError, PasswordError

    try:
        yield
    except PasswordError as error:
        raise InputError("The workbook has a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        if "limit exceeded" in str(error):
            raise InputError("A sheet has too many cells. Save the table alone as CSV.") from error
        raise InputError(
            "The file is damaged, cut short or not a workbook. If it is a zip archive, unpack it; "
            "otherwise save or download it again."
        ) from error


def _require_modest_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > min(MOST_UNPACKED_BYTES, 20_000_000 + _MOST_PACKING * len(data)):
            raise InputError(
                f"The workbook would unpack to {unpacked / 1e6:,.0f} MB, which is too much to "
                "open safely. Save the sheet with the measurements as CSV, and open that."
            )
        # Reading each part also proves its stated size, since zipfile checks the checksum.
        for part in archive.infolist():
            with archive.open(part) as stream:
                _require_modest_extent(stream)


def _require_modest_extent(part: IO[bytes]) -> None:
    """calamine sets memory aside for the whole rectangle around a sheet's cells."""
    height = width = filled = 0
    tail = b""
    while chunk := part.read(1 << 19):
        cells = _FILLED_CELL.findall(tail + chunk)
        tail = chunk[-200:]
        for letters in {letters for letters, _ in cells}:
            width = max(width, sum((c - 64) * 26**i for i, c in enumerate(reversed(letters))))
        height = max([height, *map(int, {row for _, row in cells})])
        filled += len(cells)
    if height * width > 5_000_000 + 100 * filled:
        raise InputError(
            f"A sheet reaches row {height:,} and column {column_letters(width - 1)} but is nearly "
            "empty. Delete the stray cells far from the table, and save it again."
        )
