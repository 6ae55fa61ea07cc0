"""What must be said, or refused, about the cells that a layout takes and leaves."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from markerbench.dataset import Source
from markerbench.notices import InputError, Notice, counted, listed
from markerbench.reading.grid import Cells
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

_CELLS_NAMED = 5
_LINES_NAMED = 20


def findings(
    reading: Reading, kinds: NDArray[np.uint8], names: Sequence[str], features: Sequence[str]
) -> list[Notice]:
    """`kinds` are those of the measurements, samples by features."""
    _require_known_decimal(reading)
    notices = [*_uneven_rows(reading), *_set_aside(reading)]
    rows, columns = reading.layout.having("sample"), reading.layout.having("feature")
    cells = reading.cells
    mixed = kinds == OTHER_MARK
    if np.count_nonzero(mixed) > max(2, kinds.size // 100):
        i, j = divmod(int(mixed.argmax()), len(columns))
        written = cells.text(rows[i], columns[j])
        raise InputError(
            f"Cell {cells.address(rows[i], columns[j])} holds “{written}”, but the table is being "
            f"read with “{cells.decimal or '.'}” as its decimal mark. Use one mark throughout."
        )
    for kind, code, fault, remedy in (
        (OTHER_MARK, "other-decimal-mark", "another decimal mark", "Use one mark throughout."),
        (TEXT, "text-in-values", "text in place of a number", "Correct any that are typos."),
        (
            OUT_OF_RANGE,
            "out-of-range",
            "an infinite value",
            "Enter a number where you have one.",
        ),
    ):
        found = np.flatnonzero(kinds == kind)
        if len(found):
            places = "; ".join(
                f"{cells.address(rows[i], columns[j])} “{cells.text(rows[i], columns[j])[:40]}” "
                f"({names[i]}, {features[j]})"
                for i, j in (divmod(int(at), len(columns)) for at in found[:_CELLS_NAMED])
            )
            more = "; and others" if len(found) > _CELLS_NAMED else ""
            message = (
                f"Read as missing, for holding {fault}: {counted(len(found), 'cell')}. "
                f"{places}{more}."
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
                if is_amid or 2 * (kinds == NUMBER).sum() > (kinds == TEXT).sum():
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
                "If any belongs there, change its role when you import the table.",
            )
