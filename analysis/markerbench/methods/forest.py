"""Breiman's random forest."""

from dataclasses import dataclass, replace
from math import isqrt
from typing import Literal

import numpy as np

from markerbench.arrays import Matrix, Vector
from markerbench.methods.base import Fit, Method
from markerbench.methods.details import ForestDetails
from markerbench.methods.growing import Integers, grow_trees, sort_features
from markerbench.methods.training import TrainingSet, uneven
from markerbench.methods.trees import ForestModel, count_votes, vote_shares
from markerbench.options import Options, option

_IMPORTANCE_NAMES = {"gini": "Gini importance", "permutation": "Permutation importance"}


class ForestOptions(Options):
    trees: int = option(
        200, "Trees", "More trees give steadier scores and rankings.", minimum=1, maximum=5000
    )
    candidates: int | None = option(
        None,
        "Features per node",
        "How many features, drawn at random, each node may split on (mtry).",
        minimum=1,
        maximum=100_000,
        unset="Square root",
    )
    node_size: int = option(
        1, "Node size", "The fewest different samples in a leaf.", minimum=1, maximum=1000
    )
    importance: Literal["gini", "permutation"] = option(
        "gini",
        "Rank by",
        "Gini: the fall in impurity, with the best feature at 100. Permutation: the out-of-bag "
        "error added by shuffling a feature, over its SD, scaled from 1 to 100.",
        choices=_IMPORTANCE_NAMES,
    )


def fit_forest(training: TrainingSet, options: ForestOptions) -> Fit:
    draws = bootstrap(training, options.trees)
    model, gini = grow_forest(training, draws, options)
    if training.priors == "equal" and uneven(training.membership.sum(axis=0)):
        model = replace(model, vote_weights=_OutOfBag(training, model, draws).fair_weights())
    bag = _OutOfBag(training, model, draws)
    scaled_gini = 100 * gini / (gini.max() or 1)

    def details() -> ForestDetails:
        return ForestDetails(bag.error_by_trees(), bag.scores(), scaled_gini, bag.importance())

    def training_estimates() -> Matrix:
        shares = vote_shares(bag.counts())
        return np.where(np.isnan(shares), training.indicators.mean(axis=0), shares)

    return Fit(
        model,
        importance=bag.importance if options.importance == "permutation" else lambda: scaled_gini,
        details=details,
        training_estimates=training_estimates,
    )


def bootstrap(training: TrainingSet, trees: int) -> Integers:
    """Trees x samples: how often each is drawn. A subject's samples are drawn together.

    Under equal priors every group gets as many draws as the smallest has subjects. Drawing more
    would repeat the same few samples, and the unpruned trees would still favour the large group.
    """
    membership, rng = training.membership, training.rng("bootstrap")
    count, sizes, groups_each = len(membership), membership.sum(axis=0), membership.sum(axis=1)
    if training.priors == "observed":
        picks = rng.integers(count, size=(trees, count))
    elif groups_each.max() == 1:
        members = map(np.flatnonzero, membership.T)
        picks = np.hstack([rng.choice(each, (trees, sizes.min())) for each in members])
    else:  # subjects span groups, which can then be equal only on average
        expected = membership @ (sizes.min() / sizes) / groups_each
        picks = rng.choice(count, (trees, round(expected.sum())), p=expected / expected.sum())
    picks += count * np.arange(trees)[:, None]
    counts = np.bincount(picks.ravel(), minlength=trees * count).astype(np.int32)
    return counts.reshape(trees, count).take(training.subjects, axis=1)


def grow_forest(
    training: TrainingSet, draws: Integers, options: ForestOptions
) -> tuple[ForestModel, Vector]:
    """The forest, and the fall in weighted Gini impurity that each feature brought."""
    space = training.space
    ranks, ordered = space.shared("sorted features", lambda: sort_features(space.values))
    most_nodes = 2 * np.count_nonzero(draws)
    roots = np.empty(len(draws), dtype=np.int32)
    features, children = np.empty((2, most_nodes), dtype=np.int32)
    thresholds, gini = np.empty(most_nodes), np.zeros(space.n_features)
    nodes = grow_trees(
        ranks,
        ordered,
        training.labels,
        training.n_groups,
        draws,
        options.candidates or isqrt(space.n_features),
        options.node_size,
        training.rng("splits").integers(2**64, size=len(draws), dtype=np.uint64),
        training.stop,
        roots,
        features,
        thresholds,
        children,
        gini,
    )
    training.check_stop()
    used = features[:nodes].copy(), thresholds[:nodes].copy(), children[:nodes].copy()
    weights = np.ones(training.n_groups)
    return ForestModel(space.n_features, training.n_groups, roots, *used, weights), gini


@dataclass(frozen=True)
class _OutOfBag:
    """Each tree, judged on the subjects that it never saw."""

    training: TrainingSet
    model: ForestModel
    draws: Integers

    def votes(self) -> Integers:
        """Trees x samples; -1 where the tree saw the sample."""
        return np.where(self.draws == 0, self.model.votes(self.training.space.values), -1)

    def counts(self) -> Matrix:
        return count_votes(self.votes(), self.training.n_groups)

    def scores(self) -> Matrix:
        return vote_shares(self.counts() * self.model.vote_weights)

    def fair_weights(self) -> Vector:
        """The inverse of the share of votes that each group would get if all were equally large.

        Even with equal draws, trees learn a small group's few samples by heart, and vote for the
        large one when they meet a new sample. Of two groups, these weights move the boundary to
        halfway between their mean scores.
        """
        by_group = self.training.indicators.T @ self.counts()
        if not (by_group.any(axis=0) & by_group.any(axis=1)).all():
            return np.ones(len(by_group))  # some group was never left out, or never voted for
        weights: Vector = 1 / vote_shares(by_group).sum(axis=0)
        return weights

    def error_by_trees(self) -> Vector:
        ballots = self.votes()[..., None] == np.arange(self.training.n_groups)
        counts = ballots.cumsum(axis=0, dtype=np.int16)
        judged = counts.sum(axis=2) > 0
        called = np.array([(each * self.model.vote_weights).argmax(axis=1) for each in counts])
        wrong = judged & (called != self.training.labels)
        error: Vector = wrong.sum(axis=1) / np.where(judged.any(axis=1), judged.sum(axis=1), np.nan)
        return error

    def importance(self) -> Vector:
        training = self.training
        mean, spread = self.model.shuffling_losses(
            training.space.values,
            training.labels,
            training.weights(training.labels),
            self.draws == 0,
            training.rng("shuffles").integers(2**64, size=len(self.draws), dtype=np.uint64),
        )
        # A feature that costs every tree exactly the same has no spread, and must not rank last.
        standardised = mean / np.maximum(spread, 1e-9)
        scaled: Vector = 1 + 99 * (standardised - standardised.min()) / (np.ptp(standardised) or 1)
        return scaled


FOREST = Method(
    key="rf",
    label="Random forest",
    summary="Many decision trees vote. It can find thresholds and interactions that the linear "
    "methods miss.",
    citation="Breiman L (2001) Random forests. Mach Learn 45:5-32.",
    options=ForestOptions,
    fit=fit_forest,
    ranked_by=lambda options: _IMPORTANCE_NAMES[options.importance],
    ticked=True,
)
