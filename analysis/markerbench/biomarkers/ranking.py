"""Ranks, their consensus, and how far they agree between methods and between training sets."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector

TEST = "test"  # stands beside the methods' keys for the ranking by p-value


@dataclass(frozen=True, eq=False)
class Agreement:
    """Pearson correlations of rank lists, as in Table 3 of Chen et al. (2013)."""

    keys: tuple[str, ...]  # TEST, then the methods
    correlations: Matrix  # NaN for a list in which all features tie
    n_features: int


def ranks_of(importance: Vector) -> Vector:
    """1 is the most important. Ties share their mean rank, and NaN stays NaN."""
    known = ~np.isnan(importance)
    _, level, ties = np.unique(-importance[known], return_inverse=True, return_counts=True)
    ranks = np.full(len(importance), np.nan)
    ranks[known] = (np.cumsum(ties) - (ties - 1) / 2)[level]
    return ranks


def consensus(ranks: Mapping[str, Vector]) -> Vector:
    """The geometric mean. Plain LDA's coefficients are mostly noise, so it votes only if alone."""
    voters = [each for key, each in ranks.items() if key != "lda"] or list(ranks.values())
    return np.asarray(np.exp(np.log(voters).mean(axis=0)))


def selection_frequency(fold_importances: Mapping[str, Matrix], top: int) -> tuple[Vector, int]:
    """How often each feature is in the consensus's top, and over how many training sets."""
    count, n_features = next(iter(fold_importances.values())).shape
    times = np.zeros(n_features)
    for fold in range(count):
        agreed = consensus({key: ranks_of(each[fold]) for key, each in fold_importances.items()})
        best = np.argsort(agreed, kind="stable")[:top]
        times[best[~np.isnan(agreed[best])]] += 1
    return times / count, count


def nogueira_stability(frequencies: Vector, training_sets: int) -> float:
    """1 if every training set selects the same features; about 0 if they select at random."""
    share = frequencies.mean()
    if not 0 < share < 1:
        return np.nan
    variances = training_sets / (training_sets - 1) * frequencies * (1 - frequencies)
    return float(1 - variances.mean() / (share * (1 - share)))


def rank_agreement(ranks: Mapping[str, Vector], features: Indices) -> Agreement | None:
    """The given features are ranked anew among themselves."""
    if len(features) < 3:
        return None
    lists = [ranks_of(-np.nan_to_num(each[features], nan=np.inf)) for each in ranks.values()]
    with np.errstate(invalid="ignore", divide="ignore"):
        return Agreement(tuple(ranks), np.atleast_2d(np.corrcoef(lists)), len(features))
