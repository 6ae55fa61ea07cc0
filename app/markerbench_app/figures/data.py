"""Figures of a data set as it was read."""

import numpy as np

from markerbench.dataset import Dataset
from markerbench.design import group_sizes
from markerbench.output.table import Column, Table
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.colours import NEUTRAL, group_colours
from markerbench_app.figures.figure import Figure

_BINS = 20


def group_sizes_figure(dataset: Dataset, column: str) -> Figure:
    sizes = group_sizes(dataset, column)

    def draw(canvas: Canvas) -> None:
        samples = Axis("Samples", limits=(0, 1.15 * max(sizes.values())), whole=True)
        plot = canvas.plot(samples, Axis(categories=list(sizes)))
        for place, (name, size) in enumerate(sizes.items()):
            plot.bars(place, size, canvas.group_colour(name), width=0.6)
            plot.note(size, place, f"{size:,}", anchor=(-0.3, 0.5))

    def numbers() -> Table:
        columns = (Column("group", list(sizes)), Column("samples", np.array([*sizes.values()])))
        return Table("group_sizes", "Groups", columns)

    return Figure(
        "group_sizes",
        "Groups",
        f"Study samples by “{column}”, without QCs and blanks.",
        draw,
        numbers,
        dataset.source.simulated,
        group_colours(dataset, column),
        shape=0.36,
    )


def missing_values_figure(dataset: Dataset, zeros_too: bool) -> Figure | None:
    """None if no value is missing."""
    shares = (~(dataset.values > 0) if zeros_too else np.isnan(dataset.values)).mean(axis=0)
    if not shares.any():
        return None
    counts, edges = np.histogram(shares[shares > 0], _BINS, (0, max(shares.max(), 0.1)))

    def draw(canvas: Canvas) -> None:
        features = Axis("Features", limits=(0, 1.1 * counts.max()), whole=True)
        plot = canvas.plot(Axis("Samples without a value", percent=True), features)
        plot.bars(edges[:-1] + edges[1] / 2, counts, NEUTRAL, width=0.85 * edges[1])

    def numbers() -> Table:
        columns = (Column("feature", dataset.feature_names), Column("share_missing", shares))
        return Table("missing_values", "Missing values", columns)

    gaps = "empty, zero or negative cells" if zeros_too else "empty cells"
    return Figure(
        "missing_values",
        "Missing values",
        f"Features with {gaps}: {counts.sum():,} of {dataset.n_features:,}.",
        draw,
        numbers,
        dataset.source.simulated,
        shape=0.36,
    )
