"""A two-group test after removing the variation that features share, such as dilution or diet.

It follows RUV-4 and CATE. Factors are found in the residuals. How far the groups happen to differ
along them is fitted robustly across features, so that true markers are outliers and do not count.
Each feature is then tested on the difference that the factors leave unexplained.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import eigh
from scipy.special import stdtr

from markerbench.arrays import Matrix, Vector
from markerbench.biomarkers.contrast import Contrast, Observations, contrast_groups

FEWEST_FEATURES = 20
FEWEST_DEGREES = 18  # ten subjects in each of two groups, or 19 pairs
_MOST_FACTORS = 10
_DEGREES_A_FACTOR = 5
_FEATURES_A_FACTOR = 4
# A feature is adjusted with factors found without it, or they would soak up its own noise.
_BLOCKS = 10
_NORMAL_MAD = 0.6745
_NORMAL_SD_WITHIN_2_5 = 0.9546


def latent_scores(observed: Observations, pooled: bool) -> tuple[Vector, Vector] | None:
    """Each feature's adjusted t and p. None where there is too little data to find factors."""
    contrast = contrast_groups(replace(observed, values=_fenced(observed.values)), pooled)
    shares = np.array([(each.weights**2).sum() for each in contrast.strata])
    degrees = _satterthwaite(shares[:, None], np.array([each.degrees for each in contrast.strata]))
    residuals = np.vstack([each.residuals for each in contrast.strata])
    sizes = np.linalg.norm(residuals, axis=0)
    tested = np.flatnonzero(contrast.varies & (sizes > 1e-9 * np.abs(contrast.differences[0])))
    if len(tested) < FEWEST_FEATURES or round(degrees[0]) < FEWEST_DEGREES:
        return None
    scores, freedom = _adjusted(
        contrast,
        residuals[:, tested] / sizes[tested],
        contrast.differences[0, tested] / sizes[tested],
        min(
            _MOST_FACTORS, round(degrees[0]) // _DEGREES_A_FACTOR, len(tested) // _FEATURES_A_FACTOR
        ),
    )
    t_values, p_values = np.full((2, len(sizes)), np.nan)
    t_values[tested] = scores / _inflation(scores)
    p_values[tested] = 2 * stdtr(freedom, -np.abs(t_values[tested]))
    return t_values, p_values


def _fenced(values: Matrix) -> Matrix:
    """Pull outliers in to Tukey's fences, or one wild sample would become a factor."""
    low, high = np.quantile(values, [0.25, 0.75], axis=0)
    reach = 1.5 * np.maximum(high - low, values.std(axis=0) / 2)
    return np.asarray(np.clip(values, low - reach, high + reach))


def _adjusted(
    contrast: Contrast, residuals: Matrix, differences: Vector, count: int
) -> tuple[Vector, Vector]:
    """t and its degrees of freedom, from features scaled to residuals of unit length."""
    strata = contrast.strata
    members = np.repeat(np.eye(len(strata)), [len(each.residuals) for each in strata], axis=1)
    shares = np.array([(each.weights**2).sum() for each in strata])
    degrees = np.array([each.degrees for each in strata])
    # Dealt out by a statistic, so that the order of the table's columns does not matter.
    order = np.argsort(np.einsum("ij,ij,ij,ij->j", *[residuals] * 4), kind="stable")
    wide = residuals.shape[1] >= len(residuals)
    gram = residuals @ residuals.T if wide else residuals.T @ residuals
    scores, freedom = np.empty((2, len(differences)))
    for block in range(_BLOCKS):
        own = order[block::_BLOCKS]
        others = np.delete(order, slice(block, None, _BLOCKS))
        held = residuals[:, own]
        if wide:
            factors = _leading(gram - held @ held.T, count)
        else:
            directions = _leading(gram[np.ix_(others, others)], count)
            factors = residuals[:, others] @ directions
            factors /= np.linalg.norm(factors, axis=0)
        loadings = factors.T @ residuals
        noise = np.sqrt(np.maximum(1 - (loadings**2).sum(0), 1e-12) / (degrees.sum() - count))
        shift = _robust_fit(
            (loadings / noise)[:, others], (differences / noise)[others], shares.sum()
        )
        left = np.maximum(degrees - members @ (factors**2).sum(axis=1), 1)
        variances = members @ (held - factors @ loadings[:, own]) ** 2 / left[:, None]
        # The second term is the error that comes from fitting the feature's loadings.
        parts = (shares + members @ (factors @ shift) ** 2)[:, None] * (variances + 1e-16)
        scores[own] = (differences[own] - shift @ loadings[:, own]) / np.sqrt(parts.sum(axis=0))
        freedom[own] = _satterthwaite(parts, left)
    return scores, freedom


def _satterthwaite(parts: Matrix, degrees: Vector) -> Vector:
    """The degrees of freedom of a sum of independent variances (strata x features)."""
    return np.asarray(1 / ((1 / degrees) @ (parts / parts.sum(axis=0)) ** 2))


def _leading(gram: Matrix, count: int) -> Matrix:
    """The top eigenvectors, less any beyond the matrix's rank."""
    values, vectors = eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1))
    return np.asarray(vectors[:, values > 1e-9 * values[-1]])


def _robust_fit(loadings: Matrix, differences: Vector, variance: float) -> Vector:
    """Huber's regression as a start, then Tukey's bisquare, which ignores outliers altogether."""
    weights = np.ones(len(differences))
    for step in range(12):
        weighted = loadings * weights
        shift = np.linalg.lstsq(weighted @ loadings.T, weighted @ differences)[0]
        errors = np.abs(differences - shift @ loadings) + 1e-12
        # Markers inflate the MAD, so it is capped at the spread that noise alone would have.
        errors /= np.minimum(np.median(errors) / _NORMAL_MAD, np.sqrt(variance + shift @ shift))
        huber = step < 5
        weights = np.minimum(1, 1.345 / errors) if huber else np.maximum(0, 1 - errors**2 / 16) ** 2
    return np.asarray(shift, dtype=np.float64)


def _inflation(scores: Vector) -> float:
    """How much wider than a standard normal the bulk of the scores is; at least 1."""
    spread = 1.0
    for _ in range(20):
        bulk = scores[np.abs(scores) < 2.5 * spread]
        if 2 * len(bulk) < len(scores):
            spread *= 2
        else:
            spread = max(1.0, float(np.sqrt(np.mean(bulk**2))) / _NORMAL_SD_WITHIN_2_5)
    return spread
