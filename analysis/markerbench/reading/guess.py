"""The layout of a table that no particular software wrote."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import compress

import numpy as np

from markerbench.arrays import Indices, Mask
from markerbench.notices import InputError, Notice
from markerbench.reading import headings
from markerbench.reading.assembly import sample_columns
from markerbench.reading.covariates import EDGE, guess_columns, is_index, without_copies
from markerbench.reading.extent import header_row, holds_units
from markerbench.reading.grid import Cells
from markerbench.reading.headings import words
from markerbench.reading.layout import DESIGN_ROLES, Axis, Layout, Reading, Role
from markerbench.reading.numbers import EMPTY, NUMBER, TEXT
from markerbench.reading.orientation import CONVINCING, evidence_for_rows
from markerbench.reading.quantities import one_quantity
from markerbench.reading.roles import suggest_roles
from markerbench.reading.spectra import is_monotonic
from markerbench.reading.unaligned import repeated_keys, require_single_table


def plain_table(cells: Cells, name: str, samples_in: Axis | None = None) -> Reading:
    top = header_row(cells, name)
    require_single_table(cells, top)
    keys = repeated_keys(cells, top)
    choice = one_quantity(cells, top)
    # The first of several equal axes stays, as it names the features.
    left_out = {*choice.left_out, *keys[1:]} - set(keys[:1])
    shown = choice.cells.grid
    reading = _guessed(
        replace(cells, grid=shown.without(left_out) if left_out else shown), name, samples_in
    )
    return replace(reading, grid=shown, notices=(*reading.notices, *choice.notices))


def _guessed(cells: Cells, name: str, samples_in: Axis | None) -> Reading:
    top = header_row(cells, name)
    if not (cells.kinds[top + 1 :] != EMPTY).any():
        raise InputError(f"{name} has only one row. Export it again with its measurements.")
    left = int((cells.kinds[top:] != EMPTY).any(axis=0).argmax())
    notices = []
    if samples_in is None:
        evidence = evidence_for_rows(cells, top, left)
        samples_in = "rows" if evidence > -0.5 else "columns"
        if abs(evidence) < CONVINCING:
            message = (
                f"It is unclear which way round the table is. Its {samples_in} became samples."
            )
            remedy = "If they are features, turn the table under Data > Review the import."
            notices.append(Notice("orientation-guessed", "warning", message, remedy))
    turned = samples_in == "columns"
    in_table = _table_rows(cells, top, left)
    in_columns = (cells.kinds[in_table] != EMPTY).any(axis=0)
    rows, columns = np.flatnonzero(in_table), np.flatnonzero(in_columns)
    lines = _roles(cells.turned(turned), *((columns, rows) if turned else (rows, columns)))
    row_roles, column_roles = reversed(lines) if turned else lines
    layout = Layout(samples_in, tuple(row_roles), tuple(column_roles), cells.decimal)
    if turned:
        if holds_units(cells, top + 1) and layout.rows[top + 1] == "feature":
            layout = layout.with_role("rows", [top + 1], "ignored")
        layout = _with_labels_above_runs(cells, layout, top)
    else:
        layout = _with_labels_beside_runs(cells, layout, top)
    return with_design(without_copies(Reading(cells.grid, layout, notices=tuple(notices))))


def with_design(reading: Reading) -> Reading:
    """Give the group, subject, batch and order roles to the annotations that suit them."""
    layout = reading.layout
    names, columns = sample_columns(reading)
    suggested = asdict(suggest_roles(names, dict(columns.values())))
    for role in DESIGN_ROLES:
        lines = [line for line, (heading, _) in columns.items() if heading == suggested[role]]
        if not layout.having(role):
            free = [
                line for line in lines if layout.roles(layout.features_in)[line] == "annotation"
            ]
            layout = layout.with_role(layout.features_in, free, role)
    return replace(reading, layout=layout)


def _table_rows(cells: Cells, top: int, left: int) -> Mask:
    """The header and the rows below it, less comments, repeated headers and footnotes."""
    kinds = cells.kinds
    filled = (kinds != EMPTY).sum(axis=1)
    keep: Mask = filled > 0
    keep[:top] = False
    header = cells.row(top)
    first_cells = cells.column(left)
    for row in np.flatnonzero(keep).tolist()[1:]:
        is_comment = first_cells[row].startswith("#") and NUMBER not in kinds[row]
        if is_comment or (first_cells[row] == header[left] and cells.row(row) == header):
            keep[row] = False
    after_gap = False
    last_full = int(np.flatnonzero(filled >= 0.5 * filled[top])[-1])
    for row in range(last_full + 1, cells.height):
        after_gap |= filled[row] == 0
        is_note = cells.grid.lengths[row] == 1 or len(first_cells[row].split()) > 2
        if after_gap or (filled[row] == 1 and is_note):
            keep[row] = False
    return keep


def _roles(cells: Cells, rows: Indices, columns: Indices) -> tuple[list[Role], list[Role]]:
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
    is_summary = np.array(headings.summaries(names))
    if len(columns) > 1 and not numeric[1]:  # the names may follow the groups
        second_cells = cells.column(int(columns[1]))
        is_summary |= headings.summaries([words(second_cells[row]) for row in rows])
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


def _with_labels_above_runs(cells: Cells, layout: Layout, top: int) -> Layout:
    """Merged cells leave a group's name above only the first of its samples."""
    samples = layout.having("sample")
    for row in range(max(top - 1, 0), min(top + 2, cells.height)):
        if row == top or layout.rows[row] == "feature":
            continue
        if _labels_runs(cells.row(row), samples):
            return replace(layout.with_role("rows", [row], "annotation"), carried=frozenset([row]))
    return layout


def _with_labels_beside_runs(cells: Cells, layout: Layout, top: int) -> Layout:
    """Or beside it. Only the groups are carried down, as a column of notes looks the same."""
    samples = layout.having("sample")
    groups = (
        c for c in layout.having("annotation") if headings.GROUP.search(words(cells.text(top, c)))
    )
    carried = (c for c, line in cells.columns(groups).items() if _labels_runs(line, samples))
    return replace(layout, carried=frozenset(carried))


def _labels_runs(line: list[str], samples: list[int]) -> bool:
    labels = [line[sample] for sample in samples if line[sample]]
    is_sparse = 2 <= len(labels) == len(set(labels)) <= len(samples) / 2
    return is_sparse and bool(line[samples[0]])
