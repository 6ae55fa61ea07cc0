"""From a model's scores to probabilities and calls."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy.special import expit

from markerbench.arrays import Indices, Vector
from markerbench.biomarkers.ridge import fit_logistic
from markerbench.roc import roc_curve

Aim = Literal["youden", "sensitivity", "specificity"]
_LEAST_SLOPE = 0.01  # a panel that does worse than chance is not turned round


@dataclass(frozen=True)
class Decision:
    """The log odds of being a case are `intercept + slope * score`."""

    slope: float
    intercept: float
    cut: float  # scores above it are called cases

    @classmethod
    def learnt(
        cls, scores: Vector, labels: Indices, weights: Vector, aim: Aim, wanted: float
    ) -> Self:
        """From held-out scores: those of a model's own training rows are too sure of themselves."""
        controls, cases = np.bincount(labels)
        # Platt's targets stay short of 0 and 1, so a perfect separation gives a finite slope.
        targets = np.where(labels == 1, (cases + 1) / (cases + 2), 1 / (controls + 2))
        centre = float(np.average(scores, weights=weights))
        spread = float(scores.std()) if np.ptp(scores) > 1e-12 else 1.0
        slopes, height = fit_logistic((scores[:, None] - centre) / spread, targets, weights, 1e-3)
        slope = max(float(slopes[0]), _LEAST_SLOPE) / spread
        return cls(slope, height - slope * centre, _cut(scores, labels, aim, wanted))

    def probabilities(self, scores: Vector) -> Vector:
        return np.asarray(expit(self.intercept + self.slope * scores))

    def calls(self, scores: Vector) -> Indices:
        return (scores > self.cut).astype(np.int64)

    @property
    def threshold(self) -> float:
        """The cut, as a probability."""
        return float(self.probabilities(np.array(self.cut)))


@dataclass(frozen=True, eq=False)
class Calibration:
    """Samples in bins of like probability."""

    predicted: Vector
    observed: Vector  # the share of cases, with the groups weighed as in the fit


def _cut(scores: Vector, labels: Indices, aim: Aim, wanted: float) -> float:
    false, true = roc_curve(scores, labels == 1)
    merit = {
        "youden": true - false,
        "sensitivity": np.where(true >= wanted - 1e-9, -false, -np.inf),
        "specificity": np.where(1 - false >= wanted - 1e-9, true, -np.inf),
    }[aim]
    # Among equals, the one that is best in the other respect, and then the middle one.
    best = np.flatnonzero(merit > merit.max() - 1e-12)
    best = best[(true - false)[best] > (true - false)[best].max() - 1e-12]
    levels = np.unique(scores)[::-1]
    cuts = np.concatenate([levels[:1], (levels[:-1] + levels[1:]) / 2, levels[-1:] - 1e-9])
    return float(cuts[best[len(best) // 2]])


def calibration_curve(
    probabilities: Vector, labels: Indices, weights: Vector, subjects: int
) -> Calibration:
    """About 15 subjects a bin, in 2 to 10 bins."""
    count = min(10, max(2, subjects // 15))
    edges = np.quantile(probabilities, np.arange(1, count) / count)
    bins = np.unique(np.searchsorted(edges, probabilities), return_inverse=True)[1]
    totals = np.bincount(bins, weights)
    return Calibration(
        np.bincount(bins, weights * probabilities) / totals,
        np.bincount(bins, weights * labels) / totals,
    )


def predictive_values(
    sensitivity: float, specificity: float, prevalence: float
) -> tuple[float, float]:
    """The share of positive calls, and of negative calls, that are right. NaN if none is made."""
    hits = np.array([sensitivity * prevalence, specificity * (1 - prevalence)])
    calls = hits + np.array([1 - prevalence, prevalence]) - hits[::-1]
    positive, negative = hits / np.where(calls > 0, calls, np.nan)
    return float(positive), float(negative)
