"""Figures of the biomarker list as a whole.

`marked` are the features that the user has selected. What is ungraded says so in the drawing.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from markerbench.arrays import Indices
from markerbench.biomarkers import TEST, Biomarkers, heat_map
from markerbench.output.biomarker_tables import marker_remarks, ranking_label
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.cohort import group_name
from markerbench_app.figures.colours import AMBER, DOWN, NEUTRAL, UP, group_colours, method_colour
from markerbench_app.figures.features import (
    Levels,
    answer_along,
    feature_roc_figure,
    levels_figure,
)
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.plot import Plot

TOP_FEATURES = 12
NO_SIGNAL = "No feature differs by more than chance: these are not findings"
_SINGLE_FEATURES, _LABELLED = 6, 5
_GRADE_COLOURS = {"": NEUTRAL, "supported": AMBER, "strong": DOWN}
_GRADE_NAMES = {"": "No evidence", "supported": "Supported", "strong": "Strong"}
_SMALLEST_P = 1e-300


def biomarker_figures(results: Results) -> Iterator[Figure]:
    """Single features only if they are graded: the top of a list without evidence is no finding."""
    found = results.biomarkers
    yield volcano_figure(results).reported("biomarkers")
    if found.agreement and len(found.ranks) > 1:
        yield agreement_figure(results)
    graded = found.order[_grades(found, found.order) != ""][:TOP_FEATURES]
    if len(graded):
        levels = Levels.of(results)
        yield heat_map_figure(levels, graded).reported("biomarkers")
        yield ranks_figure(results, graded).reported("biomarkers")
        if not np.isnan(found.selection_frequencies).all():
            yield frequency_figure(results, graded)
        for feature in graded[:_SINGLE_FEATURES].tolist():
            yield levels_figure(levels, feature).reported(
                "biomarkers" if feature == graded[0] else None
            )
            yield feature_roc_figure(levels, feature)


def graded_first(found: Biomarkers, features: Indices) -> Indices:
    return features[np.argsort(_grades(found, features) == "", kind="stable")]


def volcano_figure(results: Results, marked: Sequence[int] = ()) -> Figure:
    found, features = results.biomarkers, results.biomarkers.order
    names, grades = _names(results, features), _grades(found, features)
    folds = not np.isnan(found.group_fold_changes).all()
    x = (found.log2_fold_changes if folds else found.differences)[features]
    y = -np.log10(np.maximum(found.p_values[features], _SMALLEST_P))
    case = found.groups[1] if len(found.groups) == 2 else "the most changed group"
    change = "log₂ fold change" if folds else "Difference"
    selected = np.flatnonzero(np.isin(features, marked))

    def draw(canvas: Canvas) -> None:
        groups = (group_name(results, group) for group in (case, found.groups[0]))
        sides = (canvas.footnotes.shortened(name, 16) for name in groups)
        across = Axis(f"{change}, {' against '.join(sides)}")
        across.place(np.r_[x, -x])
        height = Axis("−log₁₀ p")
        height.place(np.r_[0, 1.1 * y])
        plot = canvas.plot(across, height, "" if any(grades) else NO_SIGNAL)
        plot.reference(x=0)
        for grade, colour in _GRADE_COLOURS.items():
            if len(at := np.flatnonzero(grades == grade)):
                name, size = f"{_GRADE_NAMES[grade]} ({len(at):,})", 1.0 if grade else 0.7
                hover, ids = list(names[at]), features[at]
                plot.scatter(x[at], y[at], colour, name, hover=hover, ids=ids, size=size)
        plot.scatter(x[selected], y[selected], UP, size=1.6)
        graded = np.flatnonzero(grades != "")
        tallest = graded[np.argsort(-y[graded])][:_LABELLED]
        for point in dict.fromkeys([*selected[:1], *tallest]):
            plot.call_out(x[point], y[point], canvas.footnotes.shortened(names[point], 12))

    def numbers() -> Table:
        size = Column("log2_fold_change" if folds else "difference", x)
        return _table(results, "volcano", features, size, Column("minus_log10_p", y))

    return Figure(
        "volcano",
        "Volcano plot",
        "Each point is a feature. Further from the middle is a larger change, and higher is a "
        "smaller p-value, before correction.",
        draw,
        numbers,
        results.dataset.source.simulated,
        shape=0.8,
    )


def heat_map_figure(levels: Levels, features: Indices, marked: Sequence[int] = ()) -> Figure:
    results, cohort = levels.results, levels.results.cohort
    shown = heat_map(levels.tested, cohort, results.biomarkers, features)
    labels, count = cohort.labels[shown.samples], len(shown.samples)

    def draw(canvas: Canvas) -> None:
        plot = _rows_plot(canvas, results, shown.features, Axis("Samples", ticks=False), ())
        plot.y.categories = ["", *plot.y.categories]
        rows = np.vstack([np.full(count, np.nan), shown.values])
        plot.heat_map(rows, "SD from the mean", (-2.5, 2.5))
        for label, group in enumerate(cohort.groups):
            ends = np.flatnonzero(labels == label)[[0, -1]] + [-0.5, 0.5]
            plot.line(
                ends, [0, 0], canvas.group_colour(group), group_name(results, group), weight=5
            )
            if label:
                plot.line(ends[[0, 0]], [-0.5, len(rows)], canvas.look.colours.surface, weight=2)
        for row in np.flatnonzero(np.isin(shown.features, marked)) + 1:
            across, down = np.array([0, 1, 1, 0, 0]), np.array([0, 0, 1, 1, 0])
            plot.line(across * count - 0.5, row + down - 0.5, canvas.look.colours.ink)
        places = np.tile(np.linspace(0, count - 1, 80), (len(features), 1))
        answer_along(plot, places, list(_names(results, shown.features)), shown.features, 1)

    def numbers() -> Table:
        columns = (
            Column("sample", [results.dataset.sample_names[r] for r in cohort.rows[shown.samples]]),
            Column("group", [cohort.groups[label] for label in labels]),
            *map(Column, _names(results, shown.features), shown.values),
        )
        return Table("top_features_heat_map", "Heat map", columns)

    return Figure(
        "top_features_heat_map",
        "Heat map of the top features",
        "Each column is a sample. The features were picked for differing in these samples, so "
        "the pattern is no further evidence.",
        draw,
        numbers,
        results.dataset.source.simulated,
        group_colours(results.dataset, results.settings.design.group),
    )


def ranks_figure(results: Results, features: Indices, marked: Sequence[int] = ()) -> Figure:
    ranks = {key: each[features] for key, each in results.biomarkers.ranks.items()}
    names = _names(results, features)

    def draw(canvas: Canvas) -> None:
        axis = Axis("Rank", log=True, limits=(0.85, 1.2 * len(results.biomarkers.order)))
        plot = _rows_plot(canvas, results, features, axis, marked)
        for row, spread in enumerate(np.column_stack(list(ranks.values()))):
            plot.line(np.sort(spread), [row] * len(spread), NEUTRAL, weight=0.5)
        offsets = (np.arange(len(ranks)) - (len(ranks) - 1) / 2) * 0.45 / len(ranks)
        for offset, (key, each) in zip(offsets, ranks.items(), strict=True):
            label, rows = ranking_label(key), np.arange(len(features)) + offset
            hover = [f"{name}\n{label}: {rank:g}" for name, rank in zip(names, each, strict=True)]
            plot.scatter(each, rows, method_colour(key), label, hover=hover, ids=features)

    columns = [Column(f"rank_{key}", each) for key, each in ranks.items()]
    return Figure(
        "ranks",
        "Ranks across methods",
        "Where the test and each method rank the top features. Points close together on the left "
        "mean that they agree.",
        draw,
        lambda: _table(results, "ranks", features, *columns),
        results.dataset.source.simulated,
    )


def frequency_figure(results: Results, features: Indices, marked: Sequence[int] = ()) -> Figure:
    found = results.biomarkers
    shares, grades = found.selection_frequencies[features], _grades(found, features)

    def draw(canvas: Canvas) -> None:
        axis = Axis(f"Training sets with it in the top {found.top}", percent=True, limits=(0, 1))
        plot = _rows_plot(canvas, results, features, axis, marked)
        for grade, colour in reversed(_GRADE_COLOURS.items()):
            if len(at := np.flatnonzero(grades == grade)):
                plot.bars(at, shares[at], colour, _GRADE_NAMES[grade], width=0.6)
        names = _names(results, features)
        hover = [f"{name}\n{share:.0%}" for name, share in zip(names, shares, strict=True)]
        answer_along(plot, np.tile(np.linspace(0, 1, 60), (len(features), 1)), hover, features)

    caption = "The training sets share most of their samples, so even noise can be chosen often."
    if not np.isnan(found.stability):
        caption += f" Stability of the top: {found.stability:.2f} (Nogueira; 0 random, 1 constant)."
    column = Column("selection_frequency", shares)
    return Figure(
        "selection_frequency",
        "Selection frequency",
        caption,
        draw,
        lambda: _table(results, "selection_frequency", features, column),
        results.dataset.source.simulated,
    )


def agreement_figure(results: Results) -> Figure:
    """As in Figure 6 of Chen et al. (2013)."""
    found = results.biomarkers
    methods = [key for key in found.ranks if key != TEST]
    series = {
        f"{name} ({each.n_features:,})": each.correlations[0, 1:]
        for name, each in (
            ("All features", found.agreement),
            ("Identified", found.identified_agreement),
        )
        if each
    }

    def draw(canvas: Canvas) -> None:
        axis = Axis("Correlation with the test’s ranks")
        axis.place([0, 1])
        plot = canvas.plot(axis, Axis(categories=list(map(ranking_label, methods))))
        width = 0.7 / len(series)
        for number, (name, values) in enumerate(series.items()):
            at = np.flatnonzero(~np.isnan(values))
            places = at + (number - (len(series) - 1) / 2) * width
            plot.bars(places, values[at], (DOWN, "#92c5de")[number], name, width=width)

    columns = (Column("method", methods), *map(Column, series, series.values()))
    return Figure(
        "agreement_with_test",
        "Agreement with the test",
        "The Pearson correlation of each method’s ranks with those by p-value. Methods also agree "
        "on noise, so this is no evidence of a difference.",
        draw,
        lambda: Table("agreement_with_test", "Agreement with the test", columns),
        results.dataset.source.simulated,
        shape=0.45,
    )


def _rows_plot(
    canvas: Canvas, results: Results, features: Indices, axis: Axis, marked: Sequence[int]
) -> Plot:
    """A plot with a row for each feature."""
    found, names = results.biomarkers, _names(results, features)
    ungraded, title = _grades(found, features) == "", ""
    if not any(found.grades):
        title = NO_SIGNAL
    elif ungraded.any():
        title, names = "† No evidence of a difference", np.where(ungraded, "† " + names, names)
    plot = canvas.plot(axis, Axis(categories=list(names)), title)
    for row in np.flatnonzero(np.isin(features, marked)):
        plot.band(axis.limits or (), [row - 0.5] * 2, [row + 0.5] * 2, canvas.look.colours.accent)
    return plot


def _table(results: Results, name: str, features: Indices, *columns: Column) -> Table:
    found = results.biomarkers
    first = Column("feature", list(_names(results, features)))
    evidence = Column("evidence", list(_grades(found, features)))
    return Table(name, name, (first, evidence, *columns), marker_remarks(found, results.notices))


def _names(results: Results, features: Indices) -> NDArray[np.object_]:
    return np.array(results.dataset.feature_names, dtype=object)[features]


def _grades(found: Biomarkers, features: Indices) -> NDArray[np.object_]:
    return np.array(found.grades, dtype=object)[features]
