"""The projection methods in the plane of two features."""

import numpy as np

from markerbench.arrays import Indices
from markerbench.output.labels import method_label
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench.validation.directions import Direction, find_directions
from markerbench.validation.runner import Runner
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.cohort import figure_of, scatter_groups
from markerbench_app.figures.figure import Figure

# Colour, dashed and weight, in the order of the directions. Dashes lie on the line that they equal.
_STROKES = (
    ("#cc6677", False, 2.2),
    ("#44aa99", False, 2.2),
    ("#332288", True, 1.0),
    ("#882255", True, 1.0),
    ("#999933", False, 1.2),
)


def directions_figure(results: Results, features: Indices, case: int) -> Figure:
    """It fits models, so it is too slow for the window's thread."""
    settings, groups = results.settings, results.cohort.groups
    fitting = settings.validation.priors, settings.validation.inner_folds, settings.seed
    runner = Runner(results.prepare(), results.cohort, *fitting)
    plane = find_directions(runner, features, case, settings.options_of("ex-lda-pls"))
    names = [results.dataset.feature_names[feature] for feature in features]
    values, centre = plane.values, plane.values.mean(axis=0)
    reach = 2 * np.linalg.norm(np.ptp(values, axis=0)) * np.array([[-1], [1]])

    def draw(canvas: Canvas) -> None:
        for title in ("Projection directions", "Boundaries"):
            x, y = (
                Axis(canvas.footnotes.shortened(name, 26), limits=(each.min(), each.max()))
                for name, each in zip(names, values.T, strict=True)
            )
            plot = canvas.plot(x, y, title)
            plot.narrowest = 20
            scatter_groups(canvas, plot, results, values[:, 0], values[:, 1])
            for each, (colour, dashed, weight) in zip(plane.directions, _STROKES, strict=True):
                through, heading = centre, each.unit
                if title == "Boundaries":
                    through = centre + (each.boundary - centre @ each.unit) * each.unit
                    heading = each.unit[::-1] * [-1, 1]
                ends = through + reach * heading
                name = f"{_label(each)} ({each.training_accuracy:.0%})"
                plot.line(ends[:, 0], ends[:, 1], colour, name, dashed=dashed, weight=weight)

    def numbers() -> Table:
        """A row for each direction, and then for each sample."""
        found, cohort = plane.directions, results.cohort
        samples = [results.dataset.sample_names[row] for row in cohort.rows]
        places = np.vstack([[each.unit for each in found], values])
        blank = np.full(len(samples), np.nan)
        columns = (
            Column("kind", ["direction"] * len(found) + ["sample"] * len(samples)),
            Column("name", [*map(_label, found), *samples]),
            Column("group", [""] * len(found) + [groups[label] for label in cohort.labels]),
            *map(Column, names, places.T),
            Column("boundary", np.r_[[each.boundary for each in found], blank]),
            Column("training_accuracy", np.r_[[each.training_accuracy for each in found], blank]),
        )
        return Table("directions", "Projection directions", columns)

    caption = (
        f"{groups[case]} against {groups[1 - case] if len(groups) == 2 else 'the rest'}, fitted on "
        "all samples and these two preprocessed features alone, with the training accuracy in "
        "brackets. With one latent variable (LV), LDA-PLS lies on PLS-DA; with two, on LDA. "
        "ex-LDA-PLS can lie anywhere between them. The lines part when the features are correlated."
    )
    title = "Projection directions for two features"
    return figure_of(results, "directions", title, caption, draw, numbers, 0.75)


def _label(direction: Direction) -> str:
    name, tuned = method_label(direction.method), direction.tuned
    if "blend" in tuned:
        return f"{name}, λ = {tuned['blend']:.3g}"
    return f"{name}, {tuned['latent_variables']:g} LV" if tuned else name
