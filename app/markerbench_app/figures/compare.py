"""Figures that set the methods side by side under one validation scheme."""

from collections.abc import Mapping

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.output.labels import method_label
from markerbench.output.model_tables import has_spread
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench.validation.evaluation import Evaluation
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.cohort import figure_of, samples_table, scatter_groups, stacked
from markerbench_app.figures.colours import method_colour
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.plot import BOXES
from markerbench_app.figures.roc import RATES, roc_plot


def roc_figure(results: Results, evaluation: Evaluation) -> Figure:
    performances, groups = evaluation.performances, results.cohort.groups

    def draw(canvas: Canvas) -> None:
        plot = roc_plot(canvas)
        for key, each in performances.items():
            name = f"{method_label(key)} ({each.metrics['auc'].value:.2f})"
            plot.line(each.roc[:, 0], each.roc[:, 1], method_colour(key), name)

    def numbers() -> Table:
        curves = {key: each.roc for key, each in performances.items()}
        return stacked("roc", curves, *RATES)

    several = "The mean of each group against the rest"
    task = f"{groups[1]} against {groups[0]}" if len(groups) == 2 else several
    return Figure(
        _named("roc", results, evaluation),
        "ROC curves",
        f"{task}, on held-out samples ({evaluation.scheme.label}), with the AUC in brackets. "
        "The diagonal is chance.",
        draw,
        numbers,
        results.dataset.source.simulated,
        shape=0.85,
    )


def errors_figure(results: Results, *evaluations: Evaluation) -> Figure:
    """Several schemes lie side by side, on one scale."""
    rows = [
        (each.scheme.text, key, split, error)
        for each in evaluations
        for key, performance in each.performances.items()
        for split, error in enumerate(performance.split_errors, start=1)
    ]

    def draw(canvas: Canvas) -> None:
        rate = Axis("Held-out error rate", percent=True)
        rate.place([0, 0.1])
        for each in evaluations:
            methods = Axis(categories=list(map(method_label, each.performances)))
            plot = canvas.plot(rate, methods, each.scheme.label * (len(evaluations) > 1))
            for place, (key, performance) in enumerate(each.performances.items()):
                if has_spread(each):
                    plot.box_plot(place, performance.split_errors, method_colour(key))
                else:
                    plot.bars(place, 1 - performance.metrics["accuracy"].value, method_colour(key))

    def numbers() -> Table:
        schemes, methods, splits, errors = zip(*rows, strict=True)
        columns = (
            Column("scheme", schemes),
            Column("method", methods),
            Column("split", np.array(splits)),
            Column("error", np.array(errors)),
        )
        return Table("error_rates", "Error rates", columns)

    readings = {
        True: f"Each point is one test set. {BOXES}",
        False: "Bars show the error over all held-out samples.",
    }
    return Figure(
        "error_by_scheme"
        if len(evaluations) > 1
        else _named("error_rates", results, evaluations[0]),
        "Error rates",
        f"Validated by {'; '.join(each.scheme.label for each in evaluations)}. "
        + " ".join(dict.fromkeys(readings[has_spread(each)] for each in evaluations)),
        draw,
        numbers,
        results.dataset.source.simulated,
    )


def scores_figure(results: Results, evaluation: Evaluation, *keys: str) -> Figure:
    """Of the given methods, or of all."""
    return group_scores_figure(
        results,
        _named("_".join([*keys, "sample_scores"]), results, evaluation),
        "Held-out scores by sample",
        "Each point is a sample, averaged over the models that never saw it "
        f"({evaluation.scheme.label}).",
        {
            key: evaluation.performances[key].sample_scores
            for key in keys or evaluation.performances
        },
    )


def group_scores_figure(
    results: Results, name: str, title: str, caption: str, scores: Mapping[str, Matrix]
) -> Figure:
    """From each method's cohort x groups, in which the highest score names the group."""
    groups, labels = results.cohort.groups, results.cohort.labels
    if len(groups) == 2:
        cases = {key: each[:, 1] for key, each in scores.items()}
        caption += f" Above the dashed line a sample is called {groups[1]}."
        return by_sample_figure(results, name, title, caption, cases, "Score", 0.5)
    margins = {key: _margins(each, labels) for key, each in scores.items()}
    caption += (
        " The margin is its score for its own group less the highest other: below zero, it is put "
        "in a wrong group."
    )
    return by_sample_figure(results, name, title, caption, margins, "Margin", 0)


def by_sample_figure(
    results: Results,
    name: str,
    title: str,
    caption: str,
    scores: Mapping[str, Vector],
    measure: str,
    level: float,
) -> Figure:
    """A plot for each method, with the samples in a row by group, and a line at `level`."""
    places = np.argsort(np.argsort(results.cohort.labels, kind="stable"))

    def draw(canvas: Canvas) -> None:
        for key, values in scores.items():
            samples = Axis("Samples", ticks=False)
            plot = canvas.plot(samples, measure, method_label(key) * (len(scores) > 1))
            plot.reference(y=level)
            scatter_groups(canvas, plot, results, places, values)

    return figure_of(
        results, name, title, caption, draw, lambda: samples_table(results, name, scores), 0.66
    )


def _margins(scores: Matrix, labels: Indices) -> Vector:
    own = labels[:, None] == np.arange(scores.shape[1])
    return np.asarray(scores[own] - np.where(own, -np.inf, scores).max(axis=1))


def _named(stem: str, results: Results, evaluation: Evaluation) -> str:
    """Further schemes are told apart by number."""
    place = results.evaluations.index(evaluation)
    return f"{stem}_{place + 1}" if place else stem
