"""An axis: its range, its ticks and their labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from markerbench.arrays import Vector


@dataclass
class Axis:
    label: str = ""
    categories: Sequence[str] = ()  # at 0, 1, 2 and so on; from the top down on a y axis
    limits: tuple[float, float] | None = None  # left out, the data decide
    log: bool = False
    percent: bool = False  # show 0.25 as 25%
    whole: bool = False  # ticks at whole numbers only
    reverse: bool = False
    ticks: bool = True
    references: list[float] = field(default_factory=list, init=False)  # places of dashed lines
    _seen: list[float] = field(default_factory=list, init=False)

    def place(self, values: ArrayLike) -> Vector:
        """Where values lie along the axis, which grows to hold them. NaN where they cannot."""
        places = self._scaled(values)
        finite = places[np.isfinite(places)]
        if finite.size:
            self._seen += [finite.min(), finite.max()]
        return places

    def span(self) -> tuple[float, float]:
        if self.categories:
            return self.limits or (-0.5, len(self.categories) - 0.5)
        ends = list(self._scaled(self.limits)) if self.limits else self._seen or [0.0, 1.0]
        low, high = min(ends), max(ends)
        margin = (high - low) * (0.015 if self.limits else 0.05)
        if math.isclose(low, high, rel_tol=1e-6):  # one value, give or take rounding
            margin = abs(low) * 0.1 or 0.5
        return low - margin, high + margin

    def marks(self, low: float, high: float, most: float) -> list[tuple[float, str]]:
        """The places and labels of about `most` ticks, at most, between two places."""
        if not self.ticks:
            return []
        if self.categories:
            return [(float(at), name) for at, name in enumerate(self.categories)]
        most = max(most, 2.5)
        if not self.log:
            values = _round_numbers(low, high, most, 1 if self.whole else 0)
            return list(zip(values, self._labels(values), strict=True))
        values = _round_powers(low, high, most) or _round_numbers(10**low, 10**high, most, 0)
        return list(zip(map(math.log10, values), self._labels(values), strict=True))

    def _scaled(self, values: ArrayLike) -> Vector:
        numbers = np.asarray(values, dtype=float)
        return np.log10(np.where(numbers > 0, numbers, np.nan)) if self.log else numbers

    def _labels(self, values: list[float]) -> list[str]:
        if self.percent:
            texts = [f"{100 * value:.6g}%" for value in values]
        elif any(value and not 1e-4 <= abs(value) < 1e6 for value in values):
            texts = list(map(scientific, values))
        else:
            texts = [f"{value:,.10g}" for value in values]
            if not self.log:
                decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
                texts = [f"{value:,.{decimals}f}" for value in values]
        return [text.replace("-", "−") for text in texts]


def _round_numbers(low: float, high: float, most: float, least_step: float) -> list[float]:
    rough = max((high - low) / most, least_step)
    unit = 10.0 ** math.floor(math.log10(rough))
    steps = [unit * factor for factor in (0.5, 1, 2, 5, 10) if unit * factor >= least_step]
    options = [
        [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
        for step in steps
    ]
    readable = [values for values in options if len(values) >= 2] or options
    return next((values for values in readable if len(values) <= most + 1), readable[-1])


def _round_powers(low: float, high: float, most: float) -> list[float]:
    """Empty where the range is too narrow for them."""
    decades = range(math.floor(low), math.ceil(high) + 1)
    for factors in ((1, 2, 5), (1, 3), (1,)):
        values = [factor * 10.0**decade for decade in decades for factor in factors]
        values = [value for value in values if low <= math.log10(value) <= high]
        if len(values) <= most + 1:
            return values if len(values) >= 2 else []
    return values[:: math.ceil(len(values) / (most + 1))]


def scientific(value: float) -> str:
    if value == 0:
        return "0"
    digits, exponent = f"{value:.6e}".split("e")
    power = "10" + str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return power if float(digits) == 1 else f"{float(digits):g}×{power}"
