"""What the quality figures share: how each sample is coloured, named and selected."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from markerbench.arrays import Indices, Vector
from markerbench.dataset import Dataset
from markerbench.output.table import Column, Table
from markerbench.preprocessing.columns import annotation_numbers
from markerbench.quality import Quality
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.cohort import dot_size, legible, rows_table
from markerbench_app.figures.colours import NEUTRAL, group_colours
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.plot import Plot

_QC, _QC_COLOUR = "Pooled QC", "#000000"
_RAMP = ("#fdb42f", "#ed7953", "#cc4778", "#9c179e", "#4903a0")  # from low to high
_MOST_KEYS = 12  # more, and a legend is no help
_MOST_NAMED = 6


class Labels(Sequence[str]):
    """Tooltips that are only written when the pointer asks for one."""

    def __init__(self, count: int, text: Callable[[int], str]) -> None:
        self._count, self._text = count, text

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._text(range(self._count)[index])


@dataclass(frozen=True)
class Samples:
    """The rows of an assessment, coloured by a sample column."""

    dataset: Dataset
    quality: Quality
    column: str | None
    selected: tuple[int, ...] = ()  # rows of the data set

    @cached_property
    def _colouring(self) -> tuple[list[str], dict[str, str]]:
        """Each row's label, and each label's colour. A quantity is cut into fifths."""
        rows, is_qc = self.quality.rows, self.quality.is_qc
        cells = ["Study sample"] * len(rows)
        colours = {"Study sample": "#0072b2"}
        if self.column:
            cells = [self.dataset.annotation(self.column)[row] for row in rows]
            colours = group_colours(self.dataset, self.column)
        numbers = annotation_numbers(cells)
        known = ~np.isnan(numbers) & ~is_qc
        if (
            len(colours) > _MOST_KEYS
            and known.sum() >= 0.8 * sum(map(bool, cells)) - is_qc.sum() > 0
        ):
            edges = np.quantile(numbers[known], np.linspace(0, 1, len(_RAMP) + 1))
            fifths = np.searchsorted(edges[1:-1], numbers)
            cells, colours = [""] * len(rows), {}
            for fifth in np.unique(fifths[known]):
                at = np.flatnonzero(known & (fifths == fifth))
                name = f"{self.column} {numbers[at].min():g} to {numbers[at].max():g}"
                colours[name] = _RAMP[fifth]
                for place in at:
                    cells[place] = name
        labels = [_QC if qc else cell or "No value" for cell, qc in zip(cells, is_qc, strict=True)]
        colours = {**colours, "No value": NEUTRAL, _QC: _QC_COLOUR}
        present = set(labels)
        return labels, {label: colour for label, colour in colours.items() if label in present}

    def series(self, canvas: Canvas) -> Iterator[tuple[Indices, str, str]]:
        """Places among the rows, with their colour and their name in the legend."""
        labels, colours = self._colouring
        cells = np.array(labels)
        if len(colours) <= _MOST_KEYS:
            for label in colours:
                name = legible(label, self.column)
                yield np.flatnonzero(cells == label), canvas.group_colour(label), name
            return
        # Colours come round again, since one item for each of a thousand labels would be slow.
        study = [label for label in colours if label != _QC]
        for first, label in enumerate(study[: 2 * _MOST_KEYS]):
            alike = study[first :: 2 * _MOST_KEYS]
            yield np.flatnonzero(np.isin(cells, alike)), colours[label], ""
        if _QC in colours:
            yield np.flatnonzero(cells == _QC), _QC_COLOUR, _QC

    def name(self, place: int) -> str:
        row = int(self.quality.rows[place])
        cell = self.dataset.annotation(self.column)[row] if self.column else ""
        return self.dataset.sample_names[row] + (f"\n{self.column}: {cell}" if cell else "")

    def scatter(self, canvas: Canvas, plot: Plot, x: Vector, y: Vector) -> None:
        rows = self.quality.rows
        size = dot_size(len(rows))
        chosen = np.flatnonzero(np.isin(rows, self.selected))
        if len(chosen):
            plot.scatter(x[chosen], y[chosen], canvas.look.colours.ink, size=size + 1)
            plot.scatter(x[chosen], y[chosen], "#ffffff", size=size + 0.5)
            plot.points.clear()  # the rings must not answer for their points
        for at, colour, name in self.series(canvas):
            if np.isfinite(y[at]).any():
                names = [self.name(place) for place in at]
                plot.scatter(x[at], y[at], colour, name, hover=names, ids=rows[at], size=size)
        for place in chosen if len(chosen) <= _MOST_NAMED else ():
            name = self.dataset.sample_names[rows[place]]
            plot.call_out(x[place], y[place], canvas.footnotes.shortened(name, 12))

    def table(self, name: str, measures: dict[str, Vector]) -> Table:
        labels = Column("label", self._colouring[0])
        return rows_table(self.dataset, self.quality.rows, name, labels, measures)

    def figure(
        self,
        name: str,
        title: str,
        caption: str,
        draw: Callable[[Canvas], None],
        numbers: Callable[[], Table],
        shape: float = 0.75,
    ) -> Figure:
        colours = self._colouring[1] if len(self._colouring[1]) <= _MOST_KEYS else {}
        simulated = self.dataset.source.simulated
        return Figure(name, title, caption, draw, numbers, simulated, colours, shape)
