"""Telling a spectrum's axis from a list of peaks whose names happen to be numbers."""

import re
from collections.abc import Sequence

import numpy as np

from markerbench.arrays import Matrix, Vector

_FEWEST_POINTS = 10
_NUMBER = r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
# R puts an X before a heading that is a number; NMR bins are named after both their ends.
_POSITION = re.compile(rf"X?({_NUMBER})(?:\.\.\.({_NUMBER}))? ?(?:nm|ppm|cm-1|cm⁻¹|1/cm)?")


def position(name: str) -> float:
    """The wavenumber, wavelength or shift that a heading gives, or NaN."""
    match = _POSITION.fullmatch(name)
    return (float(match[1]) + float(match[2] or match[1])) / 2 if match else np.nan


def is_monotonic(positions: Vector) -> bool:
    steps = np.diff(positions)
    return len(positions) >= _FEWEST_POINTS and bool((steps > 0).all() or (steps < 0).all())


def spectral_axis(names: Sequence[str], values: Matrix) -> Vector | None:
    """The axis, if the names run one way in even steps, bar a few regions cut out."""
    positions = np.array([position(name) for name in names])
    if not np.isfinite(positions).all() or not is_monotonic(positions):
        return None
    steps = np.abs(np.diff(positions))
    # Loose enough for rounded headings and for NMR bins of adaptive width.
    if np.mean(np.abs(np.log(steps[1:] / steps[:-1])) < np.log(2.01)) < 0.9:
        return None
    if np.median(steps) == 1 and not _is_smooth(values):  # numbered features, or nominal masses
        return None
    return positions


def _is_smooth(values: Matrix) -> bool:
    """Whether neighbouring features are much more alike than features at large."""
    typical = np.nan_to_num(values[:50]).mean(axis=0)
    ranks = typical.argsort().argsort() if np.ptp(typical) else np.zeros(len(typical))
    return bool(np.mean(np.diff(ranks) ** 2) < 0.3 * ranks.var())
