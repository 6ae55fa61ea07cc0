"""LDA on PLS scores."""

import numpy as np

from markerbench.methods.base import Fit, Method
from markerbench.methods.latent import UNTUNED_COMPONENTS, LatentPaths
from markerbench.methods.linear import bayes_rule, linear_model
from markerbench.methods.pls import LatentOptions, label_paths
from markerbench.methods.training import TrainingSet


def fit_pls_lda(training: TrainingSet, options: LatentOptions) -> Fit:
    paths = label_paths(training, options.path_length)
    components = min(options.latent_variables or _most_accurate(training, paths), paths.rank(-1))
    model = linear_model(training, (paths.rotations[-1, :components] @ training.space.centred).T)
    return Fit(model, model.absolute_weights, {"latent_variables": components})


def _most_accurate(training: TrainingSet, paths: LatentPaths) -> int:
    if not training.can_tune:
        return UNTUNED_COMPONENTS
    weights = training.weights(training.labels)
    hits = np.zeros(paths.scores.shape[1])
    for scores, fitting in zip(paths.scores, training.fitting_rows[:-1], strict=False):
        for count in range(len(hits)):
            projected = scores[: count + 1].T
            rule = bayes_rule(projected[fitting], training.indicators[fitting], training.priors)
            right = rule(projected).argmax(axis=1) == training.labels
            hits[count] += weights[right & ~fitting].sum()
    return int(hits.round(6).argmax()) + 1


PLS_LDA = Method(
    key="pls-lda",
    label="PLS-LDA",
    summary="LDA on the scores of PLS, with their number tuned for accuracy. With as many latent "
    "variables it draws the same boundary as PLS-DA.",
    citation="Boulesteix AL (2004) PLS dimension reduction for classification with microarray "
    "data. Stat Appl Genet Mol Biol 3:33.",
    options=LatentOptions,
    fit=fit_pls_lda,
    ranked_by=lambda _: "Absolute back-projected weight",
)
