"""Figures of one feature of the biomarker list."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix
from markerbench.biomarkers import correlated_features, feature_roc, tested_values
from markerbench.notices import counted
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench_app.figures.axis import Axis, scientific
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.cohort import group_name
from markerbench_app.figures.colours import DOWN, UP, group_colours
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.plot import BOXES, Plot, Points
from markerbench_app.figures.roc import roc_plot, roc_table


@dataclass(frozen=True, eq=False)
class Levels:
    """The preprocessed values behind the figures. Slow to make, and as large as the table."""

    results: Results
    tested: Matrix  # cohort x data set features, as the tests saw them
    rows: Indices  # the study samples of every group, compared or not
    groups: tuple[str, ...]  # of those rows
    untransformed: Matrix  # rows x analysed features
    filled: Mask  # rows x data set features

    @classmethod
    def of(cls, results: Results) -> Self:
        dataset, design, prepared = results.dataset, results.settings.design, results.prepare()
        groups = np.array(dataset.annotation(design.group or ""), dtype=object)
        measured = ~np.isnan(dataset.values).all(axis=1)
        usable = dataset.is_kind("study") & design.included(dataset) & measured
        rows = np.flatnonzero(usable & (groups != ""))
        return cls(
            results,
            tested_values(results.cohort, prepared, results.pipeline),
            rows,
            tuple(groups[rows]),
            results.pipeline.apply(prepared, rows, through="imputed"),
            np.isnan(prepared.values)[rows],
        )


def levels_figure(levels: Levels, feature: int) -> Figure:
    """Across all groups, and not only those compared."""
    results, dataset = levels.results, levels.results.dataset
    name, stem = dataset.feature_names[feature], _stem(results, feature)
    colours = group_colours(dataset, results.settings.design.group)
    groups = list(dict.fromkeys([*results.cohort.groups, *colours]))
    labels = np.array(levels.groups, dtype=object)
    samples = np.array(dataset.sample_names, dtype=object)[levels.rows]
    values = levels.untransformed[:, np.searchsorted(results.features, feature)]
    filled, options = levels.filled[:, feature], results.preprocessing

    def draw(canvas: Canvas) -> None:
        label = canvas.footnotes.shortened(name, 30)
        level = Axis(
            label if options.normalisation == "none" else f"{label}, normalised",
            log=options.transform == "log",
        )
        across = Axis(categories=[group_name(results, group) for group in groups])
        plot = canvas.plot(across, level, _verdict(results, feature))
        for place, group in enumerate(groups):
            members = labels == group
            colour = canvas.group_colour(group)
            plot.box_plot(place, values[members], colour, hover=list(samples[members]))

    def numbers() -> Table:
        columns = (
            Column("sample", list(samples)),
            Column("group", levels.groups),
            Column("value", values),
            Column("filled_in", ["yes" if each else "no" for each in filled]),
        )
        return Table(stem, name, columns)

    caption = f"Each point is a sample. {BOXES}"
    if len(groups) > len(results.cohort.groups):
        caption += f" The test is of the first {len(results.cohort.groups)} groups."
    if filled.any():
        caption += f" {counted(int(filled.sum()), 'missing value')} filled in."
    return Figure(stem, name, caption, draw, numbers, dataset.source.simulated, colours, 0.8)


def feature_roc_figure(levels: Levels, feature: int) -> Figure:
    results, found = levels.results, levels.results.biomarkers
    name, stem = results.dataset.feature_names[feature], _stem(results, feature) + "_roc"
    curve = np.column_stack(feature_roc(levels.tested, results.cohort, found, feature))
    area, low, high = found.aucs[feature], found.auc_lows[feature], found.auc_highs[feature]

    def draw(canvas: Canvas) -> None:
        key = f"{name}: AUC {area:.2f} ({low:.2f} to {high:.2f})"
        roc_plot(canvas, _verdict(results, feature)).line(curve[:, 0], curve[:, 1], DOWN, key)

    return Figure(
        stem,
        name,
        f"{found.groups[found.cases[feature]]} against {found.groups[0]} by this feature alone, "
        "with a 95% interval. Nothing is held out, so the best of many features is flattered.",
        draw,
        lambda: roc_table(stem, curve),
        results.dataset.source.simulated,
        shape=0.95,
    )


def correlates_figure(levels: Levels, feature: int) -> Figure:
    results, names = levels.results, levels.results.dataset.feature_names
    others, correlations = correlated_features(levels.tested, results.cohort, feature, count=8)
    labels, stem = [names[each] for each in others], _stem(results, feature) + "_correlated"

    def draw(canvas: Canvas) -> None:
        along = Axis(f"r with {names[feature]}")
        along.place([0, 1])
        plot = canvas.plot(along, Axis(categories=labels or ["None"]))
        for place, value in enumerate(correlations):
            plot.bars(place, value, UP if value > 0 else DOWN)
        hover = [f"{name}\nr = {r:.2f}" for name, r in zip(labels, correlations, strict=True)]
        answer_along(plot, correlations[:, None] * np.linspace(0, 1, 30), hover, others)

    return Figure(
        stem,
        names[feature],
        "The features that move most with it within the groups (Pearson). Adducts, isotopes and "
        "neighbours in a pathway often do.",
        draw,
        lambda: Table(stem, stem, (Column("feature", labels), Column("r", correlations))),
        results.dataset.source.simulated,
    )


def answer_along(
    plot: Plot, places: Matrix, hover: list[str], features: Indices, first_row: int = 0
) -> None:
    """Let each row of a plot answer the mouse at these places (rows x places) along it."""
    rows = np.repeat(np.arange(len(places)), places.shape[1])
    points = np.column_stack([places.ravel(), first_row + rows]).astype(np.float64)
    plot.points.append(Points(points, [hover[row] for row in rows], features[rows]))


def _verdict(results: Results, feature: int) -> str:
    """Drawn in the figure, so that it stays with every copy."""
    found = results.biomarkers
    q_value, latent = found.q_values[feature], found.latent_q_values[feature]
    return {
        "strong": f"Strong evidence (q = {_short(q_value)})",
        "supported": f"Supported (latent q = {_short(latent)})",
        "": "Not tested" if np.isnan(q_value) else f"No evidence (q = {q_value:.2g})",
    }[found.grades[feature]]


def _short(q_value: float) -> str:
    text = f"{q_value:.2g}"
    return scientific(float(text)) if "e" in text else text


def _stem(results: Results, feature: int) -> str:
    rank = 1 + int(np.flatnonzero(results.biomarkers.order == feature)[0])
    name = re.sub(r"\W+", "_", results.dataset.feature_names[feature])
    return f"feature_{rank}_{name[:40].strip('_')}"
