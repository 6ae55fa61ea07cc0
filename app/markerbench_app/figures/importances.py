"""What a final model makes of the features."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from markerbench.arrays import Vector
from markerbench.methods.details import PlsDetails
from markerbench.output.labels import method_label
from markerbench.output.model_tables import feature_measures, feature_names, ranked_by
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.cohort import figure_of, group_name
from markerbench_app.figures.colours import NEUTRAL, method_colour
from markerbench_app.figures.figure import Figure

FITTED = "Fitted on all samples."
_TOP = 12


def component_label(details: PlsDetails, component: int) -> str:
    share = np.diff(details.r2x, prepend=0)[component]
    return f"Component {component + 1} ({share:.0%} of variance)"


def importance_figures(results: Results, key: str) -> Iterator[Figure]:
    for measure in feature_measures(results, key):
        yield _top_figure(results, key, measure)
    if not isinstance(details := results.models[key].details, PlsDetails):
        return
    if details.loadings.shape[1] > 1:
        axes = {f"Loading on component {each + 1}": details.loadings[:, each] for each in (0, 1)}
        reading = "A feature is high in the samples that lie the same way in the score plot."
        yield _feature_plane(results, "pls_loadings", "PLS-DA loadings", reading, axes)
    if view := details.orthogonal:
        axes = {"Covariance, p[1]": view.covariances, "Correlation, p(corr)": view.correlations}
        reading = (
            f"Features at the top right are higher in {results.cohort.groups[1]}, and those at the "
            "bottom left lower."
        )
        if results.preprocessing.scaling == "unit":
            reading += " Unit variance makes the S a straight line; Pareto scaling bends it."
        yield _feature_plane(results, "opls_s_plot", "S-plot", reading, axes)


def _top_figure(results: Results, key: str, measure: Column) -> Figure:
    name, values = f"{key}_{measure.key}", np.asarray(measure.values)
    top = np.argsort(-np.abs(values), kind="stable")[:_TOP]
    names = [results.dataset.feature_names[feature] for feature in results.features[top]]
    heights = values[top]

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(measure.label, Axis(categories=names))
        if measure.key != "weight":
            plot.bars(range(len(top)), heights, method_colour(key))
            return
        for group, side in zip(results.cohort.groups, (heights < 0, heights >= 0), strict=True):
            colour, towards = canvas.group_colour(group), f"Towards {group_name(results, group)}"
            plot.bars(np.flatnonzero(side), heights[side], colour, towards)

    def numbers() -> Table:
        return Table(name, name, (Column("feature", names), Column(measure.key, heights)))

    title = f"{method_label(key)}: {measure.label}"
    return figure_of(results, name, title, f"{FITTED} {measure.help}", draw, numbers)


def _feature_plane(
    results: Results, name: str, title: str, reading: str, axes: Mapping[str, Vector]
) -> Figure:
    (x_label, x), (y_label, y) = axes.items()
    names = feature_names(results)
    top = np.argsort(-results.models["pls"].importance, kind="stable")[:_TOP]

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(x_label, y_label)
        plot.reference(x=0, y=0)
        plot.scatter(x, y, NEUTRAL, "Features", hover=names, size=0.7)
        plot.scatter(x[top], y[top], method_colour("pls"), f"The {len(top)} of highest VIP")

    def numbers() -> Table:
        return Table(name, name, (Column("feature", names), *map(Column, axes, axes.values())))

    return figure_of(results, name, title, f"{FITTED} {reading}", draw, numbers, 0.8)


def spectrum_figures(results: Results) -> Callable[[str], Figure]:
    """Makes the figure of any method's importances along the spectral axis."""
    cohort, features = results.cohort, results.features
    assert results.dataset.axis is not None
    spectra = results.pipeline.apply(results.prepare(), cohort.rows, through="transformed")
    means = [spectra[cohort.labels == label].mean(axis=0) for label in range(len(cohort.groups))]
    positions = results.dataset.axis[features]
    order = np.argsort(positions, kind="stable")
    gaps = np.flatnonzero(np.abs(np.diff(features[order])) > 1) + 1

    def along(values: Vector) -> Vector:
        """Broken where the filters removed points."""
        return np.insert(values[order].astype(float), gaps, np.nan)

    def spectrum_figure(key: str) -> Figure:
        name, importance = f"{key}_spectrum", results.models[key].importance

        def draw(canvas: Canvas) -> None:
            # Spectra are shown the way round that the file has them.
            reverse = bool(positions[0] > positions[-1])
            for label, baseline in (("Mean signal", 0), ("Difference", np.mean(means, axis=0))):
                plot = canvas.plot(Axis(reverse=reverse), label)
                for group, mean in zip(cohort.groups, means, strict=True):
                    colour = canvas.group_colour(group)
                    plot.line(along(positions), along(mean - baseline), colour, group, weight=1)
            plot = canvas.plot(Axis("Spectral position", reverse=reverse), ranked_by(results, key))
            plot.line(along(positions), along(importance), method_colour(key), weight=1)

        def numbers() -> Table:
            columns = map(Column, (f"mean_{group}" for group in cohort.groups), means)
            fixed = (Column("position", positions), Column("importance", importance))
            return Table(name, name, (*fixed, *columns))

        caption = (
            f"{FITTED} From the top: each group's mean spectrum after preprocessing; its "
            "difference from the mean of the groups; and where the model looks. Trust a band more "
            "than a single point."
        )
        title = f"{method_label(key)} along the spectrum"
        return replace(figure_of(results, name, title, caption, draw, numbers, 0.2), most_columns=1)

    return spectrum_figure
