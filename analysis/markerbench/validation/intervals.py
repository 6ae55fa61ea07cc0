"""Intervals and tests for estimates whose training sets overlap.

benchmarks/calibration.py measures how often they are wrong.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from markerbench.arrays import Vector

_Z = float(ndtri(0.975))
# Nadeau and Bengio's variance alone calls equal methods different in about one study in ten.
OVERLAP_INFLATION = 2.0
# Fewer splits say too little about their own spread, so the subjects' variance stands behind it.
FEWEST_SPLITS = 5


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float = np.nan  # of the 95% interval
    high: float = np.nan


@dataclass(frozen=True)
class Uncertainty:
    variance: float = 0.0
    degrees_of_freedom: float = np.inf


def across_splits(values: Vector, test_to_train: float, subjects: int) -> Uncertainty:
    """Of the mean over splits (Nadeau and Bengio 2003), inflated."""
    variance = (1 / len(values) + test_to_train) * float(values.var(ddof=1))
    freedom = min(max(len(values), FEWEST_SPLITS) - 1, subjects - 2)
    return Uncertainty(OVERLAP_INFLATION * variance, max(1, freedom))


def from_influences(influences: Vector, inflation: float) -> Uncertainty:
    """Of a statistic whose error is the sum of each subject's independent influence."""
    return Uncertainty(inflation * float(influences @ influences), max(1, len(influences) - 2))


def share_interval(value: float, size: float, uncertainty: Uncertainty | None = None) -> Estimate:
    """Wilson's interval for a share of `size` trials, or of fewer if `uncertainty` says so."""
    if uncertainty and uncertainty.variance > 0 and 0 < value < 1:
        stretch = float(stdtrit(uncertainty.degrees_of_freedom, 0.975)) / _Z
        size = min(size, value * (1 - value) / (uncertainty.variance * stretch**2))
    pull = _Z**2 / size
    centre = (value + pull / 2) / (1 + pull)
    reach = float(np.sqrt(pull * (value * (1 - value) + pull / 4))) / (1 + pull)
    return Estimate(
        value, max(0.0, min(centre - reach, value)), min(1.0, max(centre + reach, value))
    )


def auc_trials(auc: float, cases: Vector, controls: Vector) -> float:
    """The trials that give a share the variance of an AUC (Hanley and McNeil 1982).

    `cases` and `controls` count the subjects in each one-against-rest task.
    """
    both = (1 - auc) / (2 - auc) + auc / (1 + auc)
    sizes = cases * controls / (1 + ((cases + controls) / 2 - 1) * both)
    return float(1 / np.mean(1 / sizes))


def difference_p_value(difference: float, uncertainty: Uncertainty, subjects: int) -> float:
    """Two-sided. As in McNemar's test, a difference is no surer than its subjects allow."""
    if difference == 0:
        return 1.0
    variance = max(uncertainty.variance, abs(difference) / subjects)
    return float(2 * stdtr(uncertainty.degrees_of_freedom, -abs(difference) / np.sqrt(variance)))


def holm(p_values: Vector) -> Vector:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
