"""Partial least squares, for many subsets of one table at once.

The components are those of NIPALS (Wold, Sjöström and Eriksson 2001), reached from the samples'
side: no table is deflated, so inner folds are only masks and share every matrix product.
"""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Mask, Matrix
from markerbench.methods.training import Space

MOST_TUNED_COMPONENTS = 10
UNTUNED_COMPONENTS = 2


@dataclass(frozen=True)
class LatentPaths:
    """Axes: problem, component, then sample or target. Components past the rank are all zero."""

    scores: Matrix  # of every sample; centred and of unit length over the fitting rows
    rotations: Matrix  # times the centred table: the directions that give `scores`
    weights: Matrix  # times the centred table: NIPALS's weights, before they are normalised
    target_loadings: Matrix
    target_means: Matrix  # problem x target

    def predictions(self) -> Matrix:
        """Problem x number of components x sample x target."""
        parts = self.scores[..., None] * self.target_loadings[:, :, None, :]
        return np.cumsum(parts, axis=1) + self.target_means[:, None, None, :]

    def coefficients(self, space: Space, problem: int, components: int) -> Matrix:
        """Features x targets."""
        used = np.s_[problem, :components]
        return space.centred.T @ (self.rotations[used].T @ self.target_loadings[used])

    def rank(self, problem: int) -> int:
        return max(1, int(self.scores[problem].any(axis=1).sum()))


def latent_paths(space: Space, targets: Matrix, fitting: Mask, components: int) -> LatentPaths:
    """Regress `targets` (problem x sample x target) on the rows `fitting` (problem x sample)."""
    problems, samples, n_targets = targets.shape
    inside = fitting.astype(np.float64)
    averaging = inside / inside.sum(axis=1, keepdims=True)
    means = (averaging[:, None, :] @ targets)[:, 0]
    residuals = (targets - means[:, None, :]) * inside[..., None]
    rounding_noise = 1e-14 * space.total_squares * np.sqrt((residuals**2).sum(axis=(1, 2)))
    # Scores and rotations lie side by side, because every step treats them alike.
    paired = np.zeros((problems, components, 2 * samples))
    scores, rotations = paired[..., :samples], paired[..., samples:]
    weights = np.zeros((problems, components, samples))
    loadings = np.zeros((problems, components, n_targets))
    for component in range(components):
        weights[:, component], score = _strongest_target(space, residuals)
        score -= np.vecdot(score, averaging)[:, None]
        pair = np.hstack([score, weights[:, component]])
        for _ in range(2):  # one pass leaves too much behind on unscaled tables
            overlap = np.matvec(scores[:, :component], pair[:, :samples] * inside)
            pair -= np.vecmat(overlap, paired[:, :component])
        length = np.sqrt(np.vecdot(pair[:, :samples] ** 2, inside))
        paired[:, component] = pair / np.where(length > rounding_noise, length, np.inf)[:, None]
        fitted = scores[:, component] * inside
        loadings[:, component] = np.vecmat(fitted, residuals)
        residuals -= fitted[..., None] * loadings[:, component, None, :]
    return LatentPaths(scores, rotations, weights, loadings, means)


def _strongest_target(space: Space, residuals: Matrix) -> tuple[Matrix, Matrix]:
    """The mix of targets that covaries most with the table, and that times the Gram matrix."""
    problems, samples, n_targets = residuals.shape
    by_target = residuals.transpose(0, 2, 1)
    products = space.times_gram(by_target.reshape(-1, samples))
    if n_targets == 1:
        return residuals[..., 0], products
    products = products.reshape(problems, n_targets, samples)
    mix = np.linalg.eigh(products @ residuals)[1][..., -1]
    return np.vecmat(mix, by_target), np.vecmat(mix, products)


def held_out_q2(predictions: Matrix, targets: Matrix, fitting: Mask) -> Matrix:
    """Q2 for each number of components, over the rows that each problem was not fitted on."""
    problem, sample = np.nonzero(~fitting)
    errors = predictions[problem, :, sample] - targets[sample, None, :]
    spread = ((targets[sample] - targets.mean(axis=0)) ** 2).sum()
    if spread == 0:
        return np.full(predictions.shape[1], np.nan)
    q2: Matrix = 1 - (errors**2).sum(axis=(0, 2)) / spread
    return q2
