"""The compound measurements of Progenesis QI."""

from dataclasses import replace

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_all,
    find_header,
    noting,
    numeric_columns,
)
from markerbench.reading.layout import Reading

_BLOCKS = ("Raw abundance", "Normali[sz]ed abundance")
_AFTER_THE_RUNS = "Accepted .*|Adducts|Formula|Score|Compound Link"


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "|".join(_BLOCKS))
    below = found and find_header(cells, "Compound|Accession|m/z|Retention time.*")
    if found is None or below is None:
        return None
    (top, titles), (row, header) = found, below
    conditions = cells.row(top + 1)
    start = find(titles, *_BLOCKS)
    if start is None or row <= top:
        return None
    starts = find_all(titles, ".+")
    tail = min([*find_all(conditions, "Tags"), *find_all(header, _AFTER_THE_RUNS), cells.width])
    end = min([*(column for column in starts if column > start), tail])
    if start > starts[0]:  # every block lists the same runs
        end = min(end, start + starts[1] - starts[0])
    reading = features_in_rows(
        cells,
        "Progenesis QI",
        row,
        numeric_columns(cells, row, range(start, end)),
        name=find(header, "Accepted Description"),
        identifier=find(header, "Compound", "Accession"),
        ignored=range(starts[0], tail),
        about_samples={top + 1: "annotation"} if row > top + 1 else None,
    )
    layout = replace(
        reading.layout, headings={("rows", top + 1): "Condition"}, carried=frozenset([top + 1])
    )
    return noting(replace(reading, layout=layout), titles[start].lower() + "s")
