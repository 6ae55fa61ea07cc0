"""Sheets on which each sample has a list of its own, so that a row is not one feature."""

from collections import defaultdict

import numpy as np

from markerbench.notices import InputError, listed
from markerbench.reading import headings
from markerbench.reading.covariates import is_index
from markerbench.reading.grid import Cells, column_letters
from markerbench.reading.headings import words
from markerbench.reading.numbers import EMPTY, NUMBER, TEXT
from markerbench.reading.quantities import is_measure, split_heading

ALIGN_THEM = (
    "Align the peaks in your software, and export one table with a row for each feature and a "
    "column for each sample."
)
_FEWEST_LISTS = 3
_KEYS = (headings.FEATURE_NAME, headings.SPECTRAL_AXIS, headings.MASS, headings.RETENTION)


def repeated_keys(cells: Cells, top: int) -> list[int]:
    """Where lists stand side by side, the columns that hold each list's names or axis.

    Lists that do not agree row by row are refused.
    """
    for row in range(top, min(top + 2, cells.height)):
        keys = _key_columns(cells, row)
        if not keys:
            continue
        body = row + 1 + np.flatnonzero(cells.kinds[row + 1 :, keys[1] :].any(axis=1))
        if not len(body):
            break
        numbers = cells.numbers[:, keys][body]
        are_names = 2 * (cells.kinds[body, keys[0]] == TEXT).sum() > len(body)
        ahead = np.flatnonzero((cells.kinds[body, : keys[0]] != EMPTY).any(axis=0))
        only_counted = all(is_index(cells.numbers[body, column]) for column in ahead)
        are_sorted = not (np.diff(numbers, axis=0) < 0).any()
        if len(ahead) and not are_names and not (only_counted and are_sorted):
            break  # an earlier column says what each row is
        if are_names:
            names = np.array(list(cells.columns(keys).values()), dtype=object).T[body]
            differ = (names != names[:, :1]) & (names != "")
        else:
            steps = np.diff(np.unique(numbers[:, 0][np.isfinite(numbers[:, 0])]))
            tolerance = np.median(steps) / 4 if len(steps) else 0
            differ = ~(np.abs(numbers - numbers[:, :1]) <= tolerance) & np.isfinite(numbers)
        if differ.any():
            at, other = np.argwhere(differ)[0]
            first, second = (
                f"{cells.address(body[at], column)} holds “{cells.text(body[at], column)}”"
                for column in (keys[0], keys[other])
            )
            raise InputError(
                f"The sheet has {len(keys)} lists side by side (columns "
                f"{listed(map(column_letters, keys), most=3)}), and their rows do not match: "
                f"{first}, but {second}. {ALIGN_THEM}"
            )
        return keys
    return []


def _key_columns(cells: Cells, row: int) -> list[int]:
    """Columns at even steps that all name the features, or give their place on an axis."""

    def found_in(header: list[str]) -> list[int]:
        columns = defaultdict(list)
        for column, heading in enumerate(header):
            meaning = split_heading(heading)[1] or heading
            columns[words(meaning)].append(column)
        fitting = (
            own
            for key in _KEYS
            for meaning, own in columns.items()
            if len(own) >= _FEWEST_LISTS and key.search(meaning) and np.diff(own).min() > 1
        )
        return next(fitting, [])

    return found_in(cells.row(row)) if found_in(cells.grid.opening(row, 100)) else []


def require_single_table(cells: Cells, top: int) -> None:
    """Refuse a report that has a titled table for each sample or for each compound."""
    filled = cells.kinds != EMPTY
    rows = np.flatnonzero(filled.any(axis=1))
    is_title = filled[rows].sum(axis=1) == 1
    under_titles = [row for row in rows[1:][is_title[:-1]] if NUMBER not in cells.kinds[row]]
    header = cells.row(top)
    starts = [int(row) for row in under_titles if cells.row(row) == header]
    if len(starts) > 1 and any(map(is_measure, header)):
        raise InputError(
            f"The sheet has {len(starts)} tables, one below another, each with its own title (see "
            f"rows {listed((str(row + 1) for row in starts), most=3)}). Export one table of all "
            "samples and compounds, or one list with a column each for sample, compound and area."
        )
