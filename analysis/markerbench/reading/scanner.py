"""Compiled reading of plain decimal numbers, for large tables.

float() alone takes longer over 17-digit numbers than pandas takes over the whole file, and
pandas gives up on a column with one word in it. Whatever this cannot round exactly as float()
would, it leaves as NaN for the caller.
"""

import numpy as np
from numpy.typing import NDArray

from markerbench.arrays import Indices, Vector
from markerbench.kernels import kernel

_POWERS = np.array([float(10**power) for power in range(23)])  # all that a double holds exactly
_MOST_MANTISSA = 10**17
_SPACE, _PLUS, _MINUS, _ZERO, _NINE, _UPPER_E, _LOWER_E = b" +-09Ee"


@kernel
def scan(
    text: NDArray[np.uint8], separator: int, mark: int, numbers: Vector, ends: Indices
) -> None:
    """Fill in each cell's number and where it ends. Every cell is followed by a separator."""
    at = 0
    for cell in range(len(numbers)):
        while text[at] == _SPACE:
            at += 1
        sign = -1.0 if text[at] == _MINUS else 1.0
        at += text[at] == _MINUS
        mantissa = digits = exponent = 0
        past_mark = False
        while mantissa < _MOST_MANTISSA:
            if _ZERO <= text[at] <= _NINE:
                mantissa = 10 * mantissa + (int(text[at]) - _ZERO)
                digits += 1
                exponent -= past_mark
            elif text[at] == mark and not past_mark:
                past_mark = True
            else:
                break
            at += 1
        if text[at] == _UPPER_E or text[at] == _LOWER_E:
            at += 1
            direction = -1 if text[at] == _MINUS else 1
            at += text[at] == _MINUS or text[at] == _PLUS
            start, power = at, 0
            while _ZERO <= text[at] <= _NINE and power < 1000:
                power = 10 * power + (int(text[at]) - _ZERO)
                at += 1
            exponent += direction * power
            digits *= at > start
        is_plain = text[at] == separator and digits > 0 and abs(exponent) < len(_POWERS)
        numbers[cell] = sign * _scaled(mantissa, exponent) if is_plain else np.nan
        while text[at] != separator:
            at += 1
        ends[cell] = at
        at += 1


@kernel
def _scaled(mantissa: int, exponent: int) -> float:
    """mantissa × 10^exponent, correctly rounded, or NaN."""
    high, power = float(mantissa), float(_POWERS[abs(exponent)])
    if mantissa < 2**53:  # both are exact, so one operation rounds once
        return high * power if exponent >= 0 else high / power
    if exponent > 0:
        return np.nan
    quotient = high / power
    # The remainder of that division, by Dekker's exact product.
    q_high, p_high = _upper_half(quotient), _upper_half(power)
    q_low, p_low = quotient - q_high, power - p_high
    product = quotient * power
    lost = q_high * p_high - product + q_high * p_low + q_low * p_high + q_low * p_low
    correction = (high - product - lost + (mantissa - int(high))) / power
    rounded = quotient + correction * (1 + 1e-9)
    return rounded if rounded == quotient + correction * (1 - 1e-9) else np.nan


@kernel
def _upper_half(number: float) -> float:
    spread = number * (2.0**27 + 1)
    return spread - (spread - number)
