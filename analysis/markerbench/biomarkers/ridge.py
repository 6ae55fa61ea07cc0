"""Ridge logistic regression, and the choice of a few features for it."""

import numpy as np
from scipy.special import expit

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.methods.base import Fit, Method
from markerbench.methods.linear import Affine, linear_model
from markerbench.methods.training import TrainingSet
from markerbench.options import Options

PENALTY = 3.0  # on standardised coefficients; scikit-learn's C is its inverse
_SHORTLIST = 200
_SHRINKAGE = 0.5  # of the correlations between features, towards none


def fit_logistic(
    values: Matrix, targets: Vector, weights: Vector, penalty: float
) -> tuple[Vector, float]:
    """Slopes and intercept by Newton's method. Only the slopes are penalised."""
    design = np.column_stack([values, np.ones(len(values))])
    penalties = np.diag([penalty] * values.shape[1] + [1e-12])
    coefficients = np.zeros(design.shape[1])
    for _ in range(50):
        fitted = expit(design @ coefficients)
        gradient = (weights * (targets - fitted)) @ design - penalties @ coefficients
        curvature = (design.T * (weights * fitted * (1 - fitted))) @ design + penalties
        step = np.linalg.solve(curvature, gradient)
        coefficients += step
        if step @ gradient < 1e-9:
            break
    return coefficients[:-1], float(coefficients[-1])


def _fit_ridge(training: TrainingSet, _: Options) -> Fit:
    centred, labels = training.space.centred, training.labels
    spreads = centred.std(axis=0)
    spreads[spreads < 1e-12 * np.abs(training.space.mean) + 1e-300] = 1
    slopes, intercept = fit_logistic(
        centred / spreads, labels.astype(np.float64), training.weights(labels), PENALTY
    )
    rule = Affine(np.array([[0.0, 1.0]]), np.array([0.0, intercept]))
    return Fit(linear_model(training, (slopes / spreads)[:, None], rule), lambda: np.abs(slopes))


RIDGE = Method(
    key="ridge",
    label="Ridge logistic regression",
    summary="A weighted sum of the features, with weights held back from fitting noise.",
    citation="le Cessie S, van Houwelingen JC (1992) Ridge estimators in logistic regression. "
    "Appl Stat 41:191-201.",
    options=Options,
    fit=_fit_ridge,
    ranked_by=lambda _: "Forward selection",
)


def select_forward(training: TrainingSet, count: int) -> Indices:
    """Columns in the order in which each adds most to the distance between the two groups.

    Allowing for correlation keeps a panel from filling up with adducts of one compound.
    """
    centred, labels = training.space.centred, training.labels
    means = training.indicators.T @ centred / training.group_sizes[:, None]
    squares = np.einsum("ij,ij->j", centred, centred)
    within = squares - training.group_sizes @ means**2
    lengths = np.sqrt(np.maximum(within, 1e-9 * squares) + 1e-300)
    gaps = (means[1] - means[0]) / lengths
    shortlist = np.argsort(-np.abs(gaps), kind="stable")[: max(_SHORTLIST, count)]
    residuals = (centred[:, shortlist] - means[:, shortlist][labels]) / lengths[shortlist]
    gaps, variances = gaps[shortlist], np.ones(len(shortlist))
    # A Cholesky factorisation, whose pivots are the chosen features.
    factor = np.zeros((min(count, len(shortlist)), len(shortlist)))
    chosen: list[int] = []
    for row in factor:
        gains = gaps**2 / variances
        gains[chosen] = -1
        best = int(gains.argmax())
        correlations = (1 - _SHRINKAGE) * (residuals[:, best] @ residuals)
        row[:] = (correlations - factor[:, best] @ factor) / np.sqrt(variances[best])
        row[[*chosen, best]] = 0
        gaps -= row * gaps[best] / np.sqrt(variances[best])
        variances -= row**2
        chosen.append(best)
    return shortlist[chosen]
