"""Pictures of a whole table, bounded in size."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix, Vector

MOST_MAP_CELLS = 600  # along each side of the missing-value map
MOST_HEAT_MAP_SAMPLES = 300
MOST_HEAT_MAP_FEATURES = 100
MOST_NAMED_FEATURES = 20


@dataclass(frozen=True, eq=False)
class MissingMap:
    """Of `Quality.rows` and all features. In a large table, a cell covers several of each."""

    shares: Matrix  # of missing values in each cell
    row_edges: Indices  # cell i covers positions row_edges[i] to row_edges[i + 1]
    feature_edges: Indices
    by_sample: Vector
    by_feature: Vector


@dataclass(frozen=True, eq=False)
class HeatMap:
    values: Matrix  # z-scores of `rows` x `features`, both in the order of their trees
    rows: Indices  # in the data set
    features: Indices
    row_tree: Matrix  # links x 4 corners x (position, height); leaf i is at position i
    feature_tree: Matrix


def evenly_spread(count: int, most: int) -> Indices:
    """At most `most` of the positions below `count`, the first and last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def missing_map(missing: Mask) -> MissingMap:
    rows, features = (evenly_spread(size + 1, MOST_MAP_CELLS + 1) for size in missing.shape)
    strips = np.array([strip.sum(axis=0) for strip in np.split(missing, rows[1:-1])])
    counts = np.add.reduceat(strips, features[:-1], axis=1)
    shares = counts / np.outer(np.diff(rows), np.diff(features))
    return MissingMap(shares, rows, features, missing.mean(axis=1), missing.mean(axis=0))


def heat_map(
    values: Matrix, rows: Indices, features: Indices, most: int = MOST_HEAT_MAP_FEATURES
) -> HeatMap:
    """The most variable features of unscaled `values`, clustered by Ward's method."""
    spreads = values.std(axis=0, ddof=1)
    columns = np.sort(np.argsort(-spreads, kind="stable")[:most])
    scores = (values[:, columns] - values[:, columns].mean(axis=0)) / spreads[columns]
    shown = evenly_spread(len(rows), MOST_HEAT_MAP_SAMPLES)
    scores = scores[shown]
    (down, row_tree), (across, feature_tree) = _tree(scores), _tree(scores.T)
    return HeatMap(
        scores[np.ix_(down, across)],
        rows[shown][down],
        features[columns][across],
        row_tree,
        feature_tree,
    )


def _tree(points: Matrix) -> tuple[Indices, Matrix]:
    from scipy.cluster.hierarchy import dendrogram, ward
    from scipy.spatial.distance import pdist

    if len(points) < 2:
        return np.arange(len(points)), np.empty((0, 4, 2))
    drawn = dendrogram(ward(pdist(points)), no_plot=True)
    positions = (np.array(drawn["icoord"]) - 5) / 10  # scipy puts leaves at 5, 15, 25 ...
    return np.array(drawn["leaves"]), np.stack([positions, drawn["dcoord"]], axis=-1)
