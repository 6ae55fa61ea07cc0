"""Tables and plain sentences about how each method behaved, in validation and inside."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from markerbench.arrays import Vector
from markerbench.methods import METHODS
from markerbench.methods.details import ForestDetails, PlsDetails
from markerbench.notices import Notice, counted, listed
from markerbench.output.labels import method_label
from markerbench.output.result_tables import performance_table, permutation_table
from markerbench.output.table import Column, Table
from markerbench.output.verdict import beats_chance
from markerbench.results import Results
from markerbench.validation.evaluation import Evaluation

# The measures of a feature that a final model may have: key -> (label, meaning, format).
_MEASURES = {
    "gini": ("Gini importance", "How much its splits purify the nodes. The best has 100.", ".1f"),
    "permutation": (
        "Permutation importance",
        "The out-of-bag error added by shuffling the feature, over its SD, scaled from 1 to 100.",
        ".1f",
    ),
    "vip": ("Cumulative VIP", "Over all components in use, as in SIMCA and ropls.", ".3f"),
    "vip_1": ("VIP of component 1", "As in MetaboAnalyst and Chen et al.", ".3f"),
    "weight": ("Weight", "What one unit of the preprocessed feature adds to the score.", "#.3g"),
}
_PLS_FAMILY = ("pls", "pls-lda", "lda-pls", "ex-lda-pls")


def _span(values: Iterable[float], format: str) -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(f"{ordered[end]:{format}}" for end in (0, -1)))


def guessing_error(results: Results) -> float:
    """Of always naming the largest group among the held-out samples."""
    labels = results.main.held_out.labels
    return float(1 - np.bincount(labels).max() / len(labels))


def error_sentences(results: Results) -> tuple[str, str]:
    errors = np.array(
        [
            [1 - each.performances[key].metrics["accuracy"].value for key in results.models]
            for each in results.evaluations
        ]
    )
    detail = f"Always naming the largest group would get {guessing_error(results):.0%} wrong."
    if len(errors) > 1:
        detail = (
            f"That is under {results.main.scheme.label}. Between schemes, a method's error moves "
            f"by up to {100 * np.ptp(errors, axis=0).max():.1f} percentage points. {detail}"
        )
    return f"{_span(errors[0], '.1%')} of held-out samples are put in the wrong group.", detail


def error_by_scheme_table(results: Results) -> Table:
    """Laid out as Chen's Table 2."""
    columns = [performance_table(results)["method"]]
    for evaluation in results.evaluations:
        scheme = evaluation.scheme
        cells = [
            f"{100 * (1 - each.metrics['accuracy'].value):.1f}"
            + (f" ± {100 * each.split_errors.std(ddof=1):.1f}" if has_spread(evaluation) else "")
            for each in evaluation.performances.values()
        ]
        meaning = f"The percentage of held-out samples in the wrong group. {scheme.label}."
        heading = scheme.label.replace(" cross-validation", "")
        columns.append(Column(scheme.text, cells, heading, meaning))
    return Table("error_by_scheme", "Error by validation scheme (%)", tuple(columns))


def has_spread(evaluation: Evaluation) -> bool:
    """Whether there are several test sets, each large enough to have an error rate."""
    return evaluation.scheme.kind != "loo" and evaluation.held_out.mode != "single"


def accuracy_sentence(results: Results, evaluation: Evaluation) -> str:
    training, test = (
        _span((evaluation.performances[key].metrics[metric].value for key in results.models), ".1%")
        for metric in ("training_accuracy", "accuracy")
    )
    return f"Accuracy is {test} on held-out samples, against {training} in training."


def accuracy_table(results: Results, evaluation: Evaluation) -> Table:
    """Tang's Tables 2 and 3."""
    full = performance_table(results, evaluation)
    columns = (
        full["method"],
        full["training_accuracy"],
        replace(full["accuracy"], label="Test accuracy"),
        full["g_mean"],
        replace(full["f1"], label="F-value"),
    )
    return Table("accuracy", f"Training and test accuracy: {evaluation.scheme.label}", columns)


def criteria_table(results: Results) -> Table:
    """The permutation test without its AUCs, narrow enough to read at a glance."""
    full = permutation_table(results)
    kept = ("method", "p_value", "r2", "q2", "r2_intercept", "q2_intercept")
    criteria = (
        replace(full["all_shuffles_lower"], label="Criterion 1"),
        replace(
            full["q2_intercept_negative"],
            label="Criterion 2",
            help="Whether the Q² intercept is below zero.",
        ),
    )
    return replace(full, columns=(*(full[key] for key in kept), *criteria))


def good_sizes_sentence(results: Results) -> str:
    sizes = [
        curve.smallest_good_size
        for key, curve in results.elimination.items()
        if beats_chance(results, results.main, key)
    ]
    if not sizes:
        return "No method beats chance, so no number of features can be recommended."
    return (
        f"The methods that beat chance need {_span(sizes, ',')} of the "
        f"{counted(len(results.features), 'feature')} to come close to their lowest error."
    )


def good_sizes_table(results: Results) -> Table:
    curves = results.elimination.values()
    columns = (
        performance_table(results).take(range(len(curves)))["method"],
        Column(
            "smallest_good_size",
            np.array([curve.smallest_good_size for curve in curves]),
            "Smallest good size",
            "The fewest features with an error within one standard error of the lowest.",
            "d",
        ),
        Column(
            "error",
            np.concatenate([c.errors[c.sizes == c.smallest_good_size] for c in curves]),
            "Error at that size",
            "A little flattering, because the size was read off the same curve.",
            ".1%",
        ),
        Column(
            "error_with_all",
            np.array([curve.errors[0] for curve in curves]),
            "Error with all features",
            "On the same splits.",
            ".1%",
        ),
    )
    return Table("smallest_good_sizes", "Smallest good size", columns)


