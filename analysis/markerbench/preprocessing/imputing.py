"""Filling of non-detects and gaps. No method knows the groups."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Mask, Matrix, Vector
from markerbench.kernels import kernel
from markerbench.preprocessing.choices import Preprocessing
from markerbench.preprocessing.columns import column_deviations, column_means, column_medians

_BLOCK = 256  # rows compared with the donors at a time


@dataclass(frozen=True, eq=False)
class Fills:
    """One value for each feature."""

    values: Vector

    def apply(self, values: Matrix, options: Preprocessing) -> None:
        np.copyto(values, self.values, where=np.isnan(values))


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The training rows, standardised so that every feature counts alike in a distance."""

    donors: Matrix
    centres: Vector
    spreads: Vector

    def apply(self, values: Matrix, options: Preprocessing) -> None:
        raw = options.table_kind == "intensities"
        held = (~np.isnan(self.donors)).astype(np.float64)
        donors = np.nan_to_num(self.donors)
        squares = np.square(donors)
        incomplete = np.flatnonzero(np.isnan(values).any(axis=1))
        for rows in np.array_split(incomplete, 1 + len(incomplete) // _BLOCK):
            block = values[rows]
            gaps = np.isnan(block)
            scores = np.nan_to_num(
                ((np.log(block) if raw else block) - self.centres) / self.spreads
            )
            # The mean squared difference, over the features that both rows hold.
            sums = np.square(scores) @ held.T - 2 * scores @ donors.T + ~gaps @ squares.T
            shared = ~gaps @ held.T
            distances = np.divide(sums, shared, out=np.full(sums.shape, np.inf), where=shared > 0)
            _average_nearest(scores, gaps, self.donors, distances, options.neighbours)
            filled = (scores * self.spreads + self.centres)[gaps]
            block[gaps] = np.exp(filled) if raw else filled
            values[rows] = block


@kernel
def _average_nearest(
    scores: Matrix, gaps: Mask, donors: Matrix, distances: Matrix, neighbours: int
) -> None:
    """Gaps start at zero, the training mean, and keep it if no donor can be compared.

    scikit-learn's KNNImputer gives the same values, several times slower and with more memory.
    """
    for row in range(len(scores)):
        columns = np.flatnonzero(gaps[row])
        counts = np.zeros(len(columns))
        while counts.min() < neighbours:
            donor = distances[row].argmin()
            if distances[row, donor] == np.inf:
                break
            distances[row, donor] = np.inf
            for at, column in enumerate(columns):
                if counts[at] < neighbours and not np.isnan(donors[donor, column]):
                    counts[at] += 1
                    shift = donors[donor, column] - scores[row, column]
                    scores[row, column] += shift / counts[at]


def _fit_neighbours(values: Matrix, options: Preprocessing) -> Neighbours:
    if options.table_kind == "intensities":
        values = np.log(values)
    centres, spreads = column_means(values), column_deviations(values)
    spreads = np.where(spreads > 1e-10 * np.abs(centres), spreads, 1.0)
    return Neighbours((values - centres) / spreads, centres, spreads)


def fit_imputer(values: Matrix, options: Preprocessing) -> Fills | Neighbours:
    """Every column must hold at least one value."""
    if options.imputation == "knn":
        return _fit_neighbours(values, options)
    if options.imputation == "median":
        return Fills(column_medians(values))
    lowest = np.fmin.reduce(values, axis=0)
    if options.base is None:
        return Fills(lowest * options.minimum_fraction)
    return Fills(lowest + np.log(options.minimum_fraction) / np.log(options.base))
