"""The results of a comparison as tables."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from markerbench.notices import Notice
from markerbench.output.biomarker_tables import agreement_table, biomarkers_table
from markerbench.output.labels import METRICS, method_label
from markerbench.output.panel_tables import panel_performance_table, panel_sizes_table, panel_table
from markerbench.output.remarks import study_remarks
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench.validation.evaluation import Evaluation

_PERMUTATION_P = (
    "The share of shuffles of the groups whose held-out AUC was at least that of the true groups."
)


def all_tables(results: Results) -> Iterator[Table]:
    """Every table that these results have. Methods appear by their keys."""
    yield performance_table(results)
    yield comparisons_table(results.main)
    yield biomarkers_table(results.dataset, results.biomarkers, results.notices)
    yield predictions_table(results)
    yield notices_table(results.notices)
    if results.panel:
        yield panel_table(results.dataset, results.panel)
        yield panel_performance_table(results.panel)
        yield panel_sizes_table(results.panel)
    if len(results.evaluations) > 1:
        yield schemes_table(results)
    if results.permutation:
        yield permutation_table(results)
    if results.elimination:
        yield elimination_table(results)
    if results.sweeps:
        yield sweeps_table(results)
    if results.biomarkers.agreement:
        yield agreement_table(results.biomarkers.agreement)
    if results.biomarkers.identified_agreement:
        yield agreement_table(results.biomarkers.identified_agreement, identified=True)


def _numbers(
    key: str, values: Iterable[float], label: str, help: str, format: str = ".3f"
) -> Column:
    return Column(key, np.array(list(values)), label, help, format)


def _methods(key: str, keys: Iterable[str], label: str = "Method") -> Column:
    values = list(keys)
    return Column(key, values, label, names={each: method_label(each) for each in set(values)})


def performance_table(results: Results, evaluation: Evaluation | None = None) -> Table:
    evaluation = evaluation or results.main
    performances = evaluation.performances
    columns = [_methods("method", performances)]
    for key, (label, meaning) in METRICS.items():
        estimates = [each.metrics[key] for each in performances.values()]
        columns.append(_numbers(key, (each.value for each in estimates), label, meaning))
        if not np.isnan(estimates[0].low):
            columns += [
                _numbers(
                    f"{key}_{end}",
                    (getattr(each, end) for each in estimates),
                    f"{label} {word}",
                    f"The {side} end of its 95% interval.",
                )
                for end, word, side in [("low", "from", "lower"), ("high", "to", "upper")]
            ]
    test = results.permutation if evaluation is results.main else None
    tested = test.methods if test else {}
    p_values = (tested[key].p_value if key in tested else np.nan for key in performances)
    how = {
        "averaged": "mean over splits",
        "pooled": "pooled over splits",
        "single": "one test set",
    }[evaluation.held_out.mode]
    columns += [
        _error_column(each.metrics["accuracy"].value for each in performances.values()),
        _numbers("permutation_p", p_values, "Permutation p", _PERMUTATION_P, ".2g"),
        Column("scheme", [evaluation.scheme.text] * len(performances), "Scheme"),
        Column("auc_from", [how] * len(performances), "AUC is"),
    ]
    title = f"Performance: {evaluation.scheme.label}"
    return Table("performance", title, tuple(columns), study_remarks(results.notices))


def _error_column(accuracies: Iterable[float]) -> Column:
    meaning = "The share of held-out samples that are put in the wrong group."
    return _numbers("error", (1 - accuracy for accuracy in accuracies), "Error", meaning)


def schemes_table(results: Results) -> Table:
    """Chen's Table 2."""
    rows = [(e.scheme, key, p) for e in results.evaluations for key, p in e.performances.items()]
    performances = [performance for _, _, performance in rows]
    spreads = (
        each.split_errors.std(ddof=1) if len(each.split_errors) > 1 else np.nan
        for each in performances
    )
    aucs = [each.metrics["auc"] for each in performances]
    labels = {scheme.text: scheme.label for scheme, _, _ in rows}
    return Table(
        "schemes",
        "Error by validation scheme",
        (
            Column("scheme", [scheme.text for scheme, _, _ in rows], "Scheme", names=labels),
            _methods("method", (key for _, key, _ in rows)),
            _error_column(each.metrics["accuracy"].value for each in performances),
            _numbers("error_sd", spreads, "SD", "The spread of the error over the splits."),
            _numbers("auc", (each.value for each in aucs), *METRICS["auc"]),
            _numbers("auc_low", (each.low for each in aucs), "AUC from", "Of its 95% interval."),
            _numbers("auc_high", (each.high for each in aucs), "AUC to", "Of its 95% interval."),
        ),
    )


