"""MS-DIAL's alignment result."""

from dataclasses import replace

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    filled_lines,
    find,
    find_all,
    find_header,
    likely_samples,
    numeric_columns,
)
from markerbench.reading.layout import Axis, Reading

_ABOVE_THE_HEADER = ("Class", "File type", "Injection order", "Batch ID")
_LAST_ANNOTATION = ("MS/MS spectrum", "EI spectrum", "Spectrum reference file name")


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "Alignment ID|Metabolite name", r"Average (Rt.*|Mz|RI)")
    if found is None and (types := find_header(cells, "File type")):
        found = find_header(cells, "Alignment ID|Metabolite name")
        found = found if found and found[0] > types[0] else None
    if found is None:
        return None
    row, header = found
    above = cells.rows(range(row))
    corners = (find(line, *_ABOVE_THE_HEADER) for line in above.values())
    corner = next((c for c in corners if c is not None), None)
    headings: dict[tuple[Axis, int], str] = {}
    if corner is not None:
        about = filled_lines(cells, range(row), [corner])
        samples = numeric_columns(cells, row, range(corner + 1, cells.width))
    else:
        # The column with those rows' titles also holds the spectra, so people often delete it.
        start = (find(header, *_LAST_ANNOTATION) or 0) + 1
        samples = likely_samples(cells, row, range(start, cells.width))
        about = filled_lines(cells, range(row), samples[-1:])
        if about:
            samples = [column for column in samples if above[about[0]][column]]
        if len(about) == len(_ABOVE_THE_HEADER):
            headings = {("rows", r): h for r, h in zip(about, _ABOVE_THE_HEADER, strict=True)}
    summaries = {column for line in above.values() for column in find_all(line, "Average|Stdev")}
    summaries = summaries or _classes_twice(header, samples)
    reading = features_in_rows(
        cells,
        "MS-DIAL",
        row,
        [column for column in samples if column not in summaries],
        name=find(header, "Metabolite name"),
        identifier=find(header, "Alignment ID"),
        ignored=[*summaries, *find_all(header, "(MS1 isotopic|MS/MS|EI) spectrum")],
        about_samples=dict.fromkeys(about, "annotation"),
        corner=corner,
    )
    layout = replace(reading.layout, headings={**reading.layout.headings, **headings})
    return replace(reading, layout=layout)


def _classes_twice(header: list[str], columns: list[int]) -> set[int]:
    """The last columns name each class twice: for its average, then its standard deviation."""
    names = [header[column] for column in columns]
    for size in range(len(names) // 3, 0, -1):
        if names[-size:] == names[-2 * size : -size]:
            return set(columns[-2 * size :])
    return set()
