"""Figures of one method: its samples, its tuning and its mistakes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from markerbench.arrays import Vector
from markerbench.methods.details import BlendDetails, ForestDetails, PlsDetails
from markerbench.output.labels import method_label
from markerbench.output.model_tables import averaging_note, tuned_options
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench.validation.evaluation import Evaluation
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.cohort import figure_of, samples_table, scatter_groups, stacked
from markerbench_app.figures.colours import FIRST, NEUTRAL, SECOND, method_colour
from markerbench_app.figures.compare import by_sample_figure, group_scores_figure
from markerbench_app.figures.directions import directions_figure
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.importances import (
    FITTED,
    component_label,
    importance_figures,
    spectrum_figures,
)

_MOST_LABELLED_GROUPS = 8

_OUT_OF_BAG = f"{FITTED} Each sample is voted on only by the trees that never saw its subject."


def model_figures(results: Results) -> Iterator[Figure]:
    for key in results.models:
        yield from fitted_score_figures(results, key)
        yield from importance_figures(results, key)
        yield from tuning_figures(results, results.main, key)
        yield confusion_figure(results, results.main, key)
    if results.dataset.axis is not None:
        yield from map(spectrum_figures(results), results.models)
    if {"lda-pls", "ex-lda-pls"} & set(results.models) and len(results.features) > 1:
        best = results.biomarkers.order[:2]
        yield directions_figure(results, best, int(results.biomarkers.cases[best[0]]))


def fitted_score_figures(results: Results, key: str) -> Iterator[Figure]:
    details = results.models[key].details
    if isinstance(details, ForestDetails):
        yield group_scores_figure(
            results,
            "rf_out_of_bag_scores",
            "Out-of-bag scores of the forest",
            _OUT_OF_BAG,
            {key: details.out_of_bag_scores},
        )
    if not isinstance(details, PlsDetails):
        return
    flatters = f"{FITTED} On a wide table even random groups separate here."
    if details.scores.shape[1] > 1:
        axes = {component_label(details, each): details.scores[:, each] for each in (0, 1)}
        yield _score_plane(results, "pls_scores", "PLS-DA scores", flatters, axes)
    if view := details.orthogonal:
        caption = f"{FITTED} PLS-DA, rotated so that the groups differ from left to right only."
        axes = {
            "Predictive score": view.predictive_scores,
            "Orthogonal score": view.orthogonal_scores,
        }
        yield _score_plane(results, "opls_scores", "OPLS-DA view", caption, axes)
    first, title = {key: details.scores[:, 0]}, "PLS-DA component 1 by sample"
    yield by_sample_figure(results, "pls_component_1", title, flatters, first, "Component 1", 0)


def _score_plane(
    results: Results, name: str, title: str, caption: str, axes: Mapping[str, Vector]
) -> Figure:
    (x_label, x), (y_label, y) = axes.items()
    cohort = results.cohort

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(x_label, y_label)
        plot.reference(x=0, y=0)
        if cohort.paired:
            order = np.lexsort((cohort.labels, cohort.subjects))
            breaks = np.flatnonzero(np.diff(cohort.subjects[order])) + 1
            across, up = (np.insert(each[order], breaks, np.nan) for each in (x, y))
            plot.line(across, up, NEUTRAL, "Same subject", weight=0.3)
        scatter_groups(canvas, plot, results, x, y)

    return figure_of(
        results, name, title, caption, draw, lambda: samples_table(results, name, axes), 0.8
    )


def tuning_figures(results: Results, evaluation: Evaluation, key: str) -> Iterator[Figure]:
    match details := results.models[key].details:
        case ForestDetails():
            yield _trees_figure(results, details)
        case PlsDetails():
            yield _components_figure(results, details)
        case BlendDetails():
            yield _lambda_figure(results, details)
    if tuned_options(results, key):
        yield _chosen_figure(results, evaluation, key)


def _trees_figure(results: Results, details: ForestDetails) -> Figure:
    name, errors = "rf_error_by_trees", details.error_by_trees
    trees = np.arange(1, len(errors) + 1)

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(Axis("Trees", whole=True), Axis("Out-of-bag error", percent=True))
        plot.y.place([0, 0.1])
        plot.line(trees, errors, method_colour("rf"))

    def numbers() -> Table:
        return Table(name, name, (Column("trees", trees), Column("error", errors)))

    caption = f"{_OUT_OF_BAG} If the curve is still falling at its end, grow more trees."
    return figure_of(results, name, "Out-of-bag error by trees", caption, draw, numbers)


def _components_figure(results: Results, details: PlsDetails) -> Figure:
    name, counts = "pls_r2_q2", np.arange(1, len(details.r2x) + 1)
    series = {"R²X": details.r2x, "R²Y": details.r2y, "Q²": details.q2}

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(Axis("Components", whole=True), "Cumulative share explained")
        plot.y.place([0, 1])
        for (label, values), colour in zip(series.items(), (NEUTRAL, FIRST, SECOND), strict=True):
            plot.line(counts, values, colour, label)
            plot.scatter(counts, values, colour, hover=[f"{label} {each:.3f}" for each in values])
        plot.reference(x=details.components, name="In use")

    def numbers() -> Table:
        columns = map(Column, ("r2x", "r2y", "q2"), series.values())
        return Table(name, name, (Column("components", counts), *columns))

    at = details.components - 1
    in_use = ", ".join(f"{label} {v[at]:.3f}" for label, v in series.items() if np.isfinite(v[at]))
    caption = (
        f"{FITTED} In use: {in_use}. R²X and R²Y are the shares of the table and of the groups "
        "that are fitted. Q² is the share of the groups that is predicted in the inner folds."
    )
    return figure_of(results, name, "R² and Q² by PLS-DA component", caption, draw, numbers)


def _lambda_figure(results: Results, details: BlendDetails) -> Figure:
    name, groups = "ex-lda-pls_lambda", results.cohort.groups
    cases = groups[1:] if len(groups) == 2 else groups
    balanced = results.settings.validation.priors == "equal"
    tasks = list(zip(cases, details.training_accuracy, details.inner_accuracy, strict=True))

    def draw(canvas: Canvas) -> None:
        accuracy = Axis("Balanced accuracy" if balanced else "Accuracy", percent=True)
        for (group, training, inner), chosen in zip(tasks, details.chosen, strict=True):
            title = f"{group} against the rest" * (len(cases) > 1)
            plot = canvas.plot(Axis("Lambda", limits=(0, 1)), accuracy, title)
            plot.line(details.lambdas, training, FIRST, "Training rows", weight=2.2)
            plot.line(details.lambdas, inner, SECOND, "Inner held-out rows", weight=1.1)
            plot.reference(x=chosen, name="In use")

    def numbers() -> Table:
        rows = {group: np.column_stack([details.lambdas, *curves]) for group, *curves in tasks}
        return stacked(name, rows, "lambda", "training_accuracy", "inner_accuracy", by="group")

    caption = (
        f"{FITTED} Lambda 0 is LDA and 1 is LDA-PLS. The best point of a curve flatters, because "
        "it was picked from 1,001."
    )
    figure = figure_of(results, name, "Accuracy against lambda", caption, draw, numbers, 0.55)
    return replace(figure, most_columns=3)


def _chosen_figure(results: Results, evaluation: Evaluation, key: str) -> Figure:
    name, options = f"{key}_settings", tuned_options(results, key)
    chosen, final = evaluation.performances[key].tuned, results.models[key].tuned
    splits = np.arange(1, len(evaluation.held_out.bounds))

    def draw(canvas: Canvas) -> None:
        for option, label in options.items():
            counts = option in ("latent_variables", "components")
            setting = Axis(label, log=option == "cost", whole=counts)
            setting.place([0, 1] if option in ("blend", "shrinkage") else [1, 2] * counts)
            number = Axis("Training set", whole=True)
            number.place([1, 2])
            plot = canvas.plot(number, setting)
            hover = [f"{value:.3g}" for value in chosen[option]]
            plot.scatter(
                splits,
                chosen[option],
                method_colour(key),
                "One training set",
                hover=hover,
                size=1.3,
            )
            plot.reference(y=final[option], name="All samples")

    def numbers() -> Table:
        columns = (Column(option, chosen[option]) for option in options)
        return Table(name, name, (Column("split", splits), *columns))

    caption = "Each training set tunes for itself. A wide spread means that no value stands out."
    caption += averaging_note(results, key)
    title = f"Settings that {method_label(key)} chose"
    return figure_of(results, name, title, caption, draw, numbers)


def confusion_figure(results: Results, evaluation: Evaluation, key: str) -> Figure:
    name, groups = f"{key}_confusion", results.cohort.groups
    counts = evaluation.performances[key].confusion
    shares = counts / counts.sum(axis=1, keepdims=True)

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(Axis("Predicted group", groups), Axis("True group", groups))
        plot.heat_map(100 * shares, "Percentage of the true group", (0, 100))
        if len(groups) <= _MOST_LABELLED_GROUPS:
            for (true, called), share in np.ndenumerate(shares):
                text = (
                    f"{share:.1%} ({counts[true, called]:,})" if len(groups) < 4 else f"{share:.0%}"
                )
                plot.note(called, true, text, "white" if share > 0.6 else "black")

    def numbers() -> Table:
        columns = (
            Column("group", [group for group in groups for _ in groups]),
            Column("predicted", groups * len(groups)),
            Column("count", counts.ravel()),
            Column("share", shares.ravel()),
        )
        return Table(name, name, columns)

    caption = (
        f"On held-out samples ({evaluation.scheme.label}). The diagonal is right. A sample counts "
        "once for each time it was tested."
    )
    title = f"Confusion matrix of {method_label(key)}"
    return figure_of(results, name, title, caption, draw, numbers)
