"""What must be said, or refused, about the cells that a layout takes and leaves."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, compress

import numpy as np
from numpy.typing import NDArray

from markerbench.dataset import Dataset, Source
from markerbench.notices import InputError, Notice, counted, listed
from markerbench.reading.grid import Cells
from markerbench.reading.headings import is_numbered, words
from markerbench.reading.labels import GROUP_FROM_NAMES
from markerbench.reading.layout import ABOUT_FEATURES, ABOUT_SAMPLES, Reading
from markerbench.reading.numbers import (
    ABOVE_LIMIT,
    BELOW_LIMIT,
    EMPTY,
    NUMBER,
    OTHER_MARK,
    OUT_OF_RANGE,
    TEXT,
    fits_either_mark,
)
from markerbench.reading.precision import written_otherwise

_CELLS_NAMED = 5
_LINES_NAMED = 20
_ENOUGH_TO_TELL = 10  # samples, for a column of whole numbers to be more than chance
_SAMPLES_LOOKED_AT = 50
_MOST_ODD_FEATURES = 5
_WITH_UNIT = re.compile(r"-?\d+[.,]\d+ ?[^\d.,]+")


def findings(
    reading: Reading, kinds: NDArray[np.uint8], names: Sequence[str], features: Sequence[str]
) -> list[Notice]:
    """`kinds` are those of the measurements, samples by features."""
    _require_known_decimal(reading)
    notices = [*_uneven_rows(reading), *_set_aside(reading)]
    rows, columns = reading.layout.having("sample"), reading.layout.having("feature")
    cells = reading.cells

    def place(i: int, j: int) -> str:
        written = cells.text(rows[i], columns[j])[:40]
        return f"{cells.address(rows[i], columns[j])} “{written}” ({names[i]}, {features[j]})"

    def places(found: NDArray[np.intp]) -> str:
        more = "; and others" if len(found) > _CELLS_NAMED else ""
        return "; ".join(place(i, j) for i, j in found[:_CELLS_NAMED]) + more

    # A number read as missing would later pass for a non-detect, so these are never let through.
    if len(mixed := np.argwhere(kinds == OTHER_MARK)):
        raise InputError(
            f"The table is being read with “{cells.decimal or '.'}” as its decimal mark, which "
            f"does not fit {counted(len(mixed), 'cell')}: {places(mixed)}. "
            "Use one mark throughout."
        )
    if len(mistyped := _with_digits(cells, rows, columns, kinds)):
        raise InputError(
            f"Digits that do not make a number are in {counted(len(mistyped), 'cell')}: "
            f"{places(mistyped)}. Write the number alone, without a unit, or empty the cell. "
            "If that line holds no measurements, change its role under Data > Review the import."
        )
    for kind, code, fault, remedy in (
        (TEXT, "text-in-values", "text in place of a number", "Correct any that are typos."),
        (OUT_OF_RANGE, "out-of-range", "an infinite value", "Enter a number where you have one."),
    ):
        if len(found := np.argwhere(kinds == kind)):
            message = (
                f"Read as missing, for holding {fault}: {counted(len(found), 'cell')}. "
                f"{places(found)}."
            )
            notices.append(Notice(code, "warning", message, remedy))
    if below := int(np.count_nonzero(kinds == BELOW_LIMIT)):
        message = f"Below a limit or not detected, so read as missing: {counted(below, 'cell')}."
        notices.append(Notice("below-limit", "info", message))
    if above := int(np.count_nonzero(kinds == ABOVE_LIMIT)):
        message = (
            f"Above a limit: {counted(above, 'cell')}. Each counts as its feature's highest value."
        )
        notices.append(Notice("above-limit", "info", message))
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        message = f"Some sample names occur more than once: {listed(repeated)}. All were kept."
        notices.append(Notice("repeated-sample-names", "info", message))
    return notices


def _with_digits(
    cells: Cells, rows: list[int], columns: list[int], kinds: NDArray[np.uint8]
) -> NDArray[np.intp]:
    """The places, among the measurements, of text such as 1O5 or 4.5 mg."""
    # In the file's own order, since a row's cells are cheap to fetch one after another.
    found = np.argwhere(kinds.T == TEXT)[:, ::-1] if cells.is_turned else np.argwhere(kinds == TEXT)
    texts = (cells.text(rows[i], columns[j]) for i, j in found)
    return np.compress([any(map(str.isdigit, text)) for text in texts], found, axis=0)


def unrecognised_long_table(dataset: Dataset) -> Iterator[Notice]:
    """One column of numbers for each pairing of two others. Repeat visits look the same."""
    if dataset.n_features > 1:
        return
    columns = {"the sample names": dataset.sample_names}
    columns |= {f"“{name}”": cells for name, cells in dataset.sample_annotations.items()}
    for (first, down), (second, across) in combinations(list(columns.items())[:12], 2):
        sizes, rows = (len(set(down)), len(set(across))), dataset.n_samples
        is_grid = min(sizes) >= 3 and sizes[0] * sizes[1] <= 1.25 * rows
        if is_grid and len(set(zip(down, across, strict=True))) == rows:
            message = f"This may be a long table: it has one value for each pair of {first} and "
            remedy = "If it is, head those columns Sample and Compound, and the numbers Value."
            yield Notice("long-table", "warning", f"{message}{second}.", remedy)
            return


def odd_ones_out(dataset: Dataset, reading: Reading) -> Iterator[Notice]:
    """Samples and features that look more like annotations, but not enough to be set aside."""
    remedy = "If any is an annotation, change its role under Data > Review the import."
    is_unlabelled = dataset.sample_annotations.keys() <= {GROUP_FROM_NAMES}
    if reading.layout.samples_in == "columns" and is_unlabelled:
        names = list(compress(dataset.sample_names, dataset.is_kind("study")))
        odd = [name for name in names if not is_numbered(words(name))]
        if 0 < 2 * len(odd) < len(names):
            message = f"Read as samples, although unlike the others in name: {listed(odd)}."
            yield Notice("odd-samples", "warning", message, remedy)
    if reading.source.format == Source().format and dataset.n_samples >= _ENOUGH_TO_TELL:
        opening = dataset.values[:_SAMPLES_LOOKED_AT]
        whole = ~(opening % 1 > 0).any(axis=0)
        varied = whole & ((opening > 0).mean(axis=0) > 0.4) & (opening != opening[0]).any(axis=0)
        varied &= whole.sum() <= min(_MOST_ODD_FEATURES, dataset.n_features / 3)
        if odd := list(compress(dataset.feature_names, varied | written_otherwise(opening))):
            message = f"Read as features, although rounded unlike the others: {listed(odd)}."
            yield Notice("odd-features", "warning", message, remedy)


def _require_known_decimal(reading: Reading) -> None:
    layout = reading.layout
    if layout.decimal is not None:
        return
    rows, columns = layout.having("sample"), layout.having("feature")
    if layout.samples_in == "columns":
        rows, columns = columns, rows
    for row in rows:
        written = reading.grid.written(row)
        for column in columns:
            if fits_either_mark(written[column]):
                text = written[column].strip()
                raise InputError(
                    f"Cell {Cells(reading.grid, None).address(row, column)} holds “{text}”, which "
                    f"may mean {text[:-4]}{text[-3:]} or {text[:-4]}.{text[-3:]}, and no other "
                    "cell settles it. Choose the decimal mark, or save the table without "
                    "thousands separators and with decimal points."
                )


def _uneven_rows(reading: Reading) -> Iterator[Notice]:
    """A row with a cell too many or too few has its values under the wrong headings."""
    layout, grid = reading.layout, reading.grid
    rows = [row for row, role in enumerate(layout.rows) if role in ("sample", "feature")]
    head = [row for row, role in enumerate(layout.rows) if role in ("sample_name", "feature_name")]
    if not grid.delimiter:
        return
    kinds = Cells(grid, layout.decimal).kinds
    last = max(i for i, role in enumerate(layout.columns) if role in ("sample", "feature"))
    expected = grid.lengths[(head or rows)[0]]
    for row in rows:
        if (kinds[row, expected:] != EMPTY).any():
            raise InputError(
                f"Row {row + 1} has {grid.lengths[row]:,} cells, but there are {expected:,} "
                "headings. Look in that row for a separator inside a name or a number."
            )
    short = [row for row in rows if grid.lengths[row] <= min(last, expected - 1)]
    if short == [grid.height - 1] and grid.ends_open:
        raise InputError(
            f"The file stops part of the way through row {grid.height}, so it seems to be cut "
            "short. Export or download it again."
        )
    if short:
        yield Notice(
            "short-rows",
            "warning",
            f"Some rows have fewer cells than headings: {listed(str(row + 1) for row in short)}. "
            "Their last values were read as missing.",
            "Check that no cell was lost from the middle of those rows.",
        )


def _set_aside(reading: Reading) -> Iterator[Notice]:
    """The lines that someone might have expected among the features or the samples."""
    layout, cells = reading.layout, reading.cells
    is_plain = reading.source.format == Source().format
    samples, features = layout.having("sample"), layout.having("feature")
    for view, axis, entries, taken, facts, noun in (
        (
            cells,
            layout.features_in,
            samples,
            features,
            ABOUT_SAMPLES[1:] if is_plain else ("annotation",),
            "features",
        ),
        (cells.turned(), layout.samples_in, features, samples, ABOUT_FEATURES[1:], "samples"),
    ):
        if noun == "samples" and not is_plain:
            continue
        titles = []
        head = layout.having("feature_name" if noun == "features" else "sample_name")
        for line, role in enumerate(layout.roles(axis)):
            if role in facts or (role == "ignored" and is_plain):
                kinds = view.kinds[entries, line]
                is_amid = is_plain and taken[0] < line < taken[-1] and (kinds != EMPTY).any()
                has_unit = _WITH_UNIT.fullmatch(view.text(entries[0], line))
                if is_amid or has_unit or 2 * (kinds == NUMBER).sum() > (kinds == TEXT).sum():
                    title = view.text(head[0], line) if head else ""
                    titles.append((line, layout.headings.get((axis, line), title)))
        if titles:
            named = (
                f"“{title}”" if title else view.turned().row_name(line) for line, title in titles
            )
            yield Notice(
                f"not-{noun}",
                "info",
                f"Set aside, and not read as {noun}: {listed(named, most=_LINES_NAMED)}.",
                "If any belongs there, change its role under Data > Review the import.",
            )
