"""What the recognisers share."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from markerbench.dataset import Source
from markerbench.notices import Notice, listed
from markerbench.reading.extent import header_row, holds_units
from markerbench.reading.files import TableFile
from markerbench.reading.grid import Cells
from markerbench.reading.headings import SUMMARY, describes_peaks, words
from markerbench.reading.layout import Axis, Layout, Reading, Role
from markerbench.reading.numbers import BELOW_LIMIT, EMPTY, NUMBER, TEXT
from markerbench.reading.quantities import quantity_notice
from markerbench.reading.sheets import as_sheet

_ROWS_SEARCHED = 40
_COLUMNS_SEARCHED = 200


def find_header(cells: Cells, *patterns: str) -> tuple[int, list[str]] | None:
    """The first row near the top in which every pattern fits some cell, whatever its case."""
    for row in range(min(cells.height, _ROWS_SEARCHED)):
        opening = cells.grid.opening(row, _COLUMNS_SEARCHED)
        if all(find(opening, pattern) is not None for pattern in patterns):
            return row, cells.row(row)
    return None


def find_all(texts: Iterable[str], pattern: str) -> list[int]:
    fits = re.compile(pattern, re.IGNORECASE).fullmatch
    return [index for index, text in enumerate(texts) if fits(text)]


def find(texts: Sequence[str], *patterns: str) -> int | None:
    """The first text that fits the first pattern that fits any."""
    return next((index for pattern in patterns for index in find_all(texts, pattern)), None)


def numeric_columns(
    cells: Cells, header: int, columns: Iterable[int], end: int | None = None
) -> list[int]:
    """Those with a heading and more measurements than words. One word may be a stray."""
    kinds = cells.kinds[header + 1 : end]
    measured = ((kinds == NUMBER) | (kinds == BELOW_LIMIT)).sum(axis=0)
    wordy = (kinds == TEXT).sum(axis=0) > np.maximum(measured, 1)
    return [c for c in columns if not wordy[c] and cells.kinds[header, c] != EMPTY]


def likely_samples(cells: Cells, header: int, columns: Iterable[int]) -> list[int]:
    """`numeric_columns`, where the format does not mark off the samples from the rest."""
    numeric = numeric_columns(cells, header, columns)
    return [c for c in numeric if not describes_peaks(words(cells.text(header, c)))]


def features_in_rows(
    cells: Cells,
    format_name: str,
    header: int,
    samples: Iterable[int],
    *,
    name: int | None = None,
    identifier: int | None = None,
    ignored: Iterable[int] = (),
    rows: Iterable[int] | None = None,
    about_samples: Mapping[int, Role] | None = None,
    corner: int | None = None,
) -> Reading:
    """The usual export: a feature in each row below the header, and a sample in some columns.

    `corner` is the column that holds the headings of the rows about samples.
    """
    filled = (cells.kinds != EMPTY).sum(axis=1)
    row_roles: list[Role] = ["ignored"] * cells.height
    for row in range(header + 1, cells.height) if rows is None else rows:
        if filled[row] > (rows is None):  # a lone cell below a table is a footnote
            row_roles[row] = "feature"
    totals = [row for row in range(header + 1, cells.height)[-5:] if _is_summary(cells, row)]
    for row in [*totals, *([header + 1] if holds_units(cells, header + 1) else [])]:
        row_roles[row] = "ignored"
    row_roles[header] = "sample_name"
    for row, role in (about_samples or {}).items():
        row_roles[row] = role
    headed = cells.kinds[header] != EMPTY
    column_roles: list[Role] = ["feature_annotation" if each else "ignored" for each in headed]
    assigned: dict[Role, Iterable[int | None]] = {
        "ignored": ignored,
        "sample": samples,
        "feature_id": [identifier],
        "feature_name": [name],
    }
    for role, columns in assigned.items():
        for column in columns:
            if column is not None:
                column_roles[column] = role
    headings: dict[tuple[Axis, int], str] = {}
    if corner is not None:
        headings = {("rows", row): cells.text(row, corner) for row in about_samples or ()}
    layout = Layout("columns", tuple(row_roles), tuple(column_roles), cells.decimal, headings)
    message = f"Left out as a summary of the rows above: row {listed(str(r + 1) for r in totals)}."
    notices = (Notice("summary-rows", "info", message),) if totals else ()
    return Reading(cells.grid, layout, Source(format_name), notices=notices)


def _is_summary(cells: Cells, row: int) -> bool:
    texts = np.flatnonzero(cells.kinds[row] == TEXT)
    return len(texts) == 1 and bool(SUMMARY.search(words(cells.text(row, int(texts[0])))))


def listed_features(
    file: TableFile, sheet: str, format_name: str, list_sheet: str, key: str, label: str
) -> Reading | None:
    """Samples in rows, where another sheet lists which columns are features and names them."""
    about = replace(as_sheet(list_sheet, file.cells(list_sheet)), label=label)
    cells = file.cells(sheet)
    top = header_row(cells, file.name)
    header, keys = cells.row(top), set(about.columns.get(key, ())) - {""}
    if keys.isdisjoint(header):
        return None
    rows: list[Role] = ["ignored"] * cells.height
    for row in filled_lines(cells, range(top, cells.height), range(cells.width)):
        if not (_is_summary(cells, row) or (row == top + 1 and holds_units(cells, row))):
            rows[row] = "sample"
    rows[top] = "feature_name"
    columns: list[Role] = ["feature" if heading in keys else "annotation" for heading in header]
    name = find(header, "(parent_)?sample[ _]?(id|name)?", "name|id")
    if name is not None:
        columns[name] = "sample_name"
    layout = Layout("rows", tuple(rows), tuple(columns), cells.decimal)
    return Reading(cells.grid, layout, Source(format_name), (about,))


def with_samples_headed(
    reading: Reading, header: Sequence[str], patterns: Mapping[str, str]
) -> Reading | None:
    """Of several quantities per sample, take the first present. A pattern's group is the name."""
    for quantity, pattern in patterns.items():
        if samples := find_all(header, pattern):
            layout = reading.layout.with_role("columns", samples, "sample")
            names = "(?i)" + pattern
            return noting(replace(reading, layout=replace(layout, name_pattern=names)), quantity)
    return None


def noting(reading: Reading, quantity: str) -> Reading:
    return replace(reading, notices=(*reading.notices, quantity_notice(quantity)))


def filled_lines(cells: Cells, rows: Iterable[int], columns: Sequence[int]) -> list[int]:
    """The rows that have something in any of the columns."""
    return [row for row in rows if np.any(cells.kinds[row, columns] != EMPTY)]
