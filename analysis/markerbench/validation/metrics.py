"""What held-out scores say about a method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix, Vector
from markerbench.design import Cohort, group_membership
from markerbench.roc import placements, roc_curve
from markerbench.validation.intervals import (
    FEWEST_SPLITS,
    OVERLAP_INFLATION,
    Estimate,
    Uncertainty,
    across_splits,
    auc_trials,
    difference_p_value,
    from_influences,
    share_interval,
)
from markerbench.validation.splits import Split

ROC_GRID = np.linspace(0, 1, 201)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The test rows of all splits, end to end. Scores are laid out the same way."""

    rows: Indices  # positions in the cohort
    labels: Indices
    subjects: Indices
    repeats: Indices
    folds: Indices
    bounds: Indices  # split i is bounds[i]:bounds[i + 1]
    n_groups: int
    test_to_train: float
    # averaged: the AUC is the mean over splits. pooled: some split lacks a group, so all scores
    # are ranked together. single: one test set.
    mode: Literal["averaged", "pooled", "single"]

    @classmethod
    def of(cls, splits: Sequence[Split], cohort: Cohort) -> Self:
        rows = np.concatenate([split.test for split in splits])
        sizes = [len(split.test) for split in splits]
        n_groups = len(cohort.groups)
        complete = all(len(set(cohort.labels[split.test])) == n_groups for split in splits)
        return cls(
            rows,
            cohort.labels[rows],
            cohort.subjects[rows],
            np.repeat([split.repeat for split in splits], sizes),
            np.repeat([split.fold for split in splits], sizes),
            np.cumsum([0, *sizes]),
            n_groups,
            len(rows) / max(1, sum(len(split.train) for split in splits)),
            "single" if len(splits) == 1 else "averaged" if complete else "pooled",
        )

    @property
    def n_subjects(self) -> int:
        return len(np.unique(self.subjects))

    def tasks(self) -> Iterator[tuple[slice, int, Mask]]:
        """Each set of rows that is ranked together, with a group to tell from the rest."""
        bounds = self.bounds if self.mode == "averaged" else self.bounds[[0, -1]]
        for rows in map(slice, bounds[:-1], bounds[1:]):
            for group in range(self.n_groups == 2, self.n_groups):
                is_case = self.labels[rows] == group
                if is_case.any() and not is_case.all():
                    yield rows, group, is_case


@dataclass(frozen=True, eq=False)
class AucParts:
    """An AUC and the pieces that its variance comes from, which subtract between methods."""

    value: float
    by_split: Vector  # one value, unless the mode is "averaged"
    influences: Vector  # DeLong's, for each subject; zero where there are splits enough


def auc_parts(held_out: HeldOut, scores: Matrix) -> AucParts:
    """`scores` is held-out rows x groups. More than two groups give the macro average."""
    areas: dict[int, list[float]] = {}
    influences = np.zeros(len(scores))
    for rows, group, is_case in held_out.tasks():
        shares = placements(scores[None, rows, group], is_case)[0]
        area = float(shares[is_case].mean())
        areas.setdefault(rows.start, []).append(area)
        if len(held_out.bounds) <= FEWEST_SPLITS or held_out.mode != "averaged":
            peers = np.where(is_case, is_case.sum(), (~is_case).sum())
            influences[rows] += (shares - area) / np.sqrt(peers * np.maximum(peers - 1, 1))
    by_split = np.array([sum(each) / len(each) for each in areas.values()])
    subjects = np.unique(held_out.subjects, return_inverse=True)[1]
    tasks = sum(map(len, areas.values()))
    return AucParts(float(by_split.mean()), by_split, np.bincount(subjects, influences) / tasks)


def auc_value(held_out: HeldOut, scores: Matrix) -> float:
    return auc_parts(held_out, scores).value


def _uncertainty(held_out: HeldOut, by_split: Vector, influences: Vector) -> Uncertainty:
    by_subject = from_influences(influences, _inflation(held_out))
    if held_out.mode != "averaged":
        return by_subject
    spread = across_splits(by_split, held_out.test_to_train, held_out.n_subjects)
    return replace(spread, variance=max(spread.variance, by_subject.variance))


def _inflation(held_out: HeldOut) -> float:
    """Pooled scores are one pass over the samples, with no repeats to average their noise away."""
    return {"single": 1.0, "averaged": OVERLAP_INFLATION, "pooled": 3.0}[held_out.mode]


