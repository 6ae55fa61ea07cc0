"""Where on a sheet the table starts, and which rows in it are not entries."""

import numpy as np

from markerbench.arrays import Mask
from markerbench.notices import InputError
from markerbench.reading.grid import Cells
from markerbench.reading.numbers import BELOW_LIMIT, EMPTY, MISSING, NUMBER

_MOST_TITLE_ROWS = 200


def header_row(cells: Cells, name: str) -> int:
    """The first row that is about as full as the fullest. Titles and notes above it are not."""
    rows = np.flatnonzero((cells.kinds != EMPTY).any(axis=1))[:_MOST_TITLE_ROWS]
    if len(rows) == 0:
        raise InputError(f"{name} is empty. Choose the file or sheet that holds the table.")
    filled = cells.kinds[rows] != EMPTY
    counts = filled.sum(axis=1)
    ends = cells.width - filled[:, ::-1].argmax(axis=1)
    full = counts >= 0.6 * counts.max()
    reaches_across = ends >= 0.8 * np.median(ends[full])
    return int(rows[np.argmax(full & reaches_across)])


def holds_units(cells: Cells, row: int) -> bool:
    """Whether the row under a header has neither a name nor a number."""
    if row >= cells.height:
        return False
    kinds = cells.kinds[row]
    return kinds[0] in (EMPTY, MISSING) and not np.isin(kinds, (NUMBER, BELOW_LIMIT)).any()


def table_rows(cells: Cells, top: int, left: int) -> Mask:
    """The header and the rows below it, less comments, repeated headers and footnotes."""
    kinds = cells.kinds
    filled = (kinds != EMPTY).sum(axis=1)
    keep: Mask = filled > 0
    keep[:top] = False
    header = cells.row(top)
    first_cells = cells.column(left)
    for row in np.flatnonzero(keep).tolist()[1:]:
        is_comment = first_cells[row].startswith("#") and NUMBER not in kinds[row]
        if is_comment:
            keep[row] = False
        elif first_cells[row] == header[left] and cells.row(row) == header:
            keep[row] = False
            keep[row - 1] &= filled[row - 1] > 1  # the title of a section
    after_gap = False
    last_full = int(np.flatnonzero(filled >= 0.5 * filled[top])[-1])
    for row in range(last_full + 1, cells.height):
        after_gap |= filled[row] == 0
        is_note = cells.grid.lengths[row] == 1 or len(first_cells[row].split()) > 2
        if after_gap or (filled[row] == 1 and is_note):
            keep[row] = False
    return keep
