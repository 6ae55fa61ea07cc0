"""How a panel's predictions compare with the true groups, in the splits or on a new table."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.biomarkers.decision import Calibration, calibration_curve
from markerbench.validation.intervals import Estimate
from markerbench.validation.metrics import (
    HeldOut,
    auc_estimate,
    auc_parts,
    class_metrics,
    confusions,
    mean_roc,
)


@dataclass(frozen=True, eq=False)
class Assessment:
    """How predictions for samples that the model never saw compare with their groups."""

    metrics: dict[str, Estimate]  # auc, and those of `class_metrics` at the threshold
    confusion: Indices  # true x called
    roc: Matrix  # points x (false, true positive rate)
    calibration: Calibration


def assess(
    held_out: HeldOut,
    scores: Vector,
    probabilities: Vector,
    calls: Indices,
    prevalence: float,
    refitted: bool,
) -> Assessment:
    both, labels = for_both_groups(scores), held_out.labels
    counts = confusions(held_out, calls)
    weights = (np.array([1 - prevalence, prevalence]) / np.bincount(labels))[labels]
    return Assessment(
        {
            "auc": auc_estimate(held_out, auc_parts(held_out, both)),
            **class_metrics(held_out, counts, refitted),
        },
        counts.sum(axis=0),
        mean_roc(held_out, both),
        calibration_curve(probabilities, labels, weights, held_out.n_subjects),
    )


def for_both_groups(scores: Vector) -> Matrix:
    return np.column_stack([1 - scores, scores])


def performance_phrase(assessment: Assessment) -> str:
    auc, sensitivity, specificity = (
        assessment.metrics[k] for k in ("auc", "sensitivity", "specificity")
    )
    return (
        f"AUC {auc.value:.2f} (95% interval {auc.low:.2f} to {auc.high:.2f}), sensitivity "
        f"{sensitivity.value:.0%} and specificity {specificity.value:.0%}"
    )
