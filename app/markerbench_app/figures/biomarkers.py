"""Figures of the biomarker list and of single features."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from markerbench.notices import counted
from markerbench.output.table import Column, Table
from markerbench.preprocessing import fit_pipeline, prepare
from markerbench.results import Results
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.colours import group_colours
from markerbench_app.figures.figure import Figure

_TOP_FEATURES = 6


def feature_figures(results: Results) -> Callable[[int], Figure]:
    """Makes the box plot of any analysed feature, across all groups and not only those compared."""
    dataset, design, cohort = results.dataset, results.settings.design, results.cohort
    prepared = prepare(dataset, design, results.settings.preprocessing)
    pipeline = fit_pipeline(prepared, cohort.rows, int(np.bincount(cohort.labels).min()))
    colours = group_colours(dataset, design.group)
    groups = list(dict.fromkeys([*cohort.groups, *colours]))
    labels = np.array(dataset.annotation(design.group or ""), dtype=object)
    measured = ~np.isnan(dataset.values).all(axis=1)
    usable = dataset.is_kind("study") & design.included(dataset) & measured
    rows = np.flatnonzero(usable & (labels != ""))
    labels, names = labels[rows], np.array(dataset.sample_names, dtype=object)[rows]
    levels = pipeline.apply(prepared, rows, through="imputed")
    normalised = pipeline.options.normalisation != "none"

    def figure_of(feature: int) -> Figure:
        name = dataset.feature_names[feature]
        values = levels[:, np.searchsorted(pipeline.features, feature)]
        filled = np.isnan(prepared.values[rows, feature])
        log = pipeline.options.transform == "log"

        def draw(canvas: Canvas) -> None:
            level = Axis(f"{name}, normalised" if normalised else name, log=log)
            plot = canvas.plot(Axis(categories=groups), level)
            for place, group in enumerate(groups):
                members = labels == group
                colour = canvas.group_colour(group)
                plot.box_plot(place, values[members], colour, hover=list(names[members]))

        def numbers() -> Table:
            columns = (
                Column("sample", list(names)),
                Column("group", list(labels)),
                Column("value", values),
                Column("filled_in", ["yes" if each else "no" for each in filled]),
            )
            return Table(stem, name, columns)

        rank = 1 + int(np.flatnonzero(results.biomarkers.order == feature)[0])
        stem = f"feature_{rank}_" + re.sub(r"\W+", "_", name)[:40].strip("_")
        caption = "Each point is a sample. Boxes show the median and the middle half."
        if filled.any():
            caption += f" {counted(int(filled.sum()), 'missing value')} filled in."
        return Figure(stem, name, caption, draw, numbers, dataset.source.simulated, colours, 0.8)

    return figure_of


def top_feature_figures(results: Results) -> Iterator[Figure]:
    """Of the graded features only: the top of a list without evidence is no finding."""
    found = results.biomarkers
    graded = [int(feature) for feature in found.order if found.grades[feature]]
    return map(feature_figures(results), graded[:_TOP_FEATURES])
