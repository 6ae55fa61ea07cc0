"""Principal components of the processed table, and the samples that stand apart from them."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
from scipy.special import betaincinv, ndtri

from markerbench.arrays import Mask, Matrix, Vector

ELLIPSE_LEVEL = 0.95
LIMIT_LEVEL = 0.99  # of T² and the residual distance: at 95%, chance alone would flag a tenth
MOST_COMPONENTS = 10
_MOST_MODELLED = 5
_VARIANCE_MODELLED = 0.8


@dataclass(frozen=True, eq=False)
class Components:
    """Fitted on the study samples. QCs are projected, and no limit is meant for them."""

    scores: Matrix  # rows x components; there may be only one
    loadings: Matrix  # features x components, each of unit length
    explained: Vector  # each component's share of the variance
    radii: Vector  # of Hotelling's ellipse along each component, in a plot of any two
    modelled: int  # the components behind T² and the residual distance
    t2: Vector
    t2_limit: float
    residuals: Vector  # each row's distance from the modelled components
    residual_limit: float

    @property
    def beyond_limits(self) -> Mask:
        return (self.t2 > self.t2_limit) | (self.residuals > self.residual_limit)


def principal_components(values: Matrix, fitted: Mask) -> Components:
    """`values` are centred on the `fitted` rows."""
    study = values if fitted.all() else values[fitted]
    count, width = study.shape
    gram = study @ study.T if count < width else study.T @ study
    wanted = min(MOST_COMPONENTS, count - 1, width)
    squares, vectors = eigh(gram, subset_by_index=(len(gram) - wanted, len(gram) - 1))
    real = np.flatnonzero(squares > 1e-10 * squares[-1])[::-1]
    squares, vectors = squares[real], vectors[:, real]
    loadings = study.T @ vectors / np.sqrt(squares) if count < width else vectors
    loadings *= np.sign(loadings[np.abs(loadings).argmax(axis=0), np.arange(len(real))])
    scores = values @ loadings
    variances, explained = squares / (count - 1), squares / np.trace(gram)
    enough = int(np.searchsorted(np.cumsum(explained), _VARIANCE_MODELLED)) + 1
    modelled = max(1, min(max(enough, 2), _MOST_MODELLED, len(real) - 1))
    inside = np.square(scores[:, :modelled])
    lengths = np.einsum("ij,ij->i", values, values)
    outside = lengths - inside.sum(axis=1)
    residuals = np.sqrt(np.where(outside > 1e-10 * lengths, outside, 0))
    return Components(
        scores,
        loadings,
        explained,
        np.sqrt(variances * hotelling_limit(count, 2, ELLIPSE_LEVEL)),
        modelled,
        inside @ (1 / variances[:modelled]),
        hotelling_limit(count, modelled, LIMIT_LEVEL),
        residuals,
        _residual_limit(residuals[fitted]),
    )


def hotelling_limit(samples: int, components: int, level: float) -> float:
    """For the samples that were fitted, whose T² has a scaled beta distribution."""
    spare = samples - components - 1
    quantile = betaincinv(components / 2, spare / 2, level) if spare > 0 else 1.0
    return float(quantile * (samples - 1) ** 2 / samples)


def _residual_limit(distances: Vector) -> float:
    """Distances to the power 2/3 are near normal. Median and MAD keep outliers from hiding."""
    powers = distances ** (2 / 3)
    centre = np.median(powers)
    spread = np.median(np.abs(powers - centre)) / ndtri(0.75)
    return float((centre + ndtri(LIMIT_LEVEL) * spread) ** 1.5)
