"""The layout of a table that no particular software wrote."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from markerbench.arrays import Indices, Mask, Vector
from markerbench.notices import InputError, Notice
from markerbench.reading import headings
from markerbench.reading.assembly import sample_columns
from markerbench.reading.extent import header_row, holds_units
from markerbench.reading.grid import Cells
from markerbench.reading.headings import words
from markerbench.reading.layout import DESIGN_ROLES, Axis, Layout, Reading, Role
from markerbench.reading.numbers import BELOW_LIMIT, EMPTY, NUMBER, TEXT
from markerbench.reading.orientation import CONVINCING, evidence_for_rows
from markerbench.reading.roles import same_split, suggest_roles
from markerbench.reading.spectra import is_monotonic, position

_MOST_CODES = 12  # distinct whole numbers in a column that is taken for labels
_EDGE = 15  # how far into a table its annotation columns are looked for, unless a heading tells


def plain_table(cells: Cells, name: str, samples_in: Axis | None = None) -> Reading:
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
            remedy = "If they are features, turn the table when you import it."
            notices.append(Notice("orientation-guessed", "warning", message, remedy))
    turned = samples_in == "columns"
    in_table = _table_rows(cells, top, left)
    in_columns = (cells.kinds[in_table] != EMPTY).any(axis=0)
    rows, columns = np.flatnonzero(in_table), np.flatnonzero(in_columns)
    lines = _roles(cells.turned(turned), *((columns, rows) if turned else (rows, columns)))
    row_roles, column_roles = reversed(lines) if turned else lines
    layout = Layout(samples_in, tuple(row_roles), tuple(column_roles), cells.decimal)
    if turned:
        layout = _with_labels_above_runs(cells, layout, top)
    return with_design(Reading(cells.grid, layout, notices=tuple(notices)))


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
    in_head = True
    for index, row in enumerate(rows.tolist()):
        heading = first_cells[row]
        is_fact: bool = times[heading] == 1 and headings.describes_features(heading)
        is_fact |= index == 1 and not cells.is_turned and holds_units(cells, row)
        if index == 0 or is_fact or (in_head and wordy[index]):
            row_roles[row] = "feature_annotation"
        elif wordy[index] and (not cells.is_turned or (block[index] != NUMBER).all()):
            row_roles[row] = "feature_annotation" if cells.is_turned else "sample"
        elif (times[heading] == 1 and headings.SUMMARY.search(heading)) or (
            in_head and blank[index] and not cells.is_turned and (kinds[index, 1:] == EMPTY).all()
        ):
            row_roles[row] = "ignored"
        elif in_head and cells.is_turned and _is_index(cells.numbers[row, columns[numeric]]):
            row_roles[row] = "feature_annotation"
        else:
            row_roles[row], in_head = "sample", False
    samples = np.array([row for row in rows if row_roles[row] == "sample"], dtype=np.int64)
    head = [row for row in rows.tolist() if row_roles[row] == "feature_annotation"]
    named = (row for row in head if headings.FEATURE_NAME.search(first_cells[row]))
    texts = (row for row in head if cells.is_turned and first_cells[row] == "name")
    varied = cells.rows(row for row in head[:3] if row < head[0] + 3)
    counts = {row: len(set(line)) for row, line in varied.items()}  # names, unlike classes, differ
    first_varied = next(row for row, count in counts.items() if 2 * count >= max(counts.values()))
    header = next(named, next(texts, first_varied))
    row_roles[header] = "feature_name"
    if len(samples):
        titles = _column_headings(cells, [header, *head])
        if _is_a_sample(cells, header, samples, columns, numeric):
            row_roles[header], titles = "sample", [""] * cells.width
            samples = np.append(header, samples)
        for column, role in _column_roles(cells, samples, columns, titles).items():
            column_roles[column] = role
    return row_roles, column_roles


def _column_headings(cells: Cells, head: Sequence[int]) -> list[str]:
    lines = cells.rows(dict.fromkeys(head)).values()
    return [next(filter(None, stack), "") for stack in zip(*lines, strict=True)]


def _is_a_sample(cells: Cells, row: int, samples: Indices, columns: Indices, numeric: Mask) -> bool:
    """Whether the supposed header is the first sample of a table that has none."""
    first = cells.numbers[row, columns[numeric]]
    if not len(first) or np.isnan(first).any() or is_monotonic(first) or _is_index(first):
        return False
    labels = cells.columns(columns[~numeric][:_EDGE]).values()
    return any(line[row] in {line[sample] for sample in samples} - {""} for line in labels) or bool(
        (cells.kinds[row, columns] == NUMBER).all()
    )


def _column_roles(
    cells: Cells, samples: Indices, columns: Indices, titles: list[str]
) -> dict[int, Role]:
    kinds = cells.kinds[np.ix_(samples, columns)]
    n_numbers, n_words = (kinds == NUMBER).sum(axis=0), (kinds == TEXT).sum(axis=0)
    meanings = [words(titles[column]) for column in columns]
    is_text = n_words > np.maximum(n_numbers, (kinds == BELOW_LIMIT).any(axis=0))
    is_fact = is_text | np.array(headings.describing_samples(meanings))
    is_fact |= np.array([bool(headings.SUMMARY.search(meaning)) for meaning in meanings])

    def values(index: int) -> Vector:
        return cells.numbers[:, int(columns[index])][samples]

    name = _name_column(cells, samples, columns, meanings, is_text)
    if name is not None:
        is_fact[name] = True
    candidates = np.flatnonzero(~is_fact)
    spread = candidates[:: len(candidates) // 50 + 1]
    codes_stand_out = 2 * sum(_is_codes(values(index)) for index in spread) <= len(spread)
    positions = np.isfinite([position(titles[column]) for column in columns[candidates]])
    in_series = headings.in_series(meanings)
    is_spectrum = len(candidates) > 20 and positions.mean() > 0.8
    for edge in (candidates[:_EDGE], candidates[::-1][:_EDGE]):
        for index in edge:
            off_axis = is_spectrum and np.isnan(position(titles[columns[index]]))
            codes = codes_stand_out and not in_series[index] and _is_codes(values(index))
            if not (off_axis or codes or _is_index(values(index))):
                break
            is_fact[index] = True
    lines = cells.columns(columns[is_text][:_EDGE])
    splits = [[line[row] for row in samples] for line in lines.values()]
    for index in _few_valued(cells, samples, columns, ~is_fact):
        is_fact[index] = any(same_split(values(index).tolist(), split) for split in splits)
    is_fact |= _before_the_groups(meanings, is_fact)
    roles: dict[int, Role] = {
        column: "annotation" if fact else "feature"
        for column, fact in zip(columns.tolist(), is_fact, strict=True)
    }
    if name is not None:
        roles[int(columns[name])] = "sample_name"
    return roles


def _name_column(
    cells: Cells, samples: Indices, columns: Indices, meanings: list[str], is_text: Mask
) -> int | None:
    """The column that tells most samples apart, of those that could hold names."""
    merits = {}
    for index, line in enumerate(cells.columns(columns[:_EDGE]).values()):
        meaning = meanings[index]
        distinct = len({line[row] for row in samples} - {""}) / len(samples)
        says_so = bool(headings.SAMPLE_NAME.search(meaning))
        numbers = cells.numbers[samples, columns[index]]
        may_be_ids = (
            index == 0
            and (
                headings.SUBJECT.search(meaning)
                or headings.describes_features(meaning)
                or headings.SPECTRAL_AXIS.search(meaning)
                or meaning in ("", "code", "no", "nr", "number")
            )
            and not (numbers % 1 > 0).any()
        )
        if headings.GROUP.search(meaning) and distinct < 1:
            continue
        if (says_so and (index == 0 or distinct > 0.3)) or (
            (is_text[index] or may_be_ids) and distinct > (0.5 if index == 0 else 0.9)
        ):
            merits[index] = distinct + says_so / 2 + is_text[index] / 4 + (index == 0) / 3
    return max(merits, key=merits.__getitem__, default=None)


def _is_index(values: Vector) -> bool:
    """1, 2, 3 and so on, in any order."""
    ordered = np.sort(values)
    return len(values) > 3 and ordered[0] in (0, 1) and bool((np.diff(ordered) == 1).all())


def _is_codes(values: Vector) -> bool:
    levels = np.unique(values[~np.isnan(values)])
    are_small = bool((levels % 1 == 0).all() and (np.abs(levels) <= 2 * _MOST_CODES).all())
    return are_small and 2 <= len(levels) <= min(_MOST_CODES, np.isfinite(values).sum() / 2)


def _few_valued(cells: Cells, samples: Indices, columns: Indices, among: Mask) -> list[int]:
    opening = cells.numbers[np.ix_(samples[:20], columns)]
    small_and_whole = ((opening == np.round(opening)) & (np.abs(opening) <= 100)).all(axis=0)
    return [
        index
        for index in np.flatnonzero(among & small_and_whole).tolist()
        if _is_codes(cells.numbers[samples, columns[index]])
    ]


def _before_the_groups(meanings: list[str], is_fact: Mask) -> Mask:
    """A few numeric columns ahead of the group column are covariates, if features follow."""
    before = np.zeros(len(meanings), dtype=bool)
    for index, meaning in enumerate(meanings[:_EDGE]):
        is_early = 4 * (~is_fact[:index]).sum() < (~is_fact[index:]).sum()
        if is_fact[index] and is_early and headings.GROUP.search(meaning):
            before[:index] = True
    return before


def _with_labels_above_runs(cells: Cells, layout: Layout, top: int) -> Layout:
    """Merged cells leave a group's name above only the first of its samples."""
    samples = layout.having("sample")
    for row in range(max(top - 1, 0), min(top + 2, cells.height)):
        if row == top or layout.rows[row] == "feature":
            continue
        line = cells.row(row)
        labels = [line[column] for column in samples if line[column]]
        if 2 <= len(labels) == len(set(labels)) <= len(samples) / 2 and line[samples[0]]:
            return replace(layout.with_role("rows", [row], "annotation"), carried=frozenset([row]))
    return layout
