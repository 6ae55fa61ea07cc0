"""A grid and its layout as a data set. Every format comes through here."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from markerbench.arrays import Mask
from markerbench.dataset import Annotations, Dataset, Roles
from markerbench.notices import InputError
from markerbench.reading import checks, headings
from markerbench.reading.grid import Cells, carried_down, distinct_headings
from markerbench.reading.headings import words
from markerbench.reading.labels import with_group_from_names, with_label_notices, with_signed_pairs
from markerbench.reading.layout import ABOUT_FEATURES, ABOUT_SAMPLES, DESIGN_ROLES, Axis, Reading
from markerbench.reading.numbers import ABOVE_LIMIT, BELOW_LIMIT
from markerbench.reading.roles import as_labels, sample_kinds, suggest_roles
from markerbench.reading.sheets import join_sheet
from markerbench.reading.spectra import spectral_axis

Lines = dict[int, tuple[str, tuple[str, ...]]]  # each annotation line's heading and cells
_NO_NAME = re.compile(r"|unknown|null|NA|n/a|(w/o|no) MS2:.*", re.IGNORECASE)
_UNIDENTIFIED = re.compile(r"(unknown|unidentified|unk|x ?-)[ _-]*\d.*", re.IGNORECASE)


def build(reading: Reading) -> Dataset:
    layout, cells = reading.layout, reading.cells
    samples, features = layout.having("sample"), layout.having("feature")
    if not samples or not features:
        raise InputError(
            f"No measurements were found in {reading.name}. It needs a row or column of numbers "
            "for each sample. If this is a sample sheet, open the peak table and join it to that."
        )
    block = np.ix_(samples, features)
    kinds = cells.kinds[block]
    names, columns = sample_columns(reading)
    annotations = dict(columns.values())
    feature_names, unnamed, feature_annotations = _features(reading, features)
    notices = checks.findings(reading, kinds, names, feature_names)
    group, subject, batch, order = (
        next((columns[line][0] for line in layout.having(role) if line in columns), None)
        for role in DESIGN_ROLES
    )
    if repeated := [line for line in layout.having("sample_name") if line in columns]:
        subject = subject or suggest_roles(names, dict([columns[repeated[0]]])).subject
    censored = (kinds == ABOVE_LIMIT).view(np.int8) - (kinds == BELOW_LIMIT).view(np.int8)
    dataset = Dataset(
        reading.name,
        cells.numbers[block],
        names,
        feature_names,
        annotations,
        feature_annotations,
        sample_kinds(names, annotations, group) if layout.find_controls else (),
        Roles(group, subject, batch, order),
        censored if censored.any() else None,
        source=reading.source,
        notices=(*reading.notices, *notices),
    )
    for sheet in reading.sheets:
        dataset = join_sheet(dataset, sheet, layout.find_controls)
    dataset = with_signed_pairs(dataset)
    if dataset.roles.group is None:
        dataset = with_group_from_names(dataset)
    doubts = (*checks.odd_ones_out(dataset, reading), *checks.unrecognised_long_table(dataset))
    dataset = replace(dataset, notices=(*dataset.notices, *doubts))
    identified = ~unnamed & [not _UNIDENTIFIED.fullmatch(name) for name in dataset.feature_names]
    return replace(
        with_label_notices(dataset),
        axis=None if unnamed.any() else spectral_axis(dataset.feature_names, dataset.values),
        identified=identified if 0 < identified.sum() < len(features) else None,
    )


def sample_columns(reading: Reading) -> tuple[tuple[str, ...], Lines]:
    """The samples' names, and the lines that annotate them."""
    layout = reading.layout
    samples = layout.having("sample")
    head = layout.having("feature_name") + layout.having(*ABOUT_FEATURES)[::-1]
    lines = layout.having(*ABOUT_SAMPLES)
    columns = _lines(reading, reading.cells, layout.features_in, lines, head, samples)
    written: Sequence[str] = [""] * len(samples)
    for line in layout.having("sample_name"):
        heading, written = columns[line]
        are_subjects = headings.SUBJECT.search(words(heading)) and len(set(written)) < len(written)
        if not (are_subjects or layout.names_annotate):
            del columns[line]
    if layout.name_pattern:
        pattern = re.compile(layout.name_pattern)
        written = [found[1] if (found := pattern.fullmatch(name)) else name for name in written]
    names = tuple(name or f"Sample {number}" for number, name in enumerate(written, 1))
    for line, (heading, labels) in columns.items():
        if line in layout.carried:
            labels = carried_down(labels)
        columns[line] = heading, as_labels(labels)
    return names, {line: column for line, column in columns.items() if any(column[1])}


def _lines(
    reading: Reading,
    cells: Cells,
    axis: Axis,
    lines: Sequence[int],
    head: Sequence[int],
    entries: Sequence[int],
) -> Lines:
    """Columns of `cells`, each headed by the first of the `head` rows that says something."""
    texts = cells.columns(lines)
    titles = []
    for line, text in texts.items():
        title = reading.layout.headings.get((axis, line)) or next(
            (text[row] for row in head if text[row]), cells.turned().row_name(line).title()
        )
        # Spectra in columns often have their labels beside the heading of the axis.
        is_misplaced = axis == reading.layout.features_in and headings.SPECTRAL_AXIS.search(
            words(title)
        )
        titles.append("Label" if is_misplaced else " ".join(title.split()))
    return {
        line: (title, tuple(text[entry] for entry in entries))
        for (line, text), title in zip(texts.items(), distinct_headings(titles), strict=True)
    }


def _features(reading: Reading, features: list[int]) -> tuple[tuple[str, ...], Mask, Annotations]:
    layout = reading.layout
    head = layout.having("sample_name") + layout.having(*ABOUT_SAMPLES)[::-1]
    lines = layout.having(*ABOUT_FEATURES)
    rows = _lines(reading, reading.cells.turned(), layout.samples_in, lines, head, features)
    written = ("",) * len(features)
    for line in layout.having("feature_name"):
        written = rows[line][1]
        if not any(name and _is_no_name(name) and name.lower() != "unknown" for name in written):
            del rows[line]
    annotations = {
        heading: labels
        for heading, cells in rows.values()
        if any(labels := as_labels(["" if cell == "null" else cell for cell in cells]))
    }
    unnamed = np.array([_is_no_name(name) for name in written])
    ids = next((as_labels(rows[line][1]) for line in layout.having("feature_id")), None)
    stand_ins = ids or _coordinates(annotations, len(features))
    names = tuple(
        (stand_ins[index] or f"Feature {index + 1}") if unnamed[index] else name
        for index, name in enumerate(written)
    )
    return names, unnamed, annotations


def _is_no_name(name: str) -> bool:
    return name != "Na" and bool(_NO_NAME.fullmatch(name))  # sodium


def _coordinates(annotations: Mapping[str, Sequence[str]], size: int) -> list[str]:
    """Names such as 180.0634@2.41, from whichever of mass, retention time and shift are given."""
    found = [
        next((cells for title, cells in annotations.items() if pattern.search(words(title))), None)
        for pattern in (headings.MASS, headings.RETENTION, headings.SPECTRAL_AXIS)
    ]
    return [
        "@".join(cells[index] for cells in found if cells and cells[index]) for index in range(size)
    ]
