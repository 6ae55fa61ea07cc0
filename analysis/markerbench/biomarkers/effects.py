"""How large each feature's difference is: fold change, effect size and its own AUC."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix, Vector
from markerbench.biomarkers.contrast import Observations, means_by
from markerbench.roc import aucs
from markerbench.validation.intervals import auc_trials, share_interval


@dataclass(frozen=True, eq=False)
class Separation:
    effect_sizes: Vector  # Hedges' g
    aucs: Vector  # at least 0.5, whichever group is higher
    auc_lows: Vector
    auc_highs: Vector


def log2_fold_changes(intensities: Observations) -> Matrix:
    """(groups - 1) x features: each group's mean over the first group's."""
    means = means_by(intensities.labels, intensities.values)
    logs = np.log2(np.where(means > 0, means, np.nan))
    return np.asarray(logs[1:] - logs[0])


def separation(observed: Observations, cases: Indices) -> Separation:
    """Each feature's own case group against the first group."""
    results = np.full((4, len(cases)), np.nan)
    for group in np.unique(cases):
        rows = np.isin(observed.labels, (0, group))
        values, is_case = observed.values[np.ix_(rows, cases == group)], observed.labels[rows] > 0
        results[0, cases == group] = _hedges_g(values[is_case], values[~is_case])
        results[1:, cases == group] = _areas(values, is_case)
    return Separation(*results)


def _hedges_g(cases: Matrix, controls: Matrix) -> Vector:
    degrees = len(cases) + len(controls) - 2
    squares = len(cases) * cases.var(axis=0) + len(controls) * controls.var(axis=0)
    spread = np.sqrt(np.where(squares > 0, squares, np.nan) / degrees)
    difference = cases.mean(axis=0) - controls.mean(axis=0)
    return np.asarray((1 - 3 / (4 * degrees - 1)) * difference / spread)


def _areas(values: Matrix, is_case: Mask) -> Matrix:
    """The AUC and its interval, which depends on the AUC alone and so is found once for each."""
    areas = aucs(values.T, is_case)
    distinct, which = np.unique(np.maximum(areas, 1 - areas).round(12), return_inverse=True)
    cases, controls = np.array([[is_case.sum()], [(~is_case).sum()]])
    estimates = (share_interval(each, auc_trials(each, cases, controls)) for each in distinct)
    return np.array([(each.value, each.low, each.high) for each in estimates])[which].T
