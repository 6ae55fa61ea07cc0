"""Joining sheets about samples or features to a data set, always by name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from markerbench.dataset import Annotations, Dataset, Roles
from markerbench.notices import InputError, Notice, counted, listed
from markerbench.reading.extent import header_row
from markerbench.reading.files import open_table
from markerbench.reading.grid import Cells, column_letters, distinct_headings
from markerbench.reading.labels import GROUP_FROM_NAMES, with_label_notices, without_file_suffix
from markerbench.reading.layout import Sheet
from markerbench.reading.numbers import EMPTY
from markerbench.reading.roles import as_labels, sample_kinds, suggest_roles


@dataclass(frozen=True)
class Match:
    key: str  # the sheet's column that holds the names
    rows: tuple[int | None, ...]  # the sheet's row for each name
    unmatched: tuple[str, ...]  # names without a row
    unused: tuple[str, ...]  # rows without a name

    @property
    def n_matched(self) -> int:
        return len(self.rows) - len(self.unmatched)


def read_sheet(path: Path, sheet: str | None = None) -> Sheet:
    file = open_table(path)
    cells = file.cells(file.sheets[0] if sheet is None else sheet)
    return replace(as_sheet(path.name, cells), path=str(path))


def as_sheet(name: str, cells: Cells, rows: range | None = None) -> Sheet:
    """`rows` are the header and the entries, if they are not the whole grid."""
    rows = rows or range(header_row(cells, name), cells.height)
    filled = cells.kinds[rows.start : rows.stop] != EMPTY
    entries = [rows.start + row for row in np.flatnonzero(filled.any(axis=1))[1:]]
    columns = cells.columns(np.flatnonzero(filled.any(axis=0)))
    headings = (line[rows.start] or f"Column {column_letters(i)}" for i, line in columns.items())
    values = (tuple(line[row] for row in entries) for line in columns.values())
    return Sheet(name, dict(zip(distinct_headings(headings), values, strict=True)))


def match_names(names: Sequence[str], sheet: Sheet) -> Match:
    """Match on the column that fits most names, and of those the one that repeats least."""
    loose_names = {name: _loosely(name) for name in names}
    spellings = Counter(loose_names.values())
    best, best_merit = Match("", (None,) * len(names), tuple(names), ()), (0, 0)
    for heading, keys in sheet.columns.items():
        exact = {key: row for row, key in enumerate(keys) if key}
        loose: dict[str, int | None] = {}
        for key, row in exact.items():
            spelling = _loosely(key)
            loose[spelling] = None if spelling in loose else row
        rows = tuple(
            exact.get(name, loose.get(spelling) if spellings[spelling] == 1 else None)
            for name in names
            for spelling in [loose_names[name]]
        )
        merit = (len(rows) - rows.count(None), len(exact))
        if merit[0] and merit > best_merit:
            used = set(rows)
            unmatched = tuple(name for name, row in zip(names, rows, strict=True) if row is None)
            unused = tuple(key for key, row in exact.items() if row not in used)
            best, best_merit = Match(heading, rows, unmatched, unused), merit
    return best


def _loosely(name: str) -> str:
    """Without what software adds to or changes in a name: “X01.a.mzML” is “1-A”."""
    bare = without_file_suffix(name.removesuffix(" Peak area")).casefold()
    parts = re.findall(r"\d+|[^\W\d_]+|\+|-$", re.sub(r"^x(?=\d)", "", bare))
    return " ".join(part.lstrip("0") or "0" for part in parts) or name


def join_sheet(dataset: Dataset, sheet: Sheet, find_controls: bool = True) -> Dataset:
    """Add a sheet's columns to the samples or, if it names the features, to the features."""
    samples = match_names(dataset.sample_names, sheet)
    features = None if not samples.unmatched else match_names(dataset.feature_names, sheet)
    if features and features.n_matched / dataset.n_features > max(
        samples.n_matched / dataset.n_samples, 0 if sheet.label or not sheet.path else 0.5
    ):
        joined = _join_features(dataset, sheet, features)
    elif samples.n_matched:
        joined = _join_samples(dataset, sheet, samples, find_controls)
    elif not sheet.path:
        return dataset
    else:
        keys = next(iter(sheet.columns.values()))
        raise InputError(
            f"No column of {sheet.name} holds the names of these samples "
            f"({listed(dataset.sample_names, most=4)}); its first column has "
            f"{listed(keys, most=4) or 'nothing'}. Give it a column with the table's sample names."
        )
    paths = (*dataset.source.paths, *filter(None, [sheet.path]))
    return replace(joined, source=replace(dataset.source, paths=paths))


