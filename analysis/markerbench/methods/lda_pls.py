"""LDA-PLS and ex-LDA-PLS (Tang et al. 2014), rebuilt from the paper's prose.

w is the unit LDA direction and b the PLS regression vector of X w on X. LDA-PLS projects on b,
and ex-LDA-PLS on lambda b + (1 - lambda) w. b is not rescaled: X b approximates X w, which is what
makes the mix even.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.linalg import block_diag

from markerbench.arrays import Matrix, Vector
from markerbench.methods.base import Fit, Method
from markerbench.methods.blending import blend_accuracies
from markerbench.methods.details import BlendDetails
from markerbench.methods.latent import UNTUNED_COMPONENTS, LatentPaths, held_out_q2, latent_paths
from markerbench.methods.lda import LdaOptions, fisher_directions
from markerbench.methods.linear import Affine, bayes_rule, linear_model
from markerbench.methods.pls import LatentOptions
from markerbench.methods.training import Space, TrainingSet
from markerbench.options import option

LAMBDAS = np.linspace(0, 1, 1001)
_CITATION = (
    "Tang L, Peng S, Bi Y, Shan P, Hu X (2014) A new method combining LDA and PLS for dimension "
    "reduction. PLoS ONE 9:e96944."
)


class LdaPlsOptions(LdaOptions, LatentOptions):
    criterion: Literal["q2", "accuracy"] = option(
        "q2",
        "Tune latent variables for",
        "Q2 is steadier in small studies. The paper judges by accuracy.",
        choices={"q2": "Q2", "accuracy": "Accuracy"},
        only_if=("latent_variables", None),
    )
    components: int = option(
        1,
        "Components",
        "Each further direction is found after the previous one is removed from the data.",
        minimum=1,
        maximum=30,
    )


class BlendOptions(LdaPlsOptions):
    blend: float | None = option(
        None, "Lambda", "0 is LDA and 1 is LDA-PLS.", minimum=0, maximum=1, unset="Tuned"
    )
    tune_on: Literal["held-out", "training"] = option(
        "held-out",
        "Tune lambda on",
        "The paper uses the training accuracy, which tends to choose plain LDA.",
        choices={"held-out": "Inner held-out rows", "training": "Training rows"},
        only_if=("blend", None),
    )


@dataclass(frozen=True)
class Ends:
    """The two directions that lambda mixes, for one group against the rest."""

    lda: Vector
    lda_pls: Vector
    latent_variables: int
    lda_scores: Matrix  # fitting rows x samples
    lda_pls_scores: Matrix

    def mixed(self, blend: float) -> Vector:
        return blend * self.lda_pls + (1 - blend) * self.lda


def find_ends(training: TrainingSet, options: LdaPlsOptions, target: int) -> Ends:
    space, fitting = training.space, training.fitting_rows

    def regress() -> tuple[Vector, Matrix, LatentPaths]:
        folds = [*range(len(fitting) - 1), -1]
        lda = np.array([fisher_directions(training, options.scatter, f)[:, target] for f in folds])
        lda /= np.maximum(np.linalg.norm(lda, axis=1, keepdims=True), 1e-300)
        scores = lda @ space.centred.T
        return lda[-1], scores, latent_paths(space, scores[..., None], fitting, options.path_length)

    key = ("lda-pls", options.scatter, options.path_length, target)
    lda, lda_scores, paths = training.shared(key, regress)
    scores = paths.predictions()[..., 0]
    count = options.latent_variables or _best_count(training, scores, target, options.criterion)
    count = min(count, paths.rank(-1))
    lda_pls = paths.coefficients(space, -1, count)[:, 0]
    return Ends(lda, lda_pls, count, lda_scores, scores[:, count - 1])


def _best_count(training: TrainingSet, scores: Matrix, target: int, criterion: str) -> int:
    """The number of latent variables whose scores predict the inner held-out labels best."""
    if not training.can_tune:
        return UNTUNED_COMPONENTS
    if criterion == "accuracy":
        accuracies = [
            blend_accuracies(training, target, each, each, LAMBDAS[:1], held_out=True)
            for each in scores.transpose(1, 0, 2)
        ]
        return int(np.round(accuracies, 9).argmax()) + 1
    fitting, label = training.fitting_rows, training.targets[:, target]
    averaging = (fitting / fitting.sum(axis=1, keepdims=True))[:, None, :]
    centred = scores - np.vecdot(scores, averaging)[..., None]
    variances = np.maximum(np.vecdot(centred**2, averaging), 1e-300)
    slopes = np.vecdot(centred * label, averaging) / variances
    estimates = centred * slopes[..., None] + (averaging @ label)[..., None]
    return int(held_out_q2(estimates[..., None], label[:, None], fitting).argmax()) + 1


def _accuracies(training: TrainingSet, ends: Ends, target: int, held_out: bool) -> Vector:
    return blend_accuracies(
        training, target, ends.lda_scores, ends.lda_pls_scores, LAMBDAS, held_out
    )


def _best_blend(training: TrainingSet, ends: Ends, target: int, options: BlendOptions) -> float:
    if options.blend is not None:
        return options.blend
    accuracy = _accuracies(training, ends, target, options.tune_on == "held-out")
    tied = LAMBDAS[np.isclose(accuracy, accuracy.max(), rtol=0, atol=1e-9, equal_nan=True)]
    return float(tied[len(tied) // 2])


class _Components:
    """Directions, each found in what the ones before leave of the data."""

    def __init__(self) -> None:
        self.found: list[tuple[Ends, float]] = []
        self.directions: list[Vector] = []
        self.remainder: TrainingSet | None = None

    def extend(self, training: TrainingSet, options: BlendOptions, target: int) -> None:
        while len(self.found) < min(options.components, training.space.n_features):
            if self.found:
                left, last = (self.remainder or training).space.centred, self.directions[-1]
                self.remainder = training.on(Space(left - np.outer(left @ last, last)))
            current = self.remainder or training
            ends = find_ends(current, options, target)
            blend = _best_blend(current, ends, target, options)
            direction = ends.mixed(blend)
            self.found.append((ends, blend))
            self.directions.append(direction / (np.linalg.norm(direction) or 1))


def _one_against_rest(training: TrainingSet, directions: list[Matrix]) -> Affine:
    """A Bayes rule for each group. One joint rule would overfit the tasks' small differences."""
    weights, offsets = [], []
    for own, target in zip(directions, training.targets.T, strict=True):
        sides = np.column_stack([1 - target, target])
        rule = bayes_rule(training.space.centred @ own, sides, training.priors)
        weights.append(np.diff(rule.weights) / 2)
        offsets.append(np.diff(rule.offsets) / 2)
    return Affine(block_diag(*weights), np.concatenate(offsets))


