"""Linear models, and the Bayes rule with which the projection methods classify."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Matrix, Vector
from markerbench.methods.training import Priors, TrainingSet

# In squared SDs. Stretching closer groups to scores of 0 and 1 would blow their noise up.
_LEAST_SEPARATION = 1.0


@dataclass(frozen=True, eq=False)
class Affine:
    weights: Matrix  # inputs x groups
    offsets: Vector

    def __call__(self, values: Matrix) -> Matrix:
        return values @ self.weights + self.offsets

    def after_projecting(self, mean: Vector, directions: Matrix) -> "Affine":
        weights = directions @ self.weights
        return Affine(weights, self.offsets - mean @ weights)


@dataclass(frozen=True, eq=False)
class LinearModel:
    discriminants: Affine  # the highest names the group
    regression: Affine  # least-squares estimates of the 0-1 labels

    def scores(self, values: Matrix) -> Matrix:
        """Samples x groups: 0.5 plus the group's lead over its best rival."""
        strengths = self.discriminants(values)
        ordered = np.sort(strengths, axis=1)
        second, first = ordered[:, -2:-1], ordered[:, -1:]
        return 0.5 + strengths - np.where(strengths == first, second, first)

    def label_estimates(self, values: Matrix) -> Matrix:
        return self.regression(values)

    def absolute_weights(self) -> Vector:
        """Each feature's largest weight in a comparison of two groups."""
        spread: Vector = np.ptp(self.discriminants.weights, axis=1)
        return spread


def bayes_rule(projected: Matrix, indicators: Matrix, priors: Priors) -> Affine:
    """Gaussian groups with a pooled covariance, scaled so that group centres score near 0 and 1."""
    sizes = indicators.sum(axis=0)
    centre = projected.mean(axis=0)
    spread = projected.std(axis=0)
    spread[spread == 0] = 1
    standard = (projected - centre) / spread
    means = indicators.T @ standard / sizes[:, None]
    residuals = standard - indicators @ means
    # On wide tables LDA collapses each training group to a point; the ridges keep a metric.
    scatter = residuals.T @ residuals + 1e-9 * standard.T @ standard + 1e-12 * np.eye(len(centre))
    weights = np.linalg.solve(scatter / len(projected), means.T)
    products = means @ weights
    own = np.diag(products)
    offsets = -own / 2 + (np.log(sizes) if priors == "observed" else 0)
    distances = own + own[:, None] - 2 * products
    separation = max(distances.sum() / (len(sizes) * (len(sizes) - 1)), _LEAST_SEPARATION)
    weights = weights / spread[:, None]
    return Affine(weights / separation, (offsets - centre @ weights) / separation)


def linear_model(
    training: TrainingSet, directions: Matrix, rule: Affine | None = None
) -> LinearModel:
    """Project the centred samples on `directions`, then apply `rule`, by default Bayes's."""
    space, shares = training.space, training.indicators.mean(axis=0)
    projected = space.centred @ directions
    rule = rule or bayes_rule(projected, training.indicators, training.priors)
    slopes = np.linalg.lstsq(projected, training.indicators - shares, rcond=1e-10)[0]
    return LinearModel(
        rule.after_projecting(space.mean, directions),
        Affine(slopes, shares).after_projecting(space.mean, directions),
    )
