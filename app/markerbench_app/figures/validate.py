"""Figures of the permutation test, of feature elimination and of the numbers of components."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from markerbench.output.labels import method_label, p_text
from markerbench.output.model_tables import guessing_error
from markerbench.output.result_tables import elimination_table, sweeps_table
from markerbench.output.table import Table
from markerbench.results import Results
from markerbench.validation.permutation import PermutationTest
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.cohort import figure_of, stacked
from markerbench_app.figures.colours import FIRST, NEUTRAL, SECOND, method_colour
from markerbench_app.figures.compare import errors_figure
from markerbench_app.figures.figure import Figure

_BINS = np.linspace(0, 1, 41)
_SWEPT = {"components": "Components", "latent_variables": "Latent variables"}


def validation_figures(results: Results) -> Iterator[Figure]:
    if len(results.evaluations) > 1:
        yield errors_figure(results, *results.evaluations)
    if results.permutation:
        yield shuffled_aucs_figure(results, results.permutation).reported("validation")
        yield r2_q2_figure(results, results.permutation)
    if results.elimination:
        yield elimination_figure(results).reported("validation")
    yield from sweep_figures(results)


def _shuffles(test: PermutationTest) -> Table:
    """Shuffle 0 is the true groups."""
    shuffles = np.arange(len(test.correlations))
    rows = {
        key: np.column_stack([shuffles, test.correlations, each.aucs, each.r2, each.q2])
        for key, each in test.methods.items()
    }
    return stacked("shuffles", rows, "shuffle", "correlation", "auc", "r2", "q2")


def shuffled_aucs_figure(results: Results, test: PermutationTest) -> Figure:
    def draw(canvas: Canvas) -> None:
        shuffles = Axis("Shuffles", whole=True)
        counts = {key: np.histogram(each.aucs[1:], _BINS)[0] for key, each in test.methods.items()}
        top = max(each.max() for each in counts.values())
        for key, each in test.methods.items():
            title = f"{method_label(key)}\n{p_text(each.p_value)}"
            plot = canvas.plot(Axis("Held-out AUC", limits=(0, 1)), shuffles, title)
            centres = (_BINS[1:] + _BINS[:-1]) / 2
            plot.bars(centres, counts[key], NEUTRAL, "Shuffled groups", width=0.9 * _BINS[1])
            plot.line([each.aucs[0]] * 2, [0, top], FIRST, "True groups", weight=2)

    caption = (
        f"The whole analysis, tuning included, was rerun on {len(test.correlations) - 1:,} "
        f"shuffles of the groups ({test.scheme.label}). A real difference puts the line to the "
        "right of the grey bars."
    )
    title = "True against shuffled groups"
    figure = figure_of(results, "permutation_auc", title, caption, draw, lambda: _shuffles(test))
    return replace(figure, shape=0.45, most_columns=3)


def r2_q2_figure(results: Results, test: PermutationTest) -> Figure:
    def draw(canvas: Canvas) -> None:
        for key, each in test.methods.items():
            series = (("R²", each.r2, FIRST), ("Q²", each.q2, SECOND))
            intercepts = ", ".join(f"{test.intercept(values):.2f}" for _, values, _ in series)
            title = f"{method_label(key)}\nIntercepts {intercepts.replace('-', '−')}"
            likeness = Axis("Correlation with true groups", limits=(0, 1))
            plot = canvas.plot(likeness, "R² and Q²", title)
            plot.y.place([0, 1])
            plot.reference(y=0)
            for name, values, colour in series:
                ends = [test.intercept(values), values[0]]
                plot.line([0, 1], ends, colour, weight=1, dashed=name == "Q²")
                plot.scatter(test.correlations[1:], values[1:], colour, name, size=0.6)
                hover = [f"True groups: {name} {values[0]:.3f}"]
                plot.scatter([1], values[:1], colour, hover=hover, size=1.3)

    caption = (
        "R² is the fit to the training samples (for a forest, out of bag), and Q² the prediction "
        "of held-out ones. Small points are shuffles, and large ones the true groups. Each line "
        "runs from the true point through the middle of the shuffles to its intercept. "
        "Titles give that of R² first."
    )
    title = "R² and Q² under shuffling"
    figure = figure_of(results, "permutation_r2_q2", title, caption, draw, lambda: _shuffles(test))
    return replace(figure, shape=0.8, most_columns=3)


def elimination_figure(results: Results) -> Figure:
    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(
            Axis("Features left", log=True, reverse=True), Axis("Held-out error rate", percent=True)
        )
        plot.y.place([0])
        for key, curve in results.elimination.items():
            name = f"{method_label(key)} ({curve.smallest_good_size:,})"
            plot.line(curve.sizes, curve.errors, method_colour(key), name, weight=1.1)
        plot.reference(y=guessing_error(results), name="Naming the largest group")
        for key, curve in results.elimination.items():
            at = curve.sizes == curve.smallest_good_size
            size, error = curve.sizes[at], curve.errors[at]
            hover = [f"{method_label(key)}: {error[0]:.1%} with {size[0]:,}"]
            plot.scatter(size, error, canvas.look.colours.ink, size=2)
            plot.scatter(size, error, method_colour(key), hover=hover, size=1.5)

    caption = (
        "Each method drops its weakest features again and again inside every training set. The "
        "dot, and the number in brackets, is the smallest good size: the fewest features with an "
        "error within one standard error of the lowest."
    )
    title = "Error against number of features"
    return figure_of(
        results, "elimination", title, caption, draw, lambda: elimination_table(results)
    )


def sweep_figures(results: Results) -> Iterator[Figure]:
    for option in _SWEPT:
        if any(each.option == option for each in results.sweeps):
            yield _sweep_figure(results, option)


def _sweep_figure(results: Results, option: str) -> Figure:
    sweeps = [each for each in results.sweeps if each.option == option]
    flat = results.main.performances.get("pls-lda") if option == "components" else None

    def draw(canvas: Canvas) -> None:
        count, accuracy = Axis(_SWEPT[option], whole=True), Axis("Accuracy", percent=True)
        accuracy.place([0.9, 1])
        training, test = (canvas.plot(count, accuracy, side) for side in ("Training", "Test"))
        # Each line is thinner than the one before, so that equal curves all show.
        for each, weight in zip(sweeps, 1 + 0.8 * np.arange(len(sweeps))[::-1], strict=True):
            colour, name = method_colour(each.method), method_label(each.method)
            for plot, values in ((training, each.training_accuracy), (test, each.test_accuracy)):
                plot.line(each.values, values, colour, name, weight=weight)
                hover = [
                    f"{name}, {n}: {share:.1%}"
                    for n, share in zip(each.values, values, strict=True)
                ]
                plot.scatter(each.values, values, colour, hover=hover, size=0.8)
        if flat:
            ends = [1, sweeps[0].values[-1]]
            for plot, metric in ((training, "training_accuracy"), (test, "accuracy")):
                level = [flat.metrics[metric].value] * 2
                plot.line(ends, level, NEUTRAL, "PLS-LDA, as validated", dashed=True)

    def numbers() -> Table:
        table = sweeps_table(results)
        return table.take(np.flatnonzero(np.array(table["setting"].values) == option))

    caption = {
        "components": "A component is a direction on which the samples are projected.",
        "latent_variables": "Latent variables are the PLS steps from which a direction is built.",
    }[option] + " Lines differ in width so that equal curves all show."
    title = f"Accuracy against {_SWEPT[option].lower()}"
    return figure_of(results, f"accuracy_by_{option}", title, caption, draw, numbers, 1.2)
