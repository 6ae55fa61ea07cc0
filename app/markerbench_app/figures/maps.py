"""Pictures of a whole table: where values are missing, and which samples and features are alike."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from markerbench.arrays import Indices, Matrix
from markerbench.output.table import Column, Table
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.plot import Plot, Points
from markerbench_app.figures.samples import Labels, Samples

_LARGEST_Z = 3
_TREE, _STRIP = 0.13, 0.05  # as shares of the map's side


def _name_cells(plot: Plot, shape: tuple[int, ...], text: Callable[[int, int], str]) -> None:
    down, across = np.indices(shape).reshape(2, -1)
    names = Labels(len(down), lambda at: text(down[at], across[at]))
    plot.points.append(Points(np.column_stack([across, down]).astype(float), names, None))


def _stretches(names: Sequence[str], edges: Indices) -> list[str]:
    """A cell of a large map stands for several neighbours."""
    return [
        names[first] + (f" to {names[stop - 1]}" if stop > first + 1 else "")
        for first, stop in pairwise(edges)
    ]


def missing_map_figure(samples: Samples) -> Figure:
    dataset, rows, missing = samples.dataset, samples.quality.rows, samples.quality.missing
    names = [dataset.sample_names[row] for row in rows]

    down_names = _stretches(names, missing.row_edges)
    across_names = _stretches(dataset.feature_names, missing.feature_edges)

    def describe(down: int, across: int) -> str:
        share = missing.shares[down, across]
        return f"{down_names[down]}\n{across_names[across]}\n{share:.0%} missing"

    def draw(canvas: Canvas) -> None:
        features = Axis(f"{dataset.n_features:,} features, in the file's order", ticks=False)
        plot = canvas.plot(features, Axis(f"{len(rows):,} samples", ticks=False, reverse=True))
        plot.heat_map(100 * missing.shares, "Missing (%)", (0, 100))
        _name_cells(plot, missing.shares.shape, describe)
        if not missing.shares.any():
            height, width = missing.shares.shape
            plot.note((width - 1) / 2, (height - 1) / 2, "No missing values", "#1a2030")

    def numbers() -> Table:
        columns = Column("sample", down_names), *map(Column, across_names, missing.shares.T)
        return Table("missing_map", "Missing values", columns)

    caption = (
        f"{missing.by_sample.mean():.1%} of the values are missing or not detected. A dark row is "
        "a weak injection, and a dark column is a feature that is rarely detected."
        if missing.shares.any()
        else "Every feature was measured in every sample."
    )
    return samples.figure("missing_map", "Map of missing values", caption, draw, numbers, 0.6)


def _branches(tree: Matrix, depth: float) -> Matrix:
    """The positions and heights of one path through every link."""
    scaled = tree * [1, depth / max(tree[..., 1].max(initial=0), 1e-12)]
    return np.pad(scaled, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2).T


def heat_map_figure(samples: Samples, is_named: bool) -> Figure:
    """Only a few features leave room for their names."""
    dataset, quality = samples.dataset, samples.quality
    clustered = quality.short_heat_map if is_named else quality.heat_map
    values = clustered.values.T
    height, width = values.shape
    places = np.searchsorted(quality.rows, clustered.rows)
    features = [dataset.feature_names[feature] for feature in clustered.features]

    def describe(down: int, across: int) -> str:
        return f"{samples.name(places[across])}\n{features[down]}\nz = {values[down, across]:.1f}"

    def draw(canvas: Canvas) -> None:
        upward = Axis(f"{height} features", ticks=False)
        if is_named:
            upward = Axis(categories=features, reverse=True)
        plot = canvas.plot(Axis(f"{width} samples", ticks=False), upward)
        top, right, strip = height - 0.5, width - 0.5, height * _STRIP
        plot.heat_map(values, "Z-score", (-_LARGEST_Z, _LARGEST_Z))
        _name_cells(plot, values.shape, describe)
        for at, colour, name in samples.series(canvas):
            if len(among := np.flatnonzero(np.isin(places, at))):
                ends = (among[:, None] + [-0.5, 0.5, np.nan]).ravel()
                plot.line(ends, np.full(len(ends), -0.5 - strip / 2), colour, name, weight=5)
        ink = canvas.look.colours.muted
        along, out = _branches(clustered.row_tree, height * _TREE)
        plot.line(along, top + out, ink, weight=0.6)
        along, out = _branches(clustered.feature_tree, width * _TREE)
        plot.line(right + out, along, ink, weight=0.6)
        plot.x.limits = -0.5, right + 1.05 * width * _TREE
        plot.y.limits = -0.5 - strip, top + 1.05 * height * _TREE

    def numbers() -> Table:
        names = Column("sample", [dataset.sample_names[row] for row in clustered.rows])
        return Table("clustered_heat_map", "Heat map", (names, *map(Column, features, values)))

    total = int((~quality.is_qc).sum())
    some = f"{width} of the {total:,}" if width < total else width
    caption = (
        f"The {height} most variable features in {some} study samples, both clustered by Ward's "
        "method. The groups play no part in the choice or the order. The strip under the map "
        "colours the samples as in the legend."
    )
    return samples.figure("clustered_heat_map", "Clustered heat map", caption, draw, numbers, 1.0)
