"""Exports of Biocrates' MetIDQ and WebIDQ."""

from dataclasses import replace

import numpy as np

from markerbench.dataset import Source
from markerbench.notices import Notice, counted
from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import filled_lines, find, find_all, find_header
from markerbench.reading.grid import Cells
from markerbench.reading.layout import Layout, Reading, Role
from markerbench.reading.numbers import BELOW_LIMIT, EMPTY, NUMBER, TEXT


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "(Plate|Sample) Bar ?Code", "Sample Type")
    if found is None or found[0] + 1 == cells.height:
        return None
    top, header = found
    corner = find(cells.row(top + 1), "Class") or find(header, "Measurement Time")
    if corner is None:
        return None
    statuses = [column for column in find_all(header, ".+ Status") if column > corner]
    features = sorted({c for c in find_all(header, ".+") if c > corner} - set(statuses))
    columns: list[Role] = ["annotation" if c <= corner else "ignored" for c in range(cells.width)]
    for column in features:
        columns[column] = "feature"
    name = find(header, "Sample Identification", "Sample Bar ?Code")
    if name is not None:
        columns[name] = "sample_name"

    # Intensities, areas and so on may follow the concentrations, each block under a title.
    titles = find_all(cells.column(0), "#(Met|Web)IDQ.*")
    end = next((row for row in titles if row > top), cells.height)
    sample_type = find_all(header, "Sample Type")[0]
    rows: list[Role] = ["ignored"] * cells.height
    rows[top] = "feature_name"
    for row in filled_lines(cells, range(top + 1, end), features):
        is_sample = (cells.kinds[row, [sample_type, name or 0]] != EMPTY).all()
        if is_sample:
            rows[row] = "sample"
        elif cells.text(row, corner):
            rows[row] = "feature_annotation"
    samples = [row for row, role in enumerate(rows) if role == "sample"]
    for column in features:
        if (cells.kinds[samples, column] == TEXT).all():
            columns[column] = "annotation"
    layout = Layout(
        "rows",
        tuple(rows),
        tuple(columns),
        cells.decimal,
        {
            ("rows", row): cells.text(row, corner)
            for row in range(top + 1, end)
            if rows[row] == "feature_annotation"
        },
    )
    reading = Reading(cells.grid, layout, Source("Biocrates"))
    return replace(reading, notices=_flagged(cells, samples, statuses))


def _flagged(cells: Cells, samples: list[int], statuses: list[int]) -> tuple[Notice, ...]:
    rows, columns = np.array(samples, dtype=np.int64), np.array(statuses, dtype=np.int64)
    flags, values = cells.kinds[np.ix_(rows, columns)], cells.kinds[np.ix_(rows, columns - 1)]
    count = int(((flags == BELOW_LIMIT) & (values == NUMBER)).sum())
    message = (
        f"The Status columns mark {counted(count, 'value')} as below a limit. "
        "The numbers were kept as written."
    )
    return (Notice("flagged-below-limit", "info", message),) if count else ()
