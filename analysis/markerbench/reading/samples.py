"""Which rows of a plain table are samples, and which name or describe the features."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from markerbench.arrays import Indices, Mask
from markerbench.reading import headings
from markerbench.reading.covariates import EDGE, guess_columns, is_index
from markerbench.reading.extent import holds_units
from markerbench.reading.grid import Cells
from markerbench.reading.headings import words
from markerbench.reading.layout import Role
from markerbench.reading.numbers import EMPTY, NUMBER, TEXT
from markerbench.reading.spectra import is_monotonic


def guess_roles(cells: Cells, rows: Indices, columns: Indices) -> tuple[list[Role], list[Role]]:
    """Of every row and column, given samples in rows."""
    row_roles: list[Role] = ["ignored"] * cells.height
    column_roles: list[Role] = ["ignored"] * cells.width
    kinds = cells.kinds[np.ix_(rows, columns)]
    numeric = (kinds[1:] == NUMBER).sum(axis=0) >= np.maximum(1, (kinds[1:] == TEXT).sum(axis=0))
    numeric[0] &= len(columns) == 1
    first_cells = [words(cell) for cell in cells.column(int(columns[0]))]
    block = kinds[:, numeric]
    wordy = (block == TEXT).sum(axis=1) > (block == NUMBER).sum(axis=1)
    blank = (block == EMPTY).all(axis=1)
    times = Counter(first_cells)
    names = [first_cells[row] for row in rows]
    is_fact = np.array([times[name] == 1 and headings.describes_features(name) for name in names])
    if cells.is_turned:
        is_fact |= _about_peaks(names, is_fact | wordy)
    elif len(rows) > 1:
        is_fact[1] |= holds_units(cells, int(rows[1]))
    labelled = _share_a_label(cells, rows, columns[1:][~numeric[1:]], ~(is_fact | wordy))
    is_fact &= ~labelled
    wordy &= ~labelled
    # The features' names may come last, or be absent, so that the first column is a sample.
    first = cells.numbers[rows[0], columns[numeric]]
    opens_with_a_sample = (
        cells.is_turned
        and headings.in_series(names, fewest=2)[0]
        and not (wordy[0] or is_monotonic(first) or is_index(first))
    )
    is_summary = headings.summaries(names)
    in_head = True
    for index, row in enumerate(rows.tolist()):
        if (index == 0 and not opens_with_a_sample) or is_fact[index] or (in_head and wordy[index]):
            row_roles[row] = "feature_annotation"
        elif wordy[index] and (not cells.is_turned or (block[index] != NUMBER).all()):
            row_roles[row] = "feature_annotation" if cells.is_turned else "sample"
        elif is_summary[index] or (
            in_head and blank[index] and not cells.is_turned and (kinds[index, 1:] == EMPTY).all()
        ):
            row_roles[row] = "ignored"
        elif in_head and cells.is_turned and is_index(cells.numbers[row, columns[numeric]]):
            row_roles[row] = "feature_annotation"
        else:
            row_roles[row], in_head = "sample", False
    samples = np.array([row for row in rows if row_roles[row] == "sample"], dtype=np.int64)
    head = [row for row in rows.tolist() if row_roles[row] == "feature_annotation"]
    titles = [""] * cells.width
    if head:
        header = _names_row(cells, head, first_cells)
        if len(samples) and _is_a_sample(cells, header, samples, columns, numeric):
            row_roles[header], samples = "sample", np.append(header, samples)
        else:
            row_roles[header], titles = "feature_name", _column_headings(cells, [header, *head])
    if len(samples):
        for column, role in guess_columns(cells, samples, columns, titles).items():
            column_roles[column] = role
    if (
        "sample_name" in column_roles[columns[0] + 1 :]
    ):  # the first column did not show the summaries
        line = cells.column(column_roles.index("sample_name"))
        for row in compress(samples, headings.summaries([words(line[row]) for row in samples])):
            row_roles[row] = "ignored"
    return row_roles, column_roles


def _names_row(cells: Cells, head: list[int], first_cells: list[str]) -> int:
    """Of the rows about features, the one that names them."""
    named = (row for row in head if headings.FEATURE_NAME.search(first_cells[row]))
    texts = (row for row in head if cells.is_turned and first_cells[row] == "name")
    varied = cells.rows(row for row in head[:3] if row < head[0] + 3)
    counts = {row: len(set(line)) for row, line in varied.items()}  # names, unlike classes, differ
    first_varied = next(row for row, count in counts.items() if 2 * count >= max(counts.values()))
    return next(named, next(texts, first_varied))


def _about_peaks(names: list[str], known: Mask) -> Mask:
    """Numeric columns that describe the features, by their headings or their place among such."""
    found = np.array([headings.describes_peaks(name) for name in names])
    numbered = np.flatnonzero(~known & [headings.is_numbered(name) for name in names])
    if len(numbered) > 1:
        ahead = np.flatnonzero((known | found)[: numbered[0]])
        found[: ahead.max(initial=0)] = True
    return found


def _share_a_label(cells: Cells, rows: Indices, label_columns: Indices, plain: Mask) -> Mask:
    """A row in one of the groups is a sample, even if it is named RT or holds only words."""
    found = np.zeros(len(rows), dtype=bool)
    for column, line in cells.columns(label_columns[:3]).items():
        labels = [line[row] if cells.kinds[row, column] == TEXT else "" for row in rows]
        groups = set(compress(labels[1:], plain[1:])) - {""}
        found |= [label in groups for label in labels]
    return found


def _column_headings(cells: Cells, head: Sequence[int]) -> list[str]:
    lines = cells.rows(dict.fromkeys(head)).values()
    return [next(filter(None, stack), "") for stack in zip(*lines, strict=True)]


def _is_a_sample(cells: Cells, row: int, samples: Indices, columns: Indices, numeric: Mask) -> bool:
    """Whether the supposed header is the first sample of a table that has none."""
    first = cells.numbers[row, columns[numeric]]
    if not len(first) or np.isnan(first).any() or is_monotonic(first) or is_index(first):
        return False
    labels = cells.columns(columns[~numeric][:EDGE]).values()
    return any(line[row] in {line[sample] for sample in samples} - {""} for line in labels) or bool(
        (cells.kinds[row, columns] == NUMBER).all()
    )
