"""The layout of a table that no particular software wrote."""

from dataclasses import asdict, replace

import numpy as np

from markerbench.notices import InputError, Notice
from markerbench.reading import headings
from markerbench.reading.assembly import sample_columns
from markerbench.reading.covariates import without_copies
from markerbench.reading.extent import header_row, holds_units, table_rows
from markerbench.reading.grid import Cells
from markerbench.reading.headings import words
from markerbench.reading.layout import DESIGN_ROLES, Axis, Layout, Reading
from markerbench.reading.numbers import EMPTY
from markerbench.reading.orientation import CONVINCING, evidence_for_rows
from markerbench.reading.quantities import one_quantity
from markerbench.reading.roles import suggest_roles
from markerbench.reading.samples import guess_roles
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
    in_table = table_rows(cells, top, left)
    in_columns = (cells.kinds[in_table] != EMPTY).any(axis=0)
    rows, columns = np.flatnonzero(in_table), np.flatnonzero(in_columns)
    lines = guess_roles(cells.turned(turned), *((columns, rows) if turned else (rows, columns)))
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
        c
        for c in layout.having("annotation")
        if headings.GROUP.fullmatch(words(cells.text(top, c)))
    )
    carried = (c for c, line in cells.columns(groups).items() if _labels_runs(line, samples))
    return replace(layout, carried=frozenset(carried))


def _labels_runs(line: list[str], samples: list[int]) -> bool:
    labels = [line[sample] for sample in samples if line[sample]]
    is_sparse = 2 <= len(labels) == len(set(labels)) <= len(samples) / 2
    return is_sparse and bool(line[samples[0]])
