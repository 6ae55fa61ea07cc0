"""Fisher's linear discriminant analysis, with a pseudo-inverse where the scatter is singular."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy.linalg import cho_solve

from markerbench.arrays import Mask, Matrix, Vector
from markerbench.methods.base import Fit, Method
from markerbench.methods.linear import linear_model
from markerbench.methods.training import TrainingSet
from markerbench.options import Options, option


class LdaOptions(Options):
    scatter: Literal["total", "within"] = option(
        "total",
        "Scatter",
        "The two agree when there are more samples than features. Otherwise the total scatter "
        "usually classifies far better.",
        choices={"total": "Total", "within": "Within groups"},
    )


def fisher_directions(training: TrainingSet, scatter: str, fold: int = -1) -> Matrix:
    """Features x targets, pointing at each target's group, from one of the `fitting_rows`."""
    return training.shared(
        ("fisher", scatter, fold), lambda: _fisher(training, training.fitting_rows[fold], scatter)
    )


def _fisher(training: TrainingSet, fitting: Mask, scatter: str) -> Matrix:
    training.check_stop()
    space, size = training.space, int(fitting.sum())
    targets = training.targets * fitting[:, None]
    contrasts = targets / targets.sum(axis=0) - fitting[:, None] / size
    # Rows are centred within these strata: the groups, or the whole table.
    strata = fitting[:, None] * (training.indicators if scatter == "within" else 1.0)
    strata /= np.sqrt(strata.sum(axis=0))
    if size - strata.shape[1] >= space.n_features:
        removed = np.vstack([space.centred[~fitting], strata.T @ space.centred])
        solve = _pseudo_inverse(space.scatter - removed.T @ removed, np.diag(space.scatter))
        return solve(space.centred.T @ contrasts)

    gram, strata, contrasts = space.gram[fitting][:, fitting], strata[fitting], contrasts[fitting]

    def centre(matrix: Matrix) -> Matrix:
        return np.asarray(matrix - strata @ (strata.T @ matrix))

    # Centring leaves one known null vector for each stratum; filling those in permits Cholesky.
    typical = np.full(size, space.total_squares / space.n_samples)
    solve = _pseudo_inverse(centre(centre(gram).T) + typical[0] * strata @ strata.T, typical)
    mix = np.zeros_like(targets)
    mix[fitting] = centre(
        solve(solve(centre(gram @ contrasts)) if scatter == "within" else contrasts)
    )
    return space.centred.T @ mix


def _pseudo_inverse(matrix: Matrix, scale: Vector) -> Callable[[Matrix], Matrix]:
    """Multiplication by the pseudo-inverse; `scale` is the size expected of each pivot."""
    try:
        factor = np.linalg.cholesky(matrix)
        if (np.diag(factor) ** 2 > 1e-10 * scale).all():
            return lambda right: np.asarray(cho_solve((factor.T, False), right, check_finite=False))
    except np.linalg.LinAlgError:
        pass
    eigenvalues, vectors = np.linalg.eigh(matrix)
    kept = eigenvalues > 1e-12 * max(eigenvalues[-1], scale.max())
    return lambda right: vectors[:, kept] / eigenvalues[kept] @ (vectors[:, kept].T @ right)


def fit_lda(training: TrainingSet, options: LdaOptions) -> Fit:
    model = linear_model(training, fisher_directions(training, options.scatter))
    return Fit(model, model.absolute_weights)


LDA = Method(
    key="lda",
    label="LDA",
    summary="Fisher's linear discriminant. It does poorly when there are about as many features "
    "as samples; shrinkage LDA does not.",
    citation="Fisher RA (1936) The use of multiple measurements in taxonomic problems. "
    "Ann Eugen 7:179-188.",
    options=LdaOptions,
    fit=fit_lda,
    ranked_by=lambda _: "Absolute coefficient",
    ticked=True,
)
