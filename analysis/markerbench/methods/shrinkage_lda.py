"""LDA whose pooled correlation matrix is shrunk towards the identity."""

import numpy as np

from markerbench.arrays import Matrix
from markerbench.methods.base import Fit, Method
from markerbench.methods.linear import linear_model
from markerbench.methods.training import TrainingSet
from markerbench.options import Options, option

_LEAST_SHRINKAGE = 1e-6


class ShrinkageOptions(Options):
    shrinkage: float | None = option(
        None,
        "Shrinkage",
        "Near 0 is plain LDA, and 1 ignores correlations. Estimated: by Ledoit and Wolf's formula.",
        minimum=0.001,
        maximum=1,
        unset="Estimated",
    )


def fit_shrinkage_lda(training: TrainingSet, options: ShrinkageOptions) -> Fit:
    space = training.space
    means = training.indicators.T @ space.centred / training.group_sizes[:, None]
    residuals = space.centred - means[training.labels]
    # A feature may be constant within each group and still differ between them.
    spread = np.maximum(residuals.std(axis=0), 1e-3 * np.abs(means).max(axis=0))
    spread[spread == 0] = 1
    residuals /= spread * np.sqrt(space.n_samples)
    products = residuals @ residuals.T if space.wide else residuals.T @ residuals
    shrinkage = options.shrinkage or _ledoit_wolf(residuals, products)
    regularised = (1 - shrinkage) * products + shrinkage * np.eye(len(products))
    differences = (means[-training.targets.shape[1] :] / spread).T
    if space.wide:  # Woodbury's identity, so that no features x features matrix is formed
        explained = residuals.T @ np.linalg.solve(regularised, residuals @ differences)
        directions = differences - (1 - shrinkage) * explained
    else:
        directions = np.linalg.solve(regularised, differences)
    model = linear_model(training, directions / spread[:, None])
    return Fit(model, model.absolute_weights, {"shrinkage": shrinkage})


def _ledoit_wolf(residuals: Matrix, products: Matrix) -> float:
    samples, features = residuals.shape
    squares = float(np.vdot(products, products))
    distance_from_target = squares - np.trace(products) ** 2 / features
    sampling_error = (np.vecdot(residuals, residuals) ** 2).sum() - squares / samples
    if sampling_error >= distance_from_target:
        return 1.0
    return max(float(sampling_error / max(distance_from_target, 1e-300)), _LEAST_SHRINKAGE)


SHRINKAGE_LDA = Method(
    key="shrinkage-lda",
    label="Shrinkage LDA",
    summary="LDA with the correlations between features pulled towards zero, which makes it "
    "reliable on wide tables.",
    citation="Ledoit O, Wolf M (2004) A well-conditioned estimator for large-dimensional "
    "covariance matrices. J Multivar Anal 88:365-411.",
    options=ShrinkageOptions,
    fit=fit_shrinkage_lda,
    ranked_by=lambda _: "Absolute coefficient",
)
