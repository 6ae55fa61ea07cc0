"""Where on a sheet the table starts, and which rows in it are not entries."""

import numpy as np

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