def comparisons_table(evaluation: Evaluation) -> Table:
    pairs = evaluation.comparisons
    return Table(
        "comparisons",
        "Method against method",
        (
            _methods("method_a", (pair.first for pair in pairs)),
            _methods("method_b", (pair.second for pair in pairs), "Against"),
            _numbers(
                "auc_difference",
                (pair.auc_difference for pair in pairs),
                "AUC difference",
                "The first method's AUC less the second's, on the same splits.",
                "+.3f",
            ),
            _numbers(
                "p_value",
                (pair.p_value for pair in pairs),
                "p",
                "Below 0.05, the two differ. It allows for the overlap between training sets and, "
                "by Holm's method, for the number of pairs.",
                ".2g",
            ),
            _numbers(
                "unadjusted_p_value",
                (pair.unadjusted_p_value for pair in pairs),
                "Unadjusted p",
                "Before Holm's correction: fair only for a pair that was chosen in advance.",
                ".2g",
            ),
        ),
    )


def predictions_table(results: Results, evaluation: Evaluation | None = None) -> Table:
    evaluation = evaluation or results.main
    held_out, groups = evaluation.held_out, results.cohort.groups
    methods = evaluation.performances
    scores = np.vstack([each.scores for each in methods.values()])
    names = [results.dataset.sample_names[row] for row in results.cohort.rows[held_out.rows]]
    by_group = [
        Column(f"score_{group}", column, f"Score for {group}", "The highest names the group.")
        for group, column in zip(groups, scores.T, strict=True)
    ]
    return Table(
        "predictions",
        "Held-out predictions",
        (
            Column("sample", names * len(methods), "Sample"),
            Column("group", [groups[label] for label in held_out.labels] * len(methods), "Group"),
            _methods("method", (key for key in methods for _ in names)),
            Column("repeat", np.tile(held_out.repeats + 1, len(methods)), "Repeat", format="d"),
            Column("fold", np.tile(held_out.folds + 1, len(methods)), "Fold", format="d"),
            Column("score", scores[:, -1], "Score", f"Higher is more like {groups[-1]}."),
            Column("predicted", [groups[label] for label in scores.argmax(axis=1)], "Predicted"),
            *(by_group if len(groups) > 2 else ()),
        ),
    )


def permutation_table(results: Results) -> Table:
    test = results.permutation
    assert test is not None
    scores = list(test.methods.values())
    criteria = [["yes" if met else "no" for met in test.criteria(key)] for key in test.methods]
    at_zero = "Where the line from the true point through the shuffles meets zero correlation."
    return Table(
        "permutation",
        f"Permutation test: {test.scheme.label}",
        (
            _methods("method", test.methods),
            _numbers("auc", (s.aucs[0] for s in scores), "AUC", "On the splits of this test."),
            _numbers("p_value", (s.p_value for s in scores), "p", _PERMUTATION_P, ".2g"),
            _numbers(
                "r2",
                (s.r2[0] for s in scores),
                "R²",
                "The share of the labels' spread that it fits. Flexible models fit shuffles too.",
            ),
            _numbers(
                "q2",
                (s.q2[0] for s in scores),
                "Q²",
                "The share of the labels' spread that it predicts in held-out samples.",
            ),
            _numbers(
                "r2_intercept", (test.intercept(s.r2) for s in scores), "R² intercept", at_zero
            ),
            _numbers(
                "q2_intercept", (test.intercept(s.q2) for s in scores), "Q² intercept", at_zero
            ),
            Column(
                "all_shuffles_lower",
                [met[0] for met in criteria],
                "All shuffles lower",
                "Whether all shuffled R² and Q² are below the true ones. R² alone proves nothing.",
            ),
            Column("q2_intercept_negative", [met[1] for met in criteria], "Q² intercept below 0"),
        ),
    )


def elimination_table(results: Results) -> Table:
    curves = results.elimination
    sizes = np.concatenate([curve.sizes for curve in curves.values()])
    smallest = [
        "yes" if size == curve.smallest_good_size else ""
        for curve in curves.values()
        for size in curve.sizes
    ]
    return Table(
        "elimination",
        "Error against number of features",
        (
            _methods("method", (key for key, curve in curves.items() for _ in curve.sizes)),
            Column("n_features", sizes, "Features", format="d"),
            _error_column(1 - error for curve in curves.values() for error in curve.errors),
            _numbers("auc", (auc for c in curves.values() for auc in c.aucs), *METRICS["auc"]),
            Column(
                "smallest_good_size",
                smallest,
                "Smallest good size",
                "The fewest features with an error within one standard error of the lowest.",
            ),
        ),
    )


def sweeps_table(results: Results) -> Table:
    sweeps = results.sweeps
    return Table(
        "sweeps",
        "Accuracy against components and latent variables",
        (
            _methods("method", (each.method for each in sweeps for _ in each.values)),
            Column("setting", [each.option for each in sweeps for _ in each.values], "Setting"),
            Column("value", np.concatenate([each.values for each in sweeps]), "Value", format="d"),
            _numbers(
                "training_accuracy",
                (x for each in sweeps for x in each.training_accuracy),
                *METRICS["training_accuracy"],
            ),
            _numbers(
                "accuracy", (x for each in sweeps for x in each.test_accuracy), *METRICS["accuracy"]
            ),
        ),
    )


def notices_table(notices: Sequence[Notice]) -> Table:
    return Table(
        "notices",
        "Notices",
        (
            Column("code", [notice.code for notice in notices], "Code"),
            Column("severity", [notice.severity for notice in notices], "Severity"),
            Column("message", [notice.text for notice in notices], "Message"),
        ),
    )
