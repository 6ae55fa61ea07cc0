"""Sample normalisation and multiplicative scatter correction."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Matrix, Vector
from markerbench.preprocessing.choices import Preprocessing
from markerbench.preprocessing.columns import column_means, column_medians
from markerbench.preprocessing.prepared import unlogged


@dataclass(frozen=True, eq=False)
class Normaliser:
    reference: Vector | None  # the training rows' median profile (PQN) or mean spectrum (MSC)
    typical: float = 1.0  # their median size: dividing by size over this keeps the file's units

    def apply(self, values: Matrix, divisors: Vector | None, options: Preprocessing) -> None:
        """In place. A row whose size cannot be measured stays as it is."""
        if options.scatter == "msc" and self.reference is not None:
            _correct_scatter(values, self.reference)
            return
        sizes = _sizes(values, divisors, self.reference, options)
        factors = np.where(sizes > 0, sizes / self.typical, 1.0)[:, None]
        if options.base is None:
            values /= factors
        else:
            values -= np.log(factors) / np.log(options.base)


def fit_normaliser(
    values: Matrix, divisors: Vector | None, options: Preprocessing
) -> Normaliser | None:
    if options.scatter == "msc":
        return Normaliser(column_means(values))
    if options.normalisation == "none":
        return None
    reference = None
    if options.normalisation == "pqn":
        intensities = unlogged(values, options)
        totals = total_intensities(intensities)
        reference = column_medians(intensities / np.where(totals > 0, totals, np.nan)[:, None])
        reference[reference <= 0] = np.nan
    sizes = _sizes(values, divisors, reference, options)
    measured = sizes[sizes > 0]
    return Normaliser(reference, float(np.median(measured)) if len(measured) else 1.0)


def total_intensities(intensities: Matrix) -> Vector:
    return np.asarray(np.fmax(np.abs(intensities), 0).sum(axis=1))


def _sizes(
    values: Matrix, divisors: Vector | None, reference: Vector | None, options: Preprocessing
) -> Vector:
    if divisors is not None:
        return divisors
    intensities = unlogged(values, options)
    if options.normalisation == "total":
        return total_intensities(intensities)
    return column_medians((intensities if reference is None else intensities / reference).T)


def _correct_scatter(spectra: Matrix, reference: Vector) -> None:
    """chemotools' MSC allows no gaps and builds a points x points matrix, so this is by hand."""
    present = ~np.isnan(spectra)
    counts = np.maximum(present.sum(axis=1, keepdims=True), 1)
    guide = present * reference
    guide_means = guide.sum(axis=1, keepdims=True) / counts
    guide = (guide - guide_means) * present
    means = np.nansum(spectra, axis=1, keepdims=True) / counts
    spectra -= means
    products = np.nansum(spectra * guide, axis=1, keepdims=True)
    usable = products > 1e-12 * np.nansum(np.abs(means * guide), axis=1, keepdims=True)
    squares = np.square(guide).sum(axis=1, keepdims=True)
    spectra *= np.divide(squares, products, out=np.ones_like(products), where=usable)
    spectra += guide_means
