"""What the figures of a run's samples have in common."""

from collections.abc import Callable, Mapping

import numpy as np

from markerbench.arrays import Indices, Vector
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.colours import group_colours
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.plot import Plot

FIRST, SECOND = "#117733", "#332288"  # for two series that are neither groups nor methods


def figure_of(
    results: Results,
    name: str,
    title: str,
    caption: str,
    draw: Callable[[Canvas], None],
    numbers: Callable[[], Table],
    shape: float = 0.7,
) -> Figure:
    """With the run's group colours, and saying so if its data are simulated."""
    dataset = results.dataset
    colours = group_colours(dataset, results.settings.design.group)
    return Figure(name, title, caption, draw, numbers, dataset.source.simulated, colours, shape)


def scatter_groups(
    canvas: Canvas, plot: Plot, results: Results, x: Vector | Indices, y: Vector
) -> None:
    """A point for each sample of the cohort, in its group's colour and named on hovering."""
    cohort = results.cohort
    for label, group in enumerate(cohort.groups):
        at = np.flatnonzero(cohort.labels == label)
        names = [results.dataset.sample_names[row] for row in cohort.rows[at]]
        size = 0.85 if len(cohort.rows) < 500 else 0.55
        plot.scatter(x[at], y[at], canvas.group_colour(group), group, hover=names, size=size)


def samples_table(results: Results, name: str, values: Mapping[str, Vector]) -> Table:
    cohort = results.cohort
    columns = (
        Column("sample", [results.dataset.sample_names[row] for row in cohort.rows]),
        Column("group", [cohort.groups[label] for label in cohort.labels]),
        *(Column(key, each) for key, each in values.items()),
    )
    return Table(name, name, columns)
