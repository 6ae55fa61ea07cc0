"""The permutation test: the whole analysis, tuning included, rerun on shuffled groups."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.design import Cohort
from markerbench.methods.base import Contestant, Fit
from markerbench.validation.metrics import HeldOut, auc_value
from markerbench.validation.runner import Fold, Runner
from markerbench.validation.schemes import Scheme
from markerbench.validation.splits import Plan

_LABELLINGS_PER_TASK = 20


@dataclass(frozen=True, eq=False)
class PermutedScores:
    """One method. In every array the true labels come first, then each shuffle."""

    aucs: Vector
    r2: Vector
    q2: Vector

    @property
    def p_value(self) -> float:
        return float(np.mean(self.aucs >= self.aucs[0] - 1e-12))


@dataclass(frozen=True, eq=False)
class PermutationTest:
    scheme: Scheme
    correlations: Vector  # of each labelling with the true one, in absolute value
    methods: dict[str, PermutedScores]

    def intercept(self, values: Vector) -> float:
        """At zero correlation, of the line from the true point through the shuffles' centre."""
        run = 1 - self.correlations[1:].mean()
        return float(values[0] - (values[0] - values[1:].mean()) / run) if run > 1e-9 else np.nan

    def criteria(self, key: str) -> tuple[bool, bool]:
        """Chen's two: all shuffled R2 and Q2 are below the true ones; Q2's intercept is below 0."""
        r2, q2 = self.methods[key].r2, self.methods[key].q2
        return bool((r2[1:] < r2[0]).all() and (q2[1:] < q2[0]).all()), self.intercept(q2) < 0


def shuffled_labels(cohort: Cohort, plan: Plan, count: int, seed: int) -> Indices:
    """(1 + count) x cohort: the true labels, then shuffles that respect the design.

    A subject in several groups has its own labels shuffled. Other subjects swap labels, with all
    their replicates, within their fold: the folds then stay stratified, and can be shared.
    """
    n_groups = len(cohort.groups)
    cells, cell_of_row = np.unique(cohort.subjects * n_groups + cohort.labels, return_inverse=True)
    subjects, labels = np.divmod(cells, n_groups)
    strata = np.zeros(len(cells), dtype=np.int64)
    if plan.scheme.kind != "loo":
        for number, split in enumerate(plan.splits, start=1):
            strata[cell_of_row[split.train]] = np.maximum(strata[cell_of_row[split.train]], 1)
            strata[cell_of_row[split.test]] = number + 1
    strata = np.where(np.bincount(subjects)[subjects] > 1, -1 - subjects, strata)
    in_order, rng = np.argsort(strata, kind="stable"), np.random.default_rng([seed, len(cells)])
    labellings, shuffled = [cohort.labels], labels.copy()
    while len(labellings) <= count:
        shuffled[in_order] = labels[np.lexsort((rng.random(len(cells)), strata))]
        drawn = shuffled[cell_of_row]
        # Only subjects that span batches can leave a split with a group that it cannot learn.
        if plan.scheme.kind != "batch" or all(
            np.bincount(drawn[split.train], minlength=n_groups).all() for split in plan.splits
        ):
            labellings.append(drawn)
    return np.array(labellings)


def rerun(
    runner: Runner,
    plan: Plan,
    contestants: Mapping[str, Contestant],
    labellings: Indices,
    on_classes: bool,
) -> dict[str, PermutedScores]:
    cohort = runner.cohort
    held_out, identity = HeldOut.of(plan.splits, cohort), np.eye(len(cohort.groups))
    # A task is one split for a block of labellings.
    blocks = np.array_split(np.arange(len(labellings)), -(-len(labellings) // _LABELLINGS_PER_TASK))
    splits = (*plan.splits, runner.all_rows)

    def predict(fit: Fit, fold: Fold) -> Matrix:
        """Scores and label estimates of the test rows or, with none, of the training rows."""
        if len(fold.test_values) or not fit.training_estimates:
            values = fold.test_values if len(fold.test_values) else fold.training.space.values
            return np.array([fit.model.scores(values), fit.model.label_estimates(values)])
        return np.array([fit.training_estimates()] * 2)

    def work(fold: Fold) -> Matrix:
        variants = (fold.relabelled(labellings[i], int(i)) for i in blocks[fold.split.task])
        return np.array([[predict(v.fit(c), v) for c in contestants.values()] for v in variants])

    def explained(scores: Matrix, estimates: Matrix, labels: Indices) -> float:
        truth = identity[labels]
        if on_classes:
            estimates = identity[scores.argmax(axis=1)]
        # Chen divides by the spread of the predicted classes, which is zero if all are alike.
        spread = (on_classes and estimates.var(axis=0).sum()) or truth.var(axis=0).sum()
        return float(1 - ((estimates - truth) ** 2).mean(axis=0).sum() / spread)

    statistics = np.empty((len(contestants), 3, len(labellings)))
    # A few blocks at a time, so that memory does not grow with the number of permutations.
    for numbers in np.array_split(np.arange(len(blocks)), -(-len(blocks) // 10)):
        tasks = [replace(split, task=int(number)) for number in numbers for split in splits]
        outputs = iter(runner.run("Permutation test", tasks, work, 0))
        for number in numbers:
            *tested, fitted = (next(outputs) for _ in splits)
            for i, by_method, refits in zip(
                blocks[number], np.concatenate(tested, axis=3), fitted, strict=True
            ):
                relabelled = replace(held_out, labels=labellings[i][held_out.rows])
                for method, (scores, estimates) in enumerate(by_method):
                    statistics[method, :, i] = (
                        auc_value(relabelled, scores),
                        explained(refits[method, 0], refits[method, 1], labellings[i]),
                        explained(scores, estimates, relabelled.labels),
                    )
    return {key: PermutedScores(*each) for key, each in zip(contestants, statistics, strict=True)}


def label_correlations(labellings: Indices) -> Vector:
    """Of each labelling's 0-1 indicators with those of the first, in absolute value."""
    groups = range(labellings.max() + 1)
    shares = np.array([(labellings == group).mean(axis=1) for group in groups])
    covariances = (labellings == labellings[0]).mean(axis=1) - shares[:, 0] @ shares
    variances = 1 - (shares**2).sum(axis=0)
    return np.asarray(np.abs(covariances) / np.sqrt(variances * variances[0]))