def _taken(sheet: Sheet, match: Match, existing: Annotations) -> dict[str, tuple[str, ...]]:
    columns = {
        heading: as_labels(["" if row is None else values[row] for row in match.rows])
        for heading, values in sheet.columns.items()
        if heading != match.key
    }
    new = {h: values for h, values in columns.items() if any(values) and existing.get(h) != values}
    return dict(zip(distinct_headings(new, taken=existing), new.values(), strict=True))


def _join_features(dataset: Dataset, sheet: Sheet, match: Match) -> Dataset:
    added = _taken(sheet, match, dataset.feature_annotations)
    names = dataset.feature_names
    if labels := added.pop(sheet.label, None):
        added = {match.key: names, **added}
        names = tuple(label or name for label, name in zip(labels, names, strict=True))
    annotations = {**dataset.feature_annotations, **added}
    return replace(dataset, feature_names=names, feature_annotations=annotations)


def _join_samples(dataset: Dataset, sheet: Sheet, match: Match, find_controls: bool) -> Dataset:
    _require_agreement(sheet, match)
    names = dataset.sample_names
    added = _taken(sheet, match, dataset.sample_annotations)
    offered = {match.key: names, **added}  # names that repeat may be subjects
    suggested = suggest_roles(names, added if len(set(names)) == len(names) else offered)
    if suggested.subject == match.key:
        added = offered
    notices = list(dataset.notices)
    roles = dataset.roles
    if suggested.group in added and roles.group == GROUP_FROM_NAMES:
        roles = replace(roles, group=None)
        notices = [notice for notice in notices if notice.code != "group-from-names"]
    found = {role: column for role, column in asdict(suggested).items() if column in added}
    roles = Roles(**{role: column or found.get(role) for role, column in asdict(roles).items()})
    kinds = dataset.sample_kinds
    if find_controls:
        said = sample_kinds([""] * len(names), added, roles.group)
        kinds = tuple(new if old == "study" else old for old, new in zip(kinds, said, strict=True))
    if match.unmatched:
        message = (
            f"{sheet.name} has no row for {counted(len(match.unmatched), 'sample')}: "
            f"{listed(match.unmatched)}."
        )
        notices.append(Notice("unmatched-samples", "warning", message, "Check their spelling."))
    if match.unused:
        message = (
            f"The table has no sample for {counted(len(match.unused), 'row')} of {sheet.name}: "
            f"{listed(match.unused)}."
        )
        notices.append(Notice("unused-sheet-rows", "info", message))
    joined = replace(
        dataset,
        sample_annotations={**dataset.sample_annotations, **added},
        sample_kinds=kinds,
        roles=roles,
        notices=tuple(notices),
    )
    return with_label_notices(joined)


def _require_agreement(sheet: Sheet, match: Match) -> None:
    keys = sheet.columns[match.key]
    used = {keys[row]: row for row in match.rows if row is not None}
    for row, key in enumerate(keys):
        for heading, values in sheet.columns.items():
            if key in used and values[row] != values[used[key]]:
                raise InputError(
                    f"{sheet.name} lists “{key}” more than once, with “{values[row]}” and "
                    f"“{values[used[key]]}” under “{heading}”. Keep one row for each sample."
                )
