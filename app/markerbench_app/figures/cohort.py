"""What the figures of a run's samples have in common."""

from collections.abc import Callable, Mapping

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.dataset import Dataset
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.colours import group_colours
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.plot import Plot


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


def legible(label: str, column: str | None) -> str:
    """A bare "1" says nothing in a legend, so it becomes "Class 1"."""
    return f"{column} {label}" if label.isdigit() else label


def group_name(results: Results, group: str) -> str:
    return legible(group, results.settings.design.group)


def scatter_groups(
    canvas: Canvas, plot: Plot, results: Results, x: Vector | Indices, y: Vector
) -> None:
    """A point for each sample of the cohort, in its group's colour and named on hovering."""
    cohort = results.cohort
    size = dot_size(len(cohort.rows))
    for label, group in enumerate(cohort.groups):
        at = np.flatnonzero(cohort.labels == label)
        names = [results.dataset.sample_names[row] for row in cohort.rows[at]]
        colour, name = canvas.group_colour(group), group_name(results, group)
        plot.scatter(x[at], y[at], colour, name, hover=names, size=size)


def samples_table(results: Results, name: str, values: Mapping[str, Vector]) -> Table:
    cohort = results.cohort
    groups = Column("group", [cohort.groups[label] for label in cohort.labels])
    return rows_table(results.dataset, cohort.rows, name, groups, values)


def rows_table(
    dataset: Dataset, rows: Indices, name: str, labels: Column, values: Mapping[str, Vector]
) -> Table:
    names = Column("sample", [dataset.sample_names[row] for row in rows])
    return Table(name, name, (names, labels, *map(Column, values, values.values())))


def stacked(
    name: str, by_method: Mapping[str, Matrix], *headings: str, by: str = "method"
) -> Table:
    """Each method's rows, one method under another."""
    methods = [key for key, rows in by_method.items() for _ in rows]
    columns = map(Column, headings, np.vstack(list(by_method.values())).T)
    return Table(name, name, (Column(by, methods), *columns))


def dot_size(samples: int) -> float:
    return 1.0 if samples < 150 else 0.8 if samples < 600 else 0.55
