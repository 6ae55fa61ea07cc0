"""MS-DIAL's alignment result."""

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    filled_lines,
    find,
    find_all,
    find_header,
    numeric_columns,
)
from markerbench.reading.layout import Reading


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "Alignment ID|Metabolite name", r"Average (Rt.*|Mz|RI)")
    if found is None:
        return None
    row, header = found
    above = cells.rows(range(row)).values()
    corners = (find(line, "Class", "File type") for line in above)
    corner = next(
        (c for c in corners if c is not None), find(header, "MS/MS spectrum", "EI spectrum")
    )
    if corner is None:
        return None
    summaries = {column for line in above for column in find_all(line, "Average|Stdev")}
    after = (column for column in range(corner + 1, cells.width) if column not in summaries)
    samples = numeric_columns(cells, row, after)
    return features_in_rows(
        cells,
        "MS-DIAL",
        row,
        samples,
        name=find(header, "Metabolite name"),
        identifier=find(header, "Alignment ID"),
        ignored=[*summaries, *find_all(header, "(MS1 isotopic|MS/MS|EI) spectrum")],
        about_samples=dict.fromkeys(filled_lines(cells, range(row), [corner]), "annotation"),
        corner=corner,
    )
