"""Figures that set the methods side by side under one validation scheme."""

from collections.abc import Mapping

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.output.labels import method_label
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench.validation.evaluation import Evaluation
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.colours import NEUTRAL, group_colours, method_colour
from markerbench_app.figures.figure import Figure


def roc_figure(results: Results, evaluation: Evaluation) -> Figure:
    performances, groups = evaluation.performances, results.cohort.groups

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(
            Axis("1 − specificity", limits=(0, 1)), Axis("Sensitivity", limits=(0, 1))
        )
        plot.line([0, 1], [0, 1], NEUTRAL, dashed=True, weight=0.8)
        for key, each in performances.items():
            name = f"{method_label(key)} ({each.metrics['auc'].value:.2f})"
            plot.line(each.roc[:, 0], each.roc[:, 1], method_colour(key), name)

    def numbers() -> Table:
        curves = {key: each.roc for key, each in performances.items()}
        return stacked("roc", curves, "false_positive_rate", "true_positive_rate")

    task = f"{groups[1]} against {groups[0]}" if len(groups) == 2 else "Each group against the rest"
    return Figure(
        _named("roc", results, evaluation),
        "ROC curves",
        f"{task}, on held-out samples, with the AUC in brackets. The diagonal is chance.",
        draw,
        numbers,
        results.dataset.source.simulated,
        shape=0.85,
    )


def errors_figure(results: Results, evaluation: Evaluation) -> Figure:
    errors = {key: each.split_errors for key, each in evaluation.performances.items()}
    one_at_a_time = evaluation.scheme.kind == "loo"

    def draw(canvas: Canvas) -> None:
        rate = Axis("Held-out error rate", percent=True)
        rate.place([0, 0.1])
        plot = canvas.plot(rate, Axis(categories=list(map(method_label, errors))))
        for place, (key, rates) in enumerate(errors.items()):
            if one_at_a_time:
                plot.bars(place, rates.mean(), method_colour(key))
            else:
                plot.box_plot(place, rates, method_colour(key))

    def numbers() -> Table:
        splits = np.arange(1, len(evaluation.held_out.bounds))
        rows = {key: np.column_stack([splits, rates]) for key, rates in errors.items()}
        return stacked("error_rates", rows, "split", "error")

    return Figure(
        _named("error_rates", results, evaluation),
        "Error rates",
        "The mean over the subjects, each left out in turn."
        if one_at_a_time
        else "Each point is one test set. Boxes show the median and the middle half.",
        draw,
        numbers,
        results.dataset.source.simulated,
    )


def scores_figure(results: Results, evaluation: Evaluation) -> Figure:
    dataset, cohort = results.dataset, results.cohort
    two = len(cohort.groups) == 2
    order = np.argsort(cohort.labels, kind="stable")
    labels = cohort.labels[order]
    names = np.array(dataset.sample_names, dtype=object)[cohort.rows[order]]
    scores = {
        key: each.sample_scores[order, 1] if two else _margins(each.sample_scores[order], labels)
        for key, each in evaluation.performances.items()
    }

    def draw(canvas: Canvas) -> None:
        for key, values in scores.items():
            plot = canvas.plot(Axis(ticks=False), "Score" if two else "Margin", method_label(key))
            plot.reference(y=0.5 if two else 0)
            for label, group in enumerate(cohort.groups):
                at = np.flatnonzero(labels == label)
                colour = canvas.group_colour(group)
                plot.scatter(at, values[at], colour, group, hover=list(names[at]), size=0.85)

    def numbers() -> Table:
        columns = (
            Column("sample", list(names)),
            Column("group", [cohort.groups[label] for label in labels]),
            *(Column(key, values) for key, values in scores.items()),
        )
        return Table("sample_scores", "Held-out scores", columns)

    reading = (
        f"Above the dashed line a sample is called {cohort.groups[1]}."
        if two
        else "The margin is its score for its own group less the highest other: below zero, it is "
        "put in a wrong group."
    )
    return Figure(
        _named("sample_scores", results, evaluation),
        "Held-out scores by sample",
        f"Each point is a sample, averaged over the models that never saw it. {reading}",
        draw,
        numbers,
        dataset.source.simulated,
        group_colours(dataset, results.settings.design.group),
        shape=0.66,
    )


def _margins(scores: Matrix, labels: Indices) -> Vector:
    own = labels[:, None] == np.arange(scores.shape[1])
    return np.asarray(scores[own] - np.where(own, -np.inf, scores).max(axis=1))


def stacked(name: str, by_method: Mapping[str, Matrix], *headings: str) -> Table:
    """Each method's rows, one method under another."""
    methods = [key for key, rows in by_method.items() for _ in rows]
    columns = map(Column, headings, np.vstack(list(by_method.values())).T)
    return Table(name, name, (Column("method", methods), *columns))


def _named(stem: str, results: Results, evaluation: Evaluation) -> str:
    """Further schemes are told apart by number."""
    place = results.evaluations.index(evaluation)
    return f"{stem}_{place + 1}" if place else stem
