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
    if found is None or found[0] + 2 >= cells.height:
        return None
    top, titles = found
    conditions, header = cells.row(top + 1), cells.row(top + 2)
    start = find(titles, *_BLOCKS)
    if start is None or find(header, "Compound") is None:
        return None
    starts = find_all(titles, ".+")
    tail = min([*find_all(conditions, "Tags"), *find_all(header, _AFTER_THE_RUNS), cells.width])
    end = min([*(column for column in starts if column > start), tail])
    if start > starts[0]:  # every block lists the same runs
        end = min(end, start + starts[1] - starts[0])
    reading = features_in_rows(
        cells,
        "Progenesis QI",
        top + 2,
        numeric_columns(cells, top + 2, range(start, end)),
        name=find(header, "Accepted Description"),
        identifier=find(header, "Compound"),
        ignored=range(starts[0], tail),
        about_samples={top + 1: "annotation"},
    )
    layout = replace(
        reading.layout, headings={("rows", top + 1): "Condition"}, carried=frozenset([top + 1])
    )
    return noting(replace(reading, layout=layout), titles[start].lower() + "s")
