"""The Bayes rule on principal components."""

import numpy as np

from markerbench.arrays import Matrix, Vector
from markerbench.methods.base import Fit, Method
from markerbench.methods.linear import linear_model
from markerbench.methods.training import Space, TrainingSet
from markerbench.options import Options, option


class PcaOptions(Options):
    components: int | None = option(
        None,
        "Components",
        "The number of principal components.",
        minimum=1,
        maximum=500,
        unset="By variance",
    )
    variance: float = option(
        0.95,
        "Share of variance",
        "Components are added until they hold this share of the variance.",
        minimum=0.1,
        maximum=1,
        only_if=("components", None),
    )


def fit_pca_lda(training: TrainingSet, options: PcaOptions) -> Fit:
    space = training.space
    variances, vectors = space.shared("principal axes", lambda: _principal_axes(space))
    enough = int(np.searchsorted(np.cumsum(variances), options.variance * variances.sum())) + 1
    components = max(1, min(options.components or enough, len(variances)))
    kept = vectors[:, :components]
    model = linear_model(training, space.centred.T @ kept if space.wide else kept)
    return Fit(model, model.absolute_weights, {"components": components})


def _principal_axes(space: Space) -> tuple[Vector, Matrix]:
    variances, vectors = np.linalg.eigh(space.gram if space.wide else space.scatter)
    return variances[variances > 1e-13 * variances[-1]][::-1], vectors[:, ::-1]


PCA_LDA = Method(
    key="pca-lda",
    label="PCA + Bayes",
    summary="Principal components, found without the groups, then the Bayes rule.",
    citation="Wold S, Esbensen K, Geladi P (1987) Principal component analysis. "
    "Chemom Intell Lab Syst 2:37-52.",
    options=PcaOptions,
    fit=fit_pca_lda,
    ranked_by=lambda _: "Absolute back-projected weight",
)
