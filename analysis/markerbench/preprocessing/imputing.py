"""Filling of non-detects and gaps. No method knows the groups."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Matrix, Vector
from markerbench.preprocessing.choices import Preprocessing
from markerbench.preprocessing.columns import column_deviations, column_means, column_medians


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
        from sklearn.impute import KNNImputer

        gaps = np.isnan(values)
        if gaps.any():
            raw = options.table_kind == "intensities"
            standardised = ((np.log(values) if raw else values) - self.centres) / self.spreads
            imputer = KNNImputer(n_neighbors=options.neighbours).fit(self.donors)
            filled = imputer.transform(standardised) * self.spreads + self.centres
            values[gaps] = np.exp(filled[gaps]) if raw else filled[gaps]


def fit_neighbours(values: Matrix, options: Preprocessing) -> Neighbours:
    if options.table_kind == "intensities":
        values = np.log(values)
    centres, spreads = column_means(values), column_deviations(values)
    spreads = np.where(spreads > 1e-10 * np.abs(centres), spreads, 1.0)
    return Neighbours((values - centres) / spreads, centres, spreads)


def fit_imputer(values: Matrix, options: Preprocessing) -> Fills | Neighbours:
    """Every column must hold at least one value."""
    if options.imputation == "knn":
        return fit_neighbours(values, options)
    if options.imputation == "median":
        return Fills(column_medians(values))
    lowest = np.fmin.reduce(values, axis=0)
    if options.base is None:
        return Fills(lowest * options.minimum_fraction)
    return Fills(lowest + np.log(options.minimum_fraction) / np.log(options.base))