def fit_ex_lda_pls(training: TrainingSet, options: BlendOptions) -> Fit:
    ends, chosen, directions = [], [], []
    for target in range(training.targets.shape[1]):
        # Kept, so that a sweep over the number of components finds each one once.
        key = ("components", options.model_copy(update={"components": 1}), target)
        components = training.shared(key, _Components)
        components.extend(training, options, target)
        ends.append(components.found[0][0])
        chosen.append(components.found[0][1])
        directions.append(np.column_stack(components.directions[: options.components]))
    blends = np.array(chosen)
    rule = _one_against_rest(training, directions) if training.n_groups > 2 else None
    model = linear_model(training, np.hstack(directions), rule)

    def details() -> BlendDetails:
        on_training, on_held_out = (
            np.array([_accuracies(training, each, i, held_out) for i, each in enumerate(ends)])
            for held_out in (False, True)
        )
        return BlendDetails(LAMBDAS, on_training, on_held_out, blends)

    tuned = {
        "latent_variables": float(np.mean([each.latent_variables for each in ends])),
        "blend": float(blends.mean()),
    }
    return Fit(model, model.absolute_weights, tuned, details)


def fit_lda_pls(training: TrainingSet, options: LdaPlsOptions) -> Fit:
    fit = fit_ex_lda_pls(training, BlendOptions(**dict(options), blend=1))
    return Fit(fit.model, fit.importance, {"latent_variables": fit.tuned["latent_variables"]})


EX_LDA_PLS = Method(
    key="ex-lda-pls",
    label="ex-LDA-PLS",
    summary="The best mix of the LDA direction and its PLS-smoothed form. Where the mix ends up "
    "near the PLS end, its results are close to those of PLS-DA.",
    citation=_CITATION,
    options=BlendOptions,
    fit=fit_ex_lda_pls,
    ranked_by=lambda _: "Absolute weight",
    ticked=True,
)
LDA_PLS = Method(
    key="lda-pls",
    label="LDA-PLS",
    summary="The LDA direction, smoothed by PLS. For two groups and the total scatter it is "
    "parallel to the PLS-DA direction, so the two give nearly the same results.",
    citation=_CITATION,
    options=LdaPlsOptions,
    fit=fit_lda_pls,
    ranked_by=lambda _: "Absolute weight",
)
