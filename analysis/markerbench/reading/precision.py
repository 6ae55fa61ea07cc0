"""Software writes all its measurements alike. A column that was typed in stands out from them."""

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix

_FEWEST_ROWS = 10
_ROWS_LOOKED_AT = 20
_FEWEST_VALUES = 5  # distinct ones, without which a column may be short by chance
_MOST_ODD = 10
_AGREEING = 0.75  # the share of the columns that it takes to make a rule
_MOST_DECIMALS = 6  # any more count as this many


def written_otherwise(values: Matrix) -> Mask:
    """The few columns that lack the fixed decimals, or the fixed digits, of all the rest."""
    values = np.abs(values[:: max(len(values) // _ROWS_LOOKED_AT, 1)])
    values = np.where(values > 1e-300, values, np.nan)
    judged = 1 + (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0) >= _FEWEST_VALUES
    odd = np.zeros(values.shape[1], dtype=bool)
    if len(values) < _FEWEST_ROWS or not judged.any():
        return odd
    values = values[:, judged]
    decimals = _decimals(values)
    digits = 1 + _decimals(values / 10 ** np.floor(np.log10(values)))
    usual_decimals, usual_digits = np.median(decimals), np.median(digits)
    is_short = digits < usual_digits - 1
    misfits = []
    if (decimals == usual_decimals).mean() >= _AGREEING:
        misfits.append(decimals < usual_decimals if usual_decimals else (decimals > 0) & is_short)
    if (digits == usual_digits).mean() >= _AGREEING:
        misfits.append(is_short)
    if misfits:
        could_be_typed = (digits <= 4) & (np.nanmax(values, axis=0) < 1000)  # as an age or a pH is
        odd[judged] = np.logical_and.reduce([could_be_typed, *misfits])
    return odd if odd.sum() <= min(_MOST_ODD, judged.sum() / 4) else np.zeros_like(odd)


def _decimals(values: Matrix) -> Indices:
    """How many it takes to write each column."""
    values = np.minimum(values, 1e15)  # whole from there on
    too_few = [
        (np.abs(values.round(places) - values) > 1e-14 * values).any(axis=0)
        for places in range(_MOST_DECIMALS)
    ]
    return np.asarray(np.sum(too_few, axis=0))
