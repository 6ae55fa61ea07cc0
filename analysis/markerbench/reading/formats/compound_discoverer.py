"""The Compounds table of Thermo's Compound Discoverer."""

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_all,
    find_header,
    with_samples_headed,
)
from markerbench.reading.grid import Cells
from markerbench.reading.layout import Reading

_FILE = r" (.+?)(?:\.raw)?(?: \(F\d+\))?"
_QUANTITIES = {"areas": "Area:" + _FILE, "normalised areas": r"Norm\. Area:" + _FILE}


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, r"(Norm\. )?Area: .+")
    if found is None:
        return None
    row, header = found
    per_sample = find_all(header, r".*\(F\d+\)|(Norm\. |Group )?Area: .*")
    name = find(header, "Name")
    rows = _main_rows(cells, row, header)
    reading = features_in_rows(
        cells, "Compound Discoverer", row, [], name=name, ignored=per_sample, rows=rows
    )
    return with_samples_headed(reading, header, _QUANTITIES)


def _main_rows(cells: Cells, top: int, header: list[str]) -> list[int] | None:
    """Related tables may be exported too, below each compound and one column to the right."""
    checked = find(header[:-1], "Checked")
    if checked is None or "Checked" not in cells.column(checked + 1):
        return None
    return [row for row in find_all(cells.column(checked), "(?!Tags).+") if row > top]