def kinship_notices(results: Results) -> list[Notice]:
    """Why some rows of the comparison may be nearly the same."""
    kin = [method_label(key) for key in _PLS_FAMILY if key in results.models]
    if len(kin) < 2:
        return []
    message = (
        f"{listed(kin)} can give nearly equal results, and that is no fault. For two groups and "
        "the same number of latent variables, PLS-DA, PLS-LDA and LDA-PLS project on the same "
        "direction, as does ex-LDA-PLS at lambda 1. They differ in how they are tuned, with more "
        "groups, and when LDA-PLS uses the within-group scatter on a wide table."
    )
    return [Notice("pls-family", "info", message)]


def feature_names(results: Results) -> list[str]:
    """In the order of a final model's per-feature arrays."""
    return [results.dataset.feature_names[feature] for feature in results.features.tolist()]


def feature_measures(results: Results, key: str) -> list[Column]:
    """All that the method's final model says about each feature."""
    model = results.models[key]
    values: dict[str, Vector] = {}
    if isinstance(details := model.details, ForestDetails):
        values = {"gini": details.gini_importance, "permutation": details.permutation_importance}
    elif isinstance(details, PlsDetails):
        values = {"vip": details.vip_cumulative, "vip_1": details.vip_first}
    if model.weights is not None:
        values["weight"] = model.weights
    columns = [Column(name, each, *_MEASURES[name]) for name, each in values.items()]
    # An importance that is only the size of the weight would say nothing new.
    if not any(np.allclose(np.abs(each), model.importance, atol=0) for each in values.values()):
        meaning = "Higher is more important."
        columns.insert(
            0, Column("importance", model.importance, ranked_by(results, key), meaning, ".3g")
        )
    return columns


def ranked_by(results: Results, key: str) -> str:
    return METHODS[key].ranked_by(results.settings.options_of(key))


def features_table(results: Results, key: str) -> Table:
    columns = (
        Column("feature", feature_names(results), "Feature"),
        *feature_measures(results, key),
    )
    table = Table(f"{key}_features", f"{method_label(key)}: all features", columns)
    return table.take(np.argsort(-results.models[key].importance, kind="stable").tolist())


def features_sentence(results: Results, key: str) -> str:
    top = results.features[np.argsort(-results.models[key].importance, kind="stable")[:3]]
    names = listed(results.dataset.feature_names[feature] for feature in top)
    return f"{method_label(key)} leans most on {names}."


def tuned_options(results: Results, key: str) -> dict[str, str]:
    """The labels of the options that the method chose for itself, by their keys."""
    given, parameters = results.settings.method_options[key], METHODS[key].options.parameters()
    return {
        name: parameters[name].label for name in results.models[key].tuned if given[name] is None
    }


def tuning_sentence(results: Results, key: str) -> str:
    chosen = [
        f"{label[0].lower()}{label[1:]} to {results.models[key].tuned[name]:.3g}"
        for name, label in tuned_options(results, key).items()
    ]
    if not chosen:
        return f"{method_label(key)} had no setting to tune."
    return f"On all samples, {method_label(key)} set {listed(chosen)}."


def averaging_note(results: Results, key: str) -> str:
    """To follow a sentence about tuned settings; empty where there is one of each."""
    if len(results.cohort.groups) > 2 and key in ("lda-pls", "ex-lda-pls"):
        return " Values are means over the groups, each of which is tuned against the rest."
    return ""


def mistakes_sentence(evaluation: Evaluation, key: str) -> str:
    errors = evaluation.performances[key].sample_errors
    always, tested = int((errors == 1).sum()), int(np.isfinite(errors).sum())
    samples = f"{always or 'none'} of the {counted(tested, 'sample')}"
    if np.bincount(evaluation.held_out.rows).max() == 1:
        return f"{method_label(key)} misclassifies {samples}, each tested once."
    return (
        f"For {method_label(key)}, {samples} {'is' if always < 2 else 'are'} always misclassified."
    )


def misclassified_table(results: Results, evaluation: Evaluation, key: str) -> Table:
    """The samples that the method got wrong in at least half of their tests, the worst first."""
    cohort, rows, own = results.cohort, evaluation.held_out.rows, evaluation.performances[key]
    calls = np.zeros((len(cohort.rows), len(cohort.groups)), dtype=np.int64)
    np.add.at(calls, (rows, own.predicted), 1)
    tests = calls.sum(axis=1)
    calls[np.arange(len(calls)), cohort.labels] = -1
    fooled = np.sum([evaluation.performances[k].sample_errors >= 0.5 for k in results.models], 0)
    columns = (
        Column("sample", [results.dataset.sample_names[row] for row in cohort.rows], "Sample"),
        Column("group", [cohort.groups[label] for label in cohort.labels], "Group"),
        Column(
            "mistaken_for",
            [cohort.groups[label] for label in calls.argmax(axis=1)],
            "Mistaken for",
            "The wrong group that it was put in most often.",
        ),
        Column("wrong", own.sample_errors, "Wrong", "The share of its tests that failed.", ".0%"),
        Column("tests", tests, "Tests", "How often it was held out.", "d"),
        Column(
            "methods_wrong",
            fooled,
            f"Methods wrong, of {len(results.models)}",
            "How many methods got it wrong in at least half of its tests.",
            "d",
        ),
    )
    order = np.lexsort((-fooled, -own.sample_errors))
    table = Table(f"{key}_misclassified", "Samples that are usually misclassified", columns)
    return table.take(order[own.sample_errors[order] >= 0.5])
