"""A file or pasted text, opened once, as named sheets of cells."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markerbench.notices import InputError, listed
from markerbench.reading.grid import Cells, Grid
from markerbench.reading.numbers import DecimalMark
from markerbench.reading.text import decoded, text_grid
from markerbench.reading.workbook import Workbook, is_workbook

MOST_BYTES = 2_000_000_000


@dataclass(frozen=True, eq=False)
class TableFile:
    name: str
    path: Path | None  # None for pasted text
    sha256: str
    sheets: tuple[str, ...]  # text has one, with an empty name
    grid: Callable[[str], Grid]  # reads a sheet the first time that it is asked for
    companions: tuple[Path, ...] = ()  # sheets that the user gave along with it
    decimal: DecimalMark | None = None  # if the user has said

    def cells(self, sheet: str) -> Cells:
        if sheet not in self.sheets:
            known = listed((f"“{name}”" for name in self.sheets if name), most=12)
            remedy = f"Its sheets are {known}." if known else "It is not a workbook."
            raise InputError(f"{self.name} has no sheet “{sheet}”. {remedy}")
        grid = self.grid(sheet)
        return Cells(grid, self.decimal or grid.decimal)

    def beside(self, pattern: str) -> list[Path]:
        """The companions whose names fit the pattern or, failing those, the neighbours that do."""
        given = [path for path in self.companions if Path(path.name.lower()).match(pattern.lower())]
        if given or self.path is None:
            return given
        return sorted(self.path.parent.glob(pattern))


def open_table(path: Path) -> TableFile:
    """Whether a file is text or a workbook is told from its content, not its name."""
    try:
        if not path.is_file():
            raise InputError(f"There is no file at {path}. Check the name and the folder.")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(
                f"{path.name} is larger than the limit of {MOST_BYTES / 1e9:g} GB. "
                "Export a peak table with fewer features or columns."
            )
        data = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path.name} cannot be read ({error.strerror}). Close it in other programs, or copy "
            "it to a folder of your own."
        ) from error
    digest = hashlib.sha256(data).hexdigest()
    if is_workbook(data):
        workbook = Workbook(data)
        return TableFile(path.stem, path, digest, workbook.sheets, cache(workbook.grid))
    grid = text_grid(decoded(data))
    return TableFile(path.stem, path, digest, ("",), lambda _: grid)


def paste_table(text: str) -> TableFile:
    grid = text_grid(io.StringIO(text, newline=""))
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    return TableFile("Pasted table", None, digest, ("",), lambda _: grid)
