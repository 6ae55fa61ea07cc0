"""PLS-DA."""

from typing import Literal

import numpy as np

from markerbench.arrays import Matrix, Vector
from markerbench.methods.base import Fit, Method
from markerbench.methods.details import OrthogonalView, PlsDetails
from markerbench.methods.latent import (
    MOST_TUNED_COMPONENTS,
    UNTUNED_COMPONENTS,
    LatentPaths,
    held_out_q2,
    latent_paths,
)
from markerbench.methods.linear import linear_model
from markerbench.methods.training import Space, TrainingSet
from markerbench.options import Options, option

_VIP_NAMES = {"cumulative": "Cumulative VIP", "first": "VIP of component 1"}


class LatentOptions(Options):
    latent_variables: int | None = option(
        None,
        "Latent variables",
        "The number of PLS components. Tuned: from 1 to 10, inside each training set.",
        minimum=1,
        maximum=30,
        unset="Tuned",
    )

    @property
    def path_length(self) -> int:
        return max(self.latent_variables or 0, MOST_TUNED_COMPONENTS)


class PlsOptions(LatentOptions):
    rule: Literal["best", "first-fall"] = option(
        "best",
        "Tuning rule",
        "How Q2 on the inner folds decides the number of components.",
        choices={"best": "Highest Q2", "first-fall": "Stop when Q2 falls"},
        only_if=("latent_variables", None),
    )
    vip: Literal["cumulative", "first"] = option(
        "cumulative",
        "Rank by",
        "SIMCA and ropls report the cumulative VIP; MetaboAnalyst shows that of component 1.",
        choices=_VIP_NAMES,
    )


def label_paths(training: TrainingSet, components: int) -> LatentPaths:
    """PLS of the labels on each inner fold and, last, on all training rows."""

    def compute() -> LatentPaths:
        fitting = training.fitting_rows
        targets = np.broadcast_to(training.targets, (len(fitting), *training.targets.shape))
        return latent_paths(training.space, targets, fitting, components)

    return training.shared(("label paths", components), compute)


def fit_pls(training: TrainingSet, options: PlsOptions) -> Fit:
    space = training.space
    paths = label_paths(training, options.path_length)
    q2 = held_out_q2(paths.predictions(), training.targets, training.fitting_rows)
    components = min(options.latent_variables or _choose(q2, options.rule), paths.rank(-1))
    coefficients = paths.coefficients(space, -1, components)
    return Fit(
        linear_model(training, coefficients),
        importance=lambda: _vip(space, paths, 1 if options.vip == "first" else components),
        tuned={"latent_variables": components},
        details=lambda: _details(training, paths, q2, components, coefficients),
    )


def _choose(q2: Vector, rule: str) -> int:
    if np.isnan(q2).all():
        return UNTUNED_COMPONENTS
    if rule == "best":
        return int(q2.argmax()) + 1
    return int(np.append(np.diff(q2) <= 0, True).argmax()) + 1


def _unit_weights(space: Space, paths: LatentPaths, components: int) -> Matrix:
    weights = paths.weights[-1, :components] @ space.centred
    lengths = np.linalg.norm(weights, axis=1, keepdims=True)
    unit: Matrix = weights / np.where(lengths > 0, lengths, 1)
    return unit


def _vip(space: Space, paths: LatentPaths, components: int) -> Vector:
    explained = (paths.target_loadings[-1, :components] ** 2).sum(axis=1)
    shares = explained / (explained.sum() or 1)
    vip: Vector = np.sqrt(space.n_features * shares @ _unit_weights(space, paths, components) ** 2)
    return vip


def _details(
    training: TrainingSet, paths: LatentPaths, q2: Vector, components: int, coefficients: Matrix
) -> PlsDetails:
    space, rank = training.space, paths.rank(-1)
    unit_scores = paths.scores[-1, :rank]
    covariances = unit_scores @ space.centred
    weights = _unit_weights(space, paths, rank)
    # NIPALS scales a component so that its weights have length 1 and w'p = 1.
    lengths = np.vecdot(covariances, weights)
    lengths[lengths == 0] = 1
    shown = max(components, 2)
    target_squares = training.targets.var(axis=0).sum() * space.n_samples
    return PlsDetails(
        components=components,
        scores=(unit_scores.T * lengths)[:, :shown],
        loadings=(covariances.T / lengths)[:, :shown],
        r2x=np.cumsum((covariances**2).sum(axis=1)) / space.total_squares,
        r2y=np.cumsum((paths.target_loadings[-1, :rank] ** 2).sum(axis=1)) / target_squares,
        q2=q2[:rank],
        vip_first=_vip(space, paths, 1),
        vip_cumulative=_vip(space, paths, components),
        orthogonal=_orthogonal_view(space, weights, coefficients[:, 0])
        if training.n_groups == 2 and rank > 1
        else None,
    )


def _orthogonal_view(space: Space, weights: Matrix, coefficients: Vector) -> OrthogonalView:
    predictive = space.centred @ coefficients / (coefficients @ weights[0])
    covariances = predictive @ space.centred / (space.n_samples - 1)
    spreads = space.centred.std(axis=0, ddof=1) * predictive.std(ddof=1)
    return OrthogonalView(
        predictive_scores=predictive,
        orthogonal_scores=-space.centred @ weights[1],
        covariances=covariances,
        correlations=covariances / np.where(spreads > 0, spreads, 1),
    )


PLS = Method(
    key="pls",
    label="PLS-DA",
    summary="Partial least squares discriminant analysis: a few latent variables that follow the "
    "groups. OPLS-DA is a rotation of it with the same predictions.",
    citation="Barker M, Rayens W (2003) Partial least squares for discrimination. "
    "J Chemometrics 17:166-173.",
    options=PlsOptions,
    fit=fit_pls,
    ranked_by=lambda options: _VIP_NAMES[options.vip],
    ticked=True,
)
