"""Steps that treat each spectrum on its own. chemotools is slow to import, so it waits."""

import threading
from functools import lru_cache

import numpy as np

from markerbench.arrays import Indices, Matrix
from markerbench.dataset import Dataset
from markerbench.notices import InputError
from markerbench.preprocessing.choices import Preprocessing

_BASELINE_ITERATIONS = 50
_FITTING_BASELINES = threading.Lock()  # a second thread waits, then finds the answer ready
_FLAT = 1e-9  # of a spectrum's largest value: any spread below this is rounding error


def cropped_columns(dataset: Dataset, options: Preprocessing) -> Indices:
    if dataset.axis is None:
        return np.arange(dataset.n_features)
    low, high = sorted(
        (
            -np.inf if options.crop_from is None else options.crop_from,
            np.inf if options.crop_to is None else options.crop_to,
        )
    )
    columns = np.flatnonzero((dataset.axis >= low) & (dataset.axis <= high))
    if len(columns) == 0:
        raise InputError(
            f"Cropping leaves nothing. The spectra run from {dataset.axis.min():g} "
            f"to {dataset.axis.max():g}."
        )
    return columns


def reshape_spectra(spectra: Matrix, options: Preprocessing) -> Matrix:
    """Baseline, smoothing and SNV. Gaps are bridged first; an empty spectrum stays empty."""
    points = spectra.shape[1]
    fewest = options.smoothing_window if options.smoothing else 3
    if points < fewest:
        raise InputError(
            f"These steps need spectra of at least {fewest} points, and there are {points}. "
            "Crop less, or choose a narrower smoothing window."
        )
    result = np.full(spectra.shape, np.nan)
    measured = ~np.isnan(spectra).all(axis=1)
    if not measured.any():
        return result
    values = _bridged(spectra[measured])
    magnitudes = np.abs(values).max(axis=1)
    if options.baseline:
        with _FITTING_BASELINES:
            values = _without_baseline(values.tobytes(), points, options.baseline_stiffness).copy()
    if options.smoothing:
        from chemotools.derivative import SavitzkyGolay

        smoother = SavitzkyGolay(
            options.smoothing_window, options.smoothing_degree, options.derivative, mode="interp"
        )
        values = smoother.fit_transform(values)
    if options.scatter == "snv":
        from chemotools.scatter import StandardNormalVariate

        varies = values.std(axis=1) > _FLAT * magnitudes
        values[~varies] = 0
        if varies.any():
            values[varies] = StandardNormalVariate().fit_transform(values[varies])
    result[measured] = values
    return result


def _bridged(spectra: Matrix) -> Matrix:
    gaps = np.isnan(spectra)
    for row in np.flatnonzero(gaps.any(axis=1)):
        known = np.flatnonzero(~gaps[row])
        spectra[row] = np.interp(np.arange(spectra.shape[1]), known, spectra[row, known])
    return spectra


@lru_cache(maxsize=2)
def _without_baseline(content: bytes, points: int, stiffness: float) -> Matrix:
    """Remembered, because it takes seconds and a change to any later step asks for it again."""
    from chemotools.baseline import ArPls

    spectra = np.frombuffer(content).reshape(-1, points)
    remover = ArPls(
        lam=10**stiffness,
        nr_iterations=_BASELINE_ITERATIONS,
        max_iter_after_warmstart=_BASELINE_ITERATIONS,
    )
    # ArPls starts every spectrum from the weights of the first one that it was fitted on. Zeros
    # leave those weights at one, so that no spectrum depends on another.
    remover.fit(np.zeros((1, points)))
    result = np.zeros_like(spectra)
    varies = np.ptp(spectra, axis=1) > 0
    if varies.any():
        result[varies] = remover.transform(spectra[varies])
    return result
