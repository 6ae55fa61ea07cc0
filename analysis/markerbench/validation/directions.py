"""How the projection methods see two features (Tang et al. 2014, Figure 1).

They are fitted on all samples, so this illustrates the methods and does not judge them.
"""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix, Vector
from markerbench.methods import METHODS
from markerbench.methods.base import Contestant
from markerbench.methods.linear import LinearModel
from markerbench.notices import InputError
from markerbench.options import Options
from markerbench.validation.runner import Fold, Runner


@dataclass(frozen=True, eq=False)
class Direction:
    method: str
    tuned: dict[str, float]
    unit: Vector  # points towards the case
    boundary: float  # a sample whose projection lies beyond this is called a case
    training_accuracy: float


@dataclass(frozen=True, eq=False)
class Plane:
    values: Matrix  # cohort x the two features, preprocessed
    is_case: Mask
    directions: tuple[Direction, ...]


def find_directions(runner: Runner, features: Indices, case: int, blend: Options) -> Plane:
    """For two columns of the data set that pass the filters, and one group against the rest.

    `blend` holds the options of ex-LDA-PLS. It gets one latent variable: with two, both of the
    directions that it mixes are LDA's.
    """
    if features[0] == features[1]:
        raise InputError("Choose two different features.")
    contestants = [
        Contestant(METHODS[key], METHODS[key].options(**options))
        for key, options in [
            ("lda", {}),
            ("pls", {"latent_variables": 1}),
            ("lda-pls", {"latent_variables": 1}),
            ("lda-pls", {"latent_variables": 2}),
            ("ex-lda-pls", {**dict(blend), "latent_variables": 1, "components": 1}),
        ]
    ]
    is_case = runner.cohort.labels == case

    def work(fold: Fold) -> Plane:
        fold = fold.restricted(np.searchsorted(fold.features, features))
        fold = fold.relabelled(is_case.astype(np.int64), 0)
        directions = tuple(_direction(fold, each) for each in contestants)
        return Plane(fold.training.space.values, is_case, directions)

    return runner.run("Projection directions", [runner.all_rows], work)[0]


def _direction(fold: Fold, contestant: Contestant) -> Direction:
    fit, training = fold.fit(contestant), fold.training
    assert isinstance(fit.model, LinearModel)
    rule = fit.model.discriminants
    weights, offset = np.diff(rule.weights)[:, 0], np.diff(rule.offsets)[0]
    length = np.linalg.norm(weights) or 1
    right = fit.model.scores(training.space.values).argmax(axis=1) == training.labels
    return Direction(
        contestant.method.key,
        dict(fit.tuned),
        weights / length,
        float(-offset / length),
        float(right.mean()),
    )