def auc_estimate(held_out: HeldOut, parts: AucParts) -> Estimate:
    membership = group_membership(held_out.labels, held_out.subjects, held_out.n_groups)
    groups = [group for group in range(held_out.n_groups) if membership[:, group].any()]
    cases = membership[:, groups].sum(axis=0)
    controls = np.array([np.delete(membership, g, axis=1).any(axis=1).sum() for g in groups])
    trials = auc_trials(parts.value, cases, controls) / _inflation(held_out)
    return share_interval(
        parts.value, trials, _uncertainty(held_out, parts.by_split, parts.influences)
    )


def auc_p_value(held_out: HeldOut, first: AucParts, second: AucParts) -> float:
    """For the difference between two methods on the same splits."""
    uncertainty = _uncertainty(
        held_out, first.by_split - second.by_split, first.influences - second.influences
    )
    return difference_p_value(first.value - second.value, uncertainty, held_out.n_subjects)


def mean_roc(held_out: HeldOut, scores: Matrix) -> Matrix:
    """Points x (false, true positive rate): one task's own curve, or the mean of several."""
    curves = [roc_curve(scores[rows, group], is_case) for rows, group, is_case in held_out.tasks()]
    if len(curves) == 1:
        return np.column_stack(curves[0])
    heights = np.mean([np.interp(ROC_GRID, *curve) for curve in curves], axis=0)
    return np.column_stack([np.append(0, ROC_GRID), np.append(0, heights)])


def confusions(held_out: HeldOut, predicted: Indices) -> Indices:
    """Splits x true group x predicted group."""
    splits = np.repeat(np.arange(len(held_out.bounds) - 1), np.diff(held_out.bounds))
    counts = np.zeros((splits[-1] + 1, held_out.n_groups, held_out.n_groups), dtype=np.int64)
    np.add.at(counts, (splits, held_out.labels, predicted), 1)
    return counts


def _rates(counts: Indices) -> dict[str, Vector]:
    """For each confusion matrix. Of two groups the second is the case; more are macro-averaged."""
    hits = np.diagonal(counts, axis1=1, axis2=2)
    true, called = counts.sum(axis=2), counts.sum(axis=1)
    others = true.sum(axis=1, keepdims=True) - true
    with np.errstate(invalid="ignore"):
        recall, rejection = hits / true, 1 - (called - hits) / others
        f1 = 2 * hits / (true + called)
    cases = np.s_[:, 1:] if counts.shape[1] == 2 else np.s_[:]
    return {
        "accuracy": hits.sum(axis=1) / true.sum(axis=1),
        "balanced_accuracy": recall.mean(axis=1),
        "sensitivity": recall[cases].mean(axis=1),
        "specificity": rejection[cases].mean(axis=1),
        "g_mean": np.sqrt(recall * rejection)[cases].mean(axis=1),
        "f1": f1[cases].mean(axis=1),
    }


def class_metrics(held_out: HeldOut, counts: Indices, refitted: bool) -> dict[str, Estimate]:
    """From `confusions`. G-mean and F1 are not shares of anything, and get no interval.

    If the model that counts is `refitted` on all samples, its boundary moves, so even one test set
    says less about it than its size suggests.
    """
    inflation = max(_inflation(held_out), OVERLAP_INFLATION if refitted else 1.0)
    overall, by_split = _rates(counts.sum(axis=0, keepdims=True)), _rates(counts)
    membership = group_membership(held_out.labels, held_out.subjects, held_out.n_groups)
    sizes = np.maximum(membership.sum(axis=0), 1)
    balanced = min(len(sizes) ** 2 / (1 / sizes).sum(), held_out.n_subjects)
    trials = {
        "accuracy": held_out.n_subjects,
        "balanced_accuracy": balanced,
        "sensitivity": sizes[1] if len(sizes) == 2 else balanced,
        "specificity": sizes[0] if len(sizes) == 2 else held_out.n_subjects,
    }
    metrics = {key: Estimate(float(value[0])) for key, value in overall.items()}
    for key, size in trials.items():
        spread = None
        if held_out.mode == "averaged":
            spread = across_splits(by_split[key], held_out.test_to_train, held_out.n_subjects)
        metrics[key] = share_interval(metrics[key].value, float(size) / inflation, spread)
    return metrics
