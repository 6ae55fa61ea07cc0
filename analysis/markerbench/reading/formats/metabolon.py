"""Metabolon's client workbooks: the older single sheet, and the newer linked sheets."""

from dataclasses import replace
from statistics import mode

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    filled_lines,
    find,
    find_all,
    find_header,
    listed_features,
)
from markerbench.reading.layout import Reading, Role
from markerbench.reading.numbers import NUMBER, TEXT
from markerbench.reading.sheets import as_sheet


def recognise(file: TableFile, sheet: str) -> Reading | None:
    return _linked_sheets(file, sheet) or _single_sheet(file, sheet)


def _linked_sheets(file: TableFile, sheet: str) -> Reading | None:
    chemicals = find(file.sheets, "Chemical Annotation.*")
    if chemicals is None or find_header(file.cells(sheet), "PARENT_SAMPLE_NAME") is None:
        return None
    reading = listed_features(
        file, sheet, "Metabolon", file.sheets[chemicals], "CHEM_ID", "CHEMICAL_NAME"
    )
    if reading is None:
        return None
    names = [file.sheets[index] for index in find_all(file.sheets, "Sample Meta ?Data.*")[:1]]
    return replace(reading, sheets=(*reading.sheets, *(as_sheet(n, file.cells(n)) for n in names)))


def _single_sheet(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "BIOCHEMICAL( NAME)?", "(SUPER|SUB)[ _]PATHWAY|COMP[ _]ID")
    if found is None:
        return None
    row, header = found
    # The samples' attributes are stacked above the header, and titled in one column.
    above = cells.rows(filled_lines(cells, range(row), range(cells.width // 2, cells.width)))
    if not above:
        return None
    corner = mode(find_all(line, ".+")[0] for line in above.values())
    titles = [line[corner] for line in above.values()]
    names = list(above)[find(titles, "SAMPLE[ _]NAME", "PARENT_SAMPLE_NAME", ".*") or 0]
    about: dict[int, Role] = dict.fromkeys([*above, row], "annotation")
    kinds = cells.kinds[row + 1 :]
    are_remarks = (kinds == TEXT).any(axis=0) & ~(kinds == NUMBER).any(axis=0)
    reading = features_in_rows(
        cells,
        "Metabolon",
        row,
        [
            column
            for column in find_all(above[names], ".+")
            if column > corner and not are_remarks[column]
        ],
        name=find(header, "BIOCHEMICAL( NAME)?"),
        about_samples=about | {names: "sample_name"},
        corner=corner,
    )
    # The corner holds two headings, such as “Group   HMDB_ID”: one for its row, one for its column.
    across, _, down = " ".join(header[corner].split()).rpartition(" ")
    headings = dict(reading.layout.headings)
    headings["rows", row], headings["columns", corner] = across or "Group", down
    return replace(reading, layout=replace(reading.layout, headings=headings))
