"""A grown forest, and the walks through it."""

from dataclasses import dataclass

import numpy as np
from numpy import uint64

from markerbench.arrays import Mask, Matrix, Vector
from markerbench.kernels import kernel
from markerbench.methods.growing import LEAF, Integers
from markerbench.methods.randomness import draw_below
from markerbench.notices import InputError


@dataclass(frozen=True, eq=False)
class ForestModel:
    n_features: int
    n_groups: int
    roots: Integers
    features: Integers  # for each node; LEAF in a leaf
    thresholds: Vector  # values above it go to the second child
    children: Integers  # the first of the two; in a leaf, the group that it votes for
    vote_weights: Vector  # what a vote for each group counts

    def __post_init__(self) -> None:
        # The kernels check no bounds, and a forest may come from a file.
        nodes, leaf = len(self.features), self.features == LEAF
        sound = (
            self.features.shape == self.thresholds.shape == self.children.shape == (nodes,)
            and self.roots.ndim == 1
            and self.roots.size > 0
            and self.roots.dtype == self.features.dtype == self.children.dtype == np.int32
            and ((self.roots >= 0) & (self.roots < nodes)).all()
            and ((self.features >= LEAF) & (self.features < self.n_features)).all()
            and (self.children > np.where(leaf, -1, np.arange(nodes))).all()
            and (self.children < np.where(leaf, self.n_groups, nodes - 1)).all()
            and self.vote_weights.shape == (self.n_groups,)
            and (np.isfinite(self.vote_weights) & (self.vote_weights > 0)).all()
        )
        if not sound:
            raise InputError("The trees of this forest are damaged.")

    def votes(self, values: Matrix) -> Integers:
        """Trees x samples: the group that each tree names."""
        votes = np.empty((len(self.roots), len(values)), dtype=np.int32)
        _vote(self.roots, self.features, self.thresholds, self.children, self._fit(values), votes)
        return votes

    def scores(self, values: Matrix) -> Matrix:
        """Samples x groups: the share of the weighted votes."""
        return vote_shares(count_votes(self.votes(values), self.n_groups) * self.vote_weights)

    def label_estimates(self, values: Matrix) -> Matrix:
        return vote_shares(count_votes(self.votes(values), self.n_groups))

    def shuffling_losses(
        self, values: Matrix, labels: Integers, weights: Vector, out_of_bag: Mask, seeds: Integers
    ) -> tuple[Vector, Vector]:
        """The mean and SD, over trees, of the out-of-bag error added by shuffling each feature."""
        sums, squares = np.zeros((2, self.n_features))
        trees = self.roots, self.features, self.thresholds, self.children
        _add_losses(*trees, self._fit(values), labels, weights, out_of_bag, seeds, sums, squares)
        mean = sums / len(self.roots)
        return mean, np.sqrt(np.maximum(squares / len(self.roots) - mean**2, 0))

    def _fit(self, values: Matrix) -> Matrix:
        if values.shape[1:] != (self.n_features,):
            raise InputError(f"This forest takes {self.n_features} features.")
        return np.require(values, np.float64, ["C", "W"])


def count_votes(votes: Integers, n_groups: int) -> Matrix:
    """Samples x groups, from trees x samples."""
    return np.column_stack([(votes == group).sum(axis=0) for group in range(n_groups)])


def vote_shares(counts: Matrix) -> Matrix:
    """NaN for a sample without votes."""
    totals = counts.sum(axis=1, keepdims=True)
    shares: Matrix = counts / np.where(totals > 0, totals, np.nan)
    return shares


@kernel
def _vote(
    roots: Integers,
    features: Integers,
    thresholds: Vector,
    children: Integers,
    values: Matrix,
    votes: Integers,
) -> None:
    for sample in range(len(values)):
        for tree in range(len(roots)):
            node = uint64(roots[tree])
            while features[node] != LEAF:
                above = values[sample, uint64(features[node])] > thresholds[node]
                node = uint64(children[node] + above)
            votes[tree, sample] = children[node]


@kernel
def _add_losses(
    roots: Integers,
    features: Integers,
    thresholds: Vector,
    children: Integers,
    values: Matrix,
    labels: Integers,
    weights: Vector,
    out_of_bag: Mask,
    seeds: Integers,
    sums: Vector,
    squares: Vector,
) -> None:
    """Only the features on a sample's own path can change its vote, so only those are tried."""
    n_samples, n_features = values.shape
    samples, donors = np.empty(n_samples, np.int64), np.empty(n_samples, np.int64)
    losses, last_tried = np.zeros(n_features), np.full(n_features, -1)
    path, walk = np.empty(len(features), np.int64), 0
    for tree in range(len(roots)):
        state, count, total = seeds[tree], 0, 0.0
        for sample in range(n_samples):
            if out_of_bag[tree, sample]:
                state, pick = draw_below(state, count + 1)
                samples[count], donors[count] = sample, donors[pick]
                donors[pick] = sample
                count, total = count + 1, total + weights[sample]
        for position in range(count):
            sample, node, depth, walk = samples[position], roots[tree], 0, walk + 1
            while features[node] != LEAF:
                path[depth], depth = node, depth + 1
                node = children[node] + (values[sample, features[node]] > thresholds[node])
            right = children[node] == labels[sample]
            for node in path[:depth]:
                feature = features[node]
                if last_tried[feature] != walk:
                    last_tried[feature] = walk
                    while features[node] != LEAF:
                        source = donors[position] if features[node] == feature else sample
                        node = children[node] + (values[source, features[node]] > thresholds[node])
                    change = int(right) - int(children[node] == labels[sample])
                    losses[feature] += change * weights[sample] / total
        for feature in range(n_features):
            sums[feature] += losses[feature]
            squares[feature] += losses[feature] ** 2
            losses[feature] = 0
