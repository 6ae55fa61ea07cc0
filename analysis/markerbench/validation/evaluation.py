"""Cross-validating methods on shared splits, and comparing them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.methods.base import Contestant
from markerbench.validation.intervals import Estimate, holm
from markerbench.validation.metrics import (
    AucParts,
    HeldOut,
    auc_estimate,
    auc_p_value,
    auc_parts,
    class_metrics,
    confusions,
    mean_roc,
)
from markerbench.validation.runner import Fold, Runner
from markerbench.validation.schemes import Scheme
from markerbench.validation.splits import Plan

BASELINE = "covariates"  # the key of the row that sees the covariates and no feature
MOST_RANKED_SPLITS = 100


@dataclass(frozen=True, eq=False)
class Performance:
    """One method under one scheme."""

    # auc, accuracy, balanced_accuracy, sensitivity, specificity, g_mean, f1, training_accuracy
    metrics: dict[str, Estimate]
    auc: AucParts
    scores: Matrix  # held-out rows x groups; of two groups, 0.5 is the boundary
    split_errors: Vector
    confusion: Indices  # true x predicted group, summed over splits
    roc: Matrix  # points x (false, true positive rate)
    sample_scores: Matrix  # cohort x groups: the mean held-out score; NaN if never held out
    sample_errors: Vector  # cohort: the share of its tests that each sample failed
    tuned: dict[str, Vector]  # for each tuned option, its value in each split

    @property
    def predicted(self) -> Indices:
        return np.asarray(self.scores.argmax(axis=1))


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    auc_difference: float  # first less second
    p_value: float  # Holm-adjusted
    unadjusted_p_value: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    scheme: Scheme
    held_out: HeldOut
    performances: dict[str, Performance]  # by method key, then BASELINE if there is one
    comparisons: tuple[Comparison, ...]


@dataclass(frozen=True, eq=False)
class Trial:
    """One method on one split."""

    scores: Matrix
    training_accuracy: float
    tuned: Mapping[str, float]
    importance: Vector | None  # for each feature of the data set


def try_out(fold: Fold, contestant: Contestant, rank: bool = False) -> Trial:
    fit, training = fold.fit(contestant), fold.training
    recalled = fit.model.scores(training.space.values).argmax(axis=1) == training.labels
    return Trial(
        fit.model.scores(fold.test_values),
        float(recalled.mean()),
        fit.tuned,
        fold.by_feature(fit.importance()) if rank else None,
    )


def cross_validate(
    runner: Runner,
    plan: Plan,
    contestants: Mapping[str, Contestant],
    rank: bool = False,
    stage: str = "",
) -> dict[str, list[Trial]]:
    """Each contestant's trials, by split. With `rank`, evenly spaced splits rank the features."""
    ranked = plan.splits[:: -(-len(plan.splits) // MOST_RANKED_SPLITS)] if rank else ()
    by_split = runner.run(
        stage or plan.scheme.label,
        plan.splits,
        lambda fold: [try_out(fold, each, fold.split in ranked) for each in contestants.values()],
        len(contestants),
    )
    return {key: [trials[i] for trials in by_split] for i, key in enumerate(contestants)}


def summarise(
    scheme: Scheme, held_out: HeldOut, trials: Sequence[Trial], cohort_size: int
) -> Performance:
    scores = np.vstack([trial.scores for trial in trials])
    predicted = scores.argmax(axis=1)
    counts, auc = confusions(held_out, predicted), auc_parts(held_out, scores)
    tests = np.bincount(held_out.rows, minlength=cohort_size)

    def by_sample(values: Vector) -> Vector:
        return np.bincount(held_out.rows, values, cohort_size) / np.where(tests, tests, np.nan)

    return Performance(
        metrics={
            "auc": auc_estimate(held_out, auc),
            **class_metrics(held_out, counts, scheme.refitted),
            "training_accuracy": Estimate(float(np.mean([t.training_accuracy for t in trials]))),
        },
        auc=auc,
        scores=scores,
        split_errors=1 - np.trace(counts, axis1=1, axis2=2) / np.diff(held_out.bounds),
        confusion=counts.sum(axis=0),
        roc=mean_roc(held_out, scores),
        sample_scores=np.column_stack([by_sample(column) for column in scores.T]),
        sample_errors=by_sample((predicted != held_out.labels).astype(float)),
        tuned={key: np.array([t.tuned[key] for t in trials], float) for key in trials[0].tuned},
    )


def compare_pairs(held_out: HeldOut, aucs: Mapping[str, AucParts]) -> tuple[Comparison, ...]:
    """Pairs of methods are one family for Holm's correction; tests against the baseline another."""
    methods = [key for key in aucs if key != BASELINE]
    families = [
        list(combinations(methods, 2)),
        [(k, BASELINE) for k in methods if BASELINE in aucs],
    ]

    def p_value_of(first: str, second: str) -> float:
        own, rival = aucs[first], aucs[second]
        p_value = auc_p_value(held_out, own, rival)
        if second == BASELINE and rival.value < 0.5:  # guessing would beat such a baseline
            chance = AucParts(0.5, np.full_like(own.by_split, 0.5), np.zeros_like(own.influences))
            return max(p_value, auc_p_value(held_out, own, chance))
        return p_value

    comparisons = []
    for pairs in families:
        p_values = np.array([p_value_of(*pair) for pair in pairs])
        comparisons += [
            Comparison(a, b, aucs[a].value - aucs[b].value, float(adjusted), float(p_value))
            for (a, b), adjusted, p_value in zip(pairs, holm(p_values), p_values, strict=True)
        ]
    return tuple(comparisons)


def evaluate(runner: Runner, plan: Plan, trials: Mapping[str, Sequence[Trial]]) -> Evaluation:
    held_out, size = HeldOut.of(plan.splits, runner.cohort), len(runner.cohort.rows)
    performances = {
        key: summarise(plan.scheme, held_out, each, size) for key, each in trials.items()
    }
    aucs = {key: performance.auc for key, performance in performances.items()}
    return Evaluation(plan.scheme, held_out, performances, compare_pairs(held_out, aucs))
