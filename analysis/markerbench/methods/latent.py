"""Partial least squares, for many subsets of one table at once.

The components are those of NIPALS (Wold, Sjöström and Eriksson 2001), reached from the samples'
side: no table is deflated, so inner folds are only masks and share every matrix product.
"""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Mask, Matrix, Vector
from markerbench.kernels import vector_kernel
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
    means = np.vecmat(inside, targets) / inside.sum(axis=1, keepdims=True)
    residuals = np.ascontiguousarray((targets - means[:, None, :]) * inside[..., None])
    rounding_noise = 1e-14 * space.total_squares * np.sqrt((residuals**2).sum(axis=(1, 2)))
    scores, rotations, weights = np.empty((3, problems, components, samples))
    loadings = np.empty((problems, components, n_targets))
    for component in range(components):
        weights[:, component], scores[:, component] = _strongest_target(space, residuals)
        rotations[:, component] = weights[:, component]
        _deflate(component, inside, rounding_noise, scores, rotations, loadings, residuals)
    return LatentPaths(scores, rotations, weights, loadings, means)


@vector_kernel
def _deflate(
    newest: int,
    inside: Matrix,
    rounding_noise: Vector,
    scores: Matrix,
    rotations: Matrix,
    loadings: Matrix,
    residuals: Matrix,
) -> None:
    """Make the newest scores orthonormal to the earlier ones, and take them out of the targets."""
    samples = range(inside.shape[1])
    for problem in range(len(inside)):
        rows, score, rotation = inside[problem], scores[problem, newest], rotations[problem, newest]
        mean = _product(rows, rows, score) / _product(rows, rows, rows)
        for i in samples:
            score[i] -= mean
        for _ in range(2):  # one pass leaves too much behind on unscaled tables
            for earlier in range(newest):
                overlap = _product(rows, scores[problem, earlier], score)
                for i in samples:
                    score[i] -= overlap * scores[problem, earlier, i]
                    rotation[i] -= overlap * rotations[problem, earlier, i]
        length = np.sqrt(_product(rows, score, score))
        scale = 1 / length if length > rounding_noise[problem] else 0.0
        for i in samples:
            score[i], rotation[i] = scale * score[i], scale * rotation[i]
        for target in range(residuals.shape[2]):
            loading = 0.0
            for i in samples:
                loading += score[i] * residuals[problem, i, target]
            for i in samples:
                residuals[problem, i, target] -= loading * score[i] * rows[i]
            loadings[problem, newest, target] = loading


@vector_kernel
def _product(rows: Vector, first: Vector, second: Vector) -> float:
    total = 0.0
    for i in range(len(rows)):
        total += rows[i] * first[i] * second[i]
    return total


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
