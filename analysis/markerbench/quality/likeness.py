"""How alike the rows of a table are. Profiles have unit length, so products are correlations."""

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix

LEAST_Z = 3.7
MOST_NEARER_STRANGERS = 0.3  # half of all strangers are nearer than a row picked at random
GAP = 0.7  # a cluster's width over the distance to the next row
FEWEST_FEATURES = 8  # with fewer, rows coincide by chance
_MATE_SHAPE = 0.4  # of a beta distribution with mean 0.29
_MOST_FEATURES = 2000
_MOST_PROBES = 400
_LARGEST_CLUSTER = 6
_BLOCK = 500


def unit_profiles(values: Matrix) -> Matrix:
    """From autoscaled values. Centring each row keeps dilution from passing for likeness."""
    values = values[:, :: 1 + (values.shape[1] - 1) // _MOST_FEATURES]
    values = values - values.mean(axis=1, keepdims=True)
    return np.asarray(values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-12))


class Likeness:
    """Judges guesses at which rows share a subject."""

    def __init__(self, profiles: Matrix, strata: Indices) -> None:
        self._strata = strata
        count = len(profiles)
        self._probes = np.sort(np.random.default_rng(0).permutation(count)[:_MOST_PROBES])
        self._correlations = profiles[self._probes] @ profiles.T

    def support(self, subjects: Indices) -> float:
        """The log likelihood ratio for a subject's rows being alike; 0 if unconvincing.

        A row's mate is ranked among the strangers of the mate's own group and batch, so that
        neither can pass for a subject.
        """
        order = np.argsort(subjects, kind="stable")
        chained = np.diff(subjects[order]) == 0
        mate_of = np.full(len(subjects), -1)
        mate_of[order[1:][chained]] = order[:-1][chained]
        has_mate = mate_of[self._probes] >= 0
        mates, correlations = mate_of[self._probes][has_mate], self._correlations[has_mate]
        strangers = (self._strata == self._strata[mates, None]) & (
            subjects != subjects[mates, None]
        )
        margins = correlations - correlations[np.arange(len(mates)), mates, None]
        counts = strangers.sum(axis=1)
        nearer = (1 + np.sign(margins)).sum(axis=1, where=strangers)[counts > 0] / 2
        counts = counts[counts > 0]
        if len(counts) == 0:
            return 0.0
        shares = nearer / counts
        # Among strangers, a mate's rank is uniform on 0 ... count.
        z = (0.5 - shares).sum() / np.sqrt(((counts + 2) / (12 * counts)).sum())
        if z < LEAST_Z or shares.mean() > MOST_NEARER_STRANGERS:
            return 0.0
        # Against a density that favours the nearest: true mates add to it, and strangers take away.
        places = (nearer + 0.5) / (counts + 1)
        return float(np.log(_MATE_SHAPE * places ** (_MATE_SHAPE - 1)).sum())


def near_identical(profiles: Matrix, strata: Indices) -> Indices:
    """For each row, the first row of its tight cluster: itself if it is in none.

    Clusters count if they hold half of all rows. Short of that, only virtual copies do.
    """
    count = len(profiles)
    alone = np.arange(count)
    if count < 6 or profiles.shape[1] < FEWEST_FEATURES:
        return alone
    neighbours, distances = _nearest(profiles, min(_LARGEST_CLUSTER, count // 2))
    ratios = distances[:, :-1] / distances[:, 1:]
    sizes = ratios.argmin(axis=1) + 1
    gaps = ratios.min(axis=1)
    members_of = np.bincount(strata)

    def clusters(tight: Mask) -> Indices:
        members = {row: {row, *neighbours[row, : sizes[row]]} for row in np.flatnonzero(tight)}
        firsts = alone.copy()
        for row, cluster in members.items():
            mutual = all(members.get(other) == cluster for other in cluster)
            stratum = strata[row]
            whole = len(cluster) == members_of[stratum] and (strata[list(cluster)] == stratum).all()
            if mutual and not whole:  # a small group or batch may be tight too
                firsts[row] = min(cluster)
        return firsts

    firsts = clusters(gaps < GAP)
    repeated = np.bincount(firsts)[np.bincount(firsts) > 1]
    if len(repeated) >= 4 and repeated.sum() >= count / 2:
        return firsts
    # In d dimensions, a ratio below r has the chance r^d, so the median ratio gives d.
    chances = 0.5 ** (np.log(gaps) / min(np.log(np.median(ratios[:, 0])), -1e-3))
    close = distances[:, 0] < 0.25 * np.median(distances[:, -1])
    return clusters(close & (gaps < 0.25) & (chances * count < 1e-3))


def _nearest(profiles: Matrix, count: int) -> tuple[Indices, Matrix]:
    """Each row's nearest other rows, nearest first, and how far they are."""
    compact = profiles.astype(np.float32)
    neighbours = np.empty((len(profiles), count), dtype=np.int64)
    correlations = np.empty(neighbours.shape)
    for start in range(0, len(profiles), _BLOCK):
        block = compact[start : start + _BLOCK] @ compact.T
        rows = np.arange(len(block))
        block[rows, start + rows] = -np.inf
        for place in range(count):
            best = neighbours[start + rows, place] = block.argmax(axis=1)
            correlations[start + rows, place] = block[rows, best]
            block[rows, best] = -np.inf
    return neighbours, np.sqrt(np.maximum(2 - 2 * correlations, 1e-5))  # single precision's limit
