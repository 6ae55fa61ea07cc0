"""Statistics of columns with gaps, and sample annotations as numbers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from markerbench.arrays import Matrix, Vector

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_NO_VALUE = frozenset({"na", "n/a", "nan", "null", "#n/a", "-", "?", "unknown", "missing"})


def known_cells(cells: Sequence[str]) -> list[str]:
    """Empty where a cell only says that the value is not known."""
    return ["" if cell.lower() in _NO_VALUE else cell for cell in map(str.strip, cells)]


def annotation_numbers(cells: Sequence[str]) -> Vector:
    """NaN where a cell is no number. A comma is a decimal mark unless all may mark thousands."""
    cells = [cell.strip() for cell in cells]
    numbers = [cell if _NUMBER.fullmatch(cell) else "nan" for cell in cells]
    thousands = all(_THOUSANDS.fullmatch(cell) for cell in numbers if "," in cell)
    return np.array([float(cell.replace(",", "" if thousands else ".")) for cell in numbers])


def run_positions(cells: Sequence[str]) -> Vector:
    """Numbers, or ISO 8601 times as seconds; NaN where a cell is neither."""
    positions = annotation_numbers(cells)
    for row in np.flatnonzero(np.isnan(positions)).tolist():
        with suppress(ValueError):
            time = datetime.fromisoformat(cells[row].strip())
            positions[row] = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return positions


def column_means(values: Matrix) -> Vector:
    """NaN for a column with no value, without numpy's warning."""
    present = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.asarray(values.sum(axis=0, where=present) / present.sum(axis=0))


def column_deviations(values: Matrix) -> Vector:
    """Standard deviations over n - 1; NaN for a column with fewer than two values."""
    counts = (~np.isnan(values)).sum(axis=0)
    squares = np.nansum(np.square(values - column_means(values)), axis=0)
    return np.asarray(np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan)))


def column_quantiles(values: Matrix, shares: Sequence[float]) -> Matrix:
    """As `np.nanquantile`, which is many times slower and warns of empty columns."""
    ordered = np.array(values.T, order="C")
    ordered.sort(axis=1)  # NaN sorts last
    places = np.outer(shares, np.maximum((~np.isnan(ordered)).sum(axis=1) - 1, 0))
    columns = np.arange(len(ordered))
    below = ordered[columns, np.floor(places).astype(np.int64)]
    above = ordered[columns, np.ceil(places).astype(np.int64)]
    return np.asarray(below + (above - below) * (places % 1))


def column_medians(values: Matrix) -> Vector:
    return np.asarray(column_quantiles(values, [0.5])[0])


def relative_deviations(intensities: Matrix) -> Vector:
    """Each column's RSD in per cent; NaN with fewer than three values."""
    enough = (~np.isnan(intensities)).sum(axis=0) >= 3
    return np.where(
        enough, 100 * column_deviations(intensities) / column_means(intensities), np.nan
    )
