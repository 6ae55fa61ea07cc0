"""Whether results from a file fit together, so that no page or kernel reads past an array."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from markerbench.biomarkers import TEST, Panel
from markerbench.dataset import Dataset
from markerbench.design import Design, select_cohort
from markerbench.methods.details import BlendDetails, Details, ForestDetails, PlsDetails
from markerbench.output.labels import METRICS
from markerbench.results import Results
from markerbench.validation.curves import SWEPT_VALUES
from markerbench.validation.evaluation import BASELINE, Evaluation

Checks = Iterator[object]  # each must be true, and may rely on those before it
_Array = NDArray[Any] | None


def design_fits(dataset: Dataset, design: Design) -> bool:
    return (
        dataset.values.size > 0
        and _shaped(dataset.values.shape, dataset.censored)
        and _shaped((dataset.n_features,), dataset.axis, dataset.identified)
        and all(each.row in range(dataset.n_samples) for each in design.exclusions)
    )


def is_sound(results: Results) -> bool:
    try:
        return all(_results(results))
    except (ValueError, TypeError, LookupError):  # such as a number in place of an array
        return False


def _shaped(shape: tuple[int, ...], *arrays: _Array) -> bool:
    return all(each is None or each.shape == shape for each in arrays)


def _alike(first: NDArray[Any], *others: _Array) -> bool:
    """Vectors of one length, and not empty."""
    return len(first) > 0 and _shaped((len(first),), first, *others)


def _below(limit: int, *arrays: NDArray[Any]) -> bool:
    return all(((each >= 0) & (each < limit)).all() for each in arrays)


def _is_curve(points: NDArray[Any]) -> bool:
    return len(points) > 0 and points.shape == (len(points), 2)


def _all_methods(results: Results, keys: Iterable[str]) -> bool:
    return set(keys) == set(results.settings.methods)


def _results(results: Results) -> Checks:
    dataset, design, cohort = results.dataset, results.settings.design, results.cohort
    yield design_fits(dataset, design) and results.settings.methods and results.evaluations
    select_cohort(dataset, design)  # raises if the design names what the data set lacks
    yield set(results.covariates) <= set(dataset.sample_annotations)
    yield _alike(cohort.rows, cohort.labels, cohort.subjects)
    yield _below(dataset.n_samples, cohort.rows) and _below(len(cohort.rows), cohort.subjects)
    yield len(cohort.groups) > 1 and set(cohort.labels) == set(range(len(cohort.groups)))
    yield results.pipeline.is_sound(dataset.n_features)
    yield not results.pipeline.batch_offsets or results.settings.preprocessing.batch_centring
    for evaluation in results.evaluations:
        yield from _evaluation(results, evaluation)
    yield _all_methods(results, results.models)
    for key, model in results.models.items():
        yield _shaped(results.features.shape, model.importance, model.weights)
        yield set(model.tuned) <= set(results.settings.options_of(key).parameters())
        yield from _details(results, model.details)
    yield from _biomarkers(results)
    if results.panel:
        yield from _panel(results, results.panel)
    if test := results.permutation:
        yield _all_methods(results, test.methods)
        shape = (max(2, 1 + results.settings.validation.permutations),)
        for scores in test.methods.values():
            yield _shaped(shape, test.correlations, scores.aucs, scores.r2, scores.q2)
    yield not results.elimination or _all_methods(results, results.elimination)
    for curve in results.elimination.values():
        yield _alike(curve.sizes, curve.errors, curve.aucs)
        yield curve.smallest_good_size in curve.sizes and _below(
            dataset.n_features, curve.sizes - 1
        )
    for sweep in results.sweeps:
        yield sweep.method in results.models and sweep.option in SWEPT_VALUES
        yield _alike(sweep.values, sweep.training_accuracy, sweep.test_accuracy)


def _evaluation(results: Results, evaluation: Evaluation) -> Checks:
    held_out, cohort, performances = evaluation.held_out, results.cohort, evaluation.performances
    rows, bounds, groups = held_out.rows, held_out.bounds, len(cohort.groups)
    yield _alike(rows, held_out.repeats, held_out.folds) and _below(len(cohort.rows), rows)
    yield np.array_equal(held_out.labels, cohort.labels[rows]) and held_out.n_groups == groups
    yield np.array_equal(held_out.subjects, cohort.subjects[rows])
    yield _alike(bounds) and bounds[0] == 0 and bounds[-1] == len(rows)
    yield (np.diff(bounds) > 0).all() and _below(len(rows), held_out.repeats, held_out.folds)
    yield _all_methods(results, set(performances) - {BASELINE})
    yield all({pair.first, pair.second} <= set(performances) for pair in evaluation.comparisons)
    for each in performances.values():
        yield set(each.metrics) >= set(METRICS) and _is_curve(each.roc)
        yield each.scores.shape == (len(rows), groups) and each.confusion.shape == (groups, groups)
        yield each.sample_scores.shape == (len(cohort.rows), groups)
        yield each.sample_errors.shape == cohort.rows.shape
        yield _shaped((len(bounds) - 1,), each.split_errors, *each.tuned.values())
        yield len(each.auc.by_split) == (len(bounds) - 1 if held_out.mode == "averaged" else 1)
        yield _alike(each.auc.by_split) and each.auc.influences.shape == (held_out.n_subjects,)
    for key in results.settings.methods:
        yield set(performances[key].tuned) == set(results.models[key].tuned)


def _details(results: Results, details: Details | None) -> Checks:
    samples, features = len(results.cohort.rows), len(results.features)
    if isinstance(details, PlsDetails):
        width = details.scores.shape[1]
        yield details.scores.shape == (samples, width) and 1 <= details.components <= width
        yield details.loadings.shape == (features, width)
        yield _alike(details.r2x, details.r2y, details.q2) and width <= len(details.r2x)
        yield _shaped((features,), details.vip_first, details.vip_cumulative)
        if view := details.orthogonal:
            yield _shaped((samples,), view.predictive_scores, view.orthogonal_scores)
            yield _shaped((features,), view.covariances, view.correlations)
    elif isinstance(details, ForestDetails):
        yield _alike(details.error_by_trees)
        yield details.out_of_bag_scores.shape == (samples, len(results.cohort.groups))
        yield _shaped((features,), details.gini_importance, details.permutation_importance)
    elif isinstance(details, BlendDetails):
        shape = len(details.chosen), len(details.lambdas)
        yield _alike(details.lambdas) and _alike(details.chosen)
        yield shape[0] in (1, len(results.cohort.groups))
        yield _shaped(shape, details.training_accuracy, details.inner_accuracy)


def _biomarkers(results: Results) -> Checks:
    found, width, groups = results.biomarkers, results.dataset.n_features, results.cohort.groups
    yield found.groups == groups and np.array_equal(np.sort(found.order), results.features)
    yield _all_methods(results, found.importances) and set(found.ranks) == {TEST, *results.models}
    yield found.group_fold_changes.shape == (len(groups) - 1, width) and len(found.grades) == width
    per_feature = [
        part
        for name, part in vars(found).items()
        if isinstance(part, np.ndarray) and name not in ("order", "group_fold_changes")
    ]
    yield _shaped((width,), *per_feature, *found.importances.values(), *found.ranks.values())
    yield _below(len(groups) - 1, found.cases - 1)
    for agreement in filter(None, (found.agreement, found.identified_agreement)):
        yield agreement.keys and set(agreement.keys) <= set(found.ranks)
        yield agreement.correlations.shape == (len(agreement.keys),) * 2


def _panel(results: Results, panel: Panel) -> Checks:
    """The locked model checks itself."""
    locked, assessment = panel.locked, panel.assessment
    yield locked.feature_names == results.dataset.feature_names
    yield locked.groups == results.cohort.groups
    yield _alike(panel.sizes) and len(panel.aucs) == len(panel.sizes)
    yield panel.suggested_size in panel.sizes
    yield panel.selection_frequencies.shape == locked.features.shape
    yield set(assessment.metrics) >= set(METRICS) - {"training_accuracy"}
    yield assessment.confusion.shape == (2, 2) and _is_curve(assessment.roc)
    yield _alike(assessment.calibration.predicted, assessment.calibration.observed)
