"""Differences between groups, with errors that follow the design, for all features at once.

Replicates are averaged first. The averages then fall into independent strata, each with a
variance of its own: the groups (Welch), or the changes within subjects and the subjects'
means (paired). With one informative stratum, this is the textbook t-test, ANOVA or ANCOVA.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import fdtrc

from markerbench.arrays import Indices, Mask, Matrix, Vector
from markerbench.notices import InputError

# Only weighs paired against unpaired subjects. A wrong guess costs power, never validity.
_WORKING_CORRELATION = 0.5
FEWEST_DEGREES = 5  # a variance from fewer adds more doubt than its stratum adds information
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Observations:
    """One row for each subject in each group, in order of subject: the mean of its replicates."""

    values: Matrix
    labels: Indices
    subjects: Indices
    covariates: Matrix

    @classmethod
    def of(
        cls, values: Matrix, labels: Indices, subjects: Indices, covariates: Matrix | None = None
    ) -> Self:
        _, first, cells = np.unique(
            np.column_stack([subjects, labels]), axis=0, return_index=True, return_inverse=True
        )
        return cls(
            means_by(cells, values),
            labels[first],
            np.unique(subjects[first], return_inverse=True)[1],
            np.empty((len(first), 0)) if covariates is None else means_by(cells, covariates),
        )

    @property
    def n_groups(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def paired(self) -> bool:
        return len(self.subjects) > int(self.subjects.max()) + 1


@dataclass(frozen=True, eq=False)
class Stratum:
    weights: Matrix  # contrasts x rows: what each row adds to each difference
    residuals: Matrix  # rows x features
    degrees: float
    subjects: Indices


@dataclass(frozen=True, eq=False)
class Contrast:
    differences: Matrix  # (groups - 1) x features, each group less the first
    strata: tuple[Stratum, ...]  # those that bear on the differences
    varies: Mask  # per feature; nothing can be said of a constant one

    def p_values(self) -> Vector:
        """The F-test for one stratum. For more, Johansen's (1980), of which Welch's are cases."""
        count = len(self.differences)
        floor = np.where(self.varies, _NEGLIGIBLE**2 * (self.differences**2).sum(axis=0), 1.0)
        variances = np.array([(each.residuals**2).sum(0) / each.degrees for each in self.strata])
        variances += floor + 1e-200
        shapes = np.array([each.weights @ each.weights.T for each in self.strata])
        precision = np.linalg.inv(np.einsum("sf,sab->fab", variances, shapes))
        wald = np.einsum("af,fab,bf->f", self.differences, precision, self.differences)
        shares = precision @ shapes[:, None] * variances[:, :, None, None]
        traces = np.einsum("sfaa->sf", shares) ** 2 + np.einsum("sfab,sfba->sf", shares, shares)
        doubt = np.array([0.5 / each.degrees for each in self.strata]) @ traces
        scale, degrees = (
            count + 2 * doubt - 6 * doubt / (count + 2),
            count * (count + 2) / 3 / doubt,
        )
        if len(self.strata) == 1:
            scale, degrees = count, self.strata[0].degrees
        return np.where(self.varies, fdtrc(count, degrees, wald / scale), np.nan)


@dataclass(frozen=True, eq=False)
class _Block:
    """The rows of one stratum, scaled to an equal working variance."""

    design: Matrix
    values: Matrix
    rows: int  # independent ones
    subjects: Indices

    @property
    def degrees(self) -> int:
        return self.rows - int(np.linalg.matrix_rank(self.design, tol=_NEGLIGIBLE))


def means_by(keys: Indices, values: Matrix) -> Matrix:
    """The mean row for each key. Keys are numbered from 0, without gaps."""
    sums = np.zeros((int(keys.max()) + 1, values.shape[1]))
    for key, row in zip(keys, values, strict=True):
        sums[key] += row
    return sums / np.bincount(keys)[:, None]


def contrast_groups(observed: Observations, pooled: bool) -> Contrast:
    """`pooled` gives independent groups one variance, as Student does, and not one each."""
    count = observed.n_groups - 1
    indicators = observed.labels[:, None] == np.arange(1, count + 1)
    design = np.column_stack([indicators, np.ones(len(indicators)), observed.covariates])
    if observed.paired:  # a covariate's slope between subjects need not be its slope within them
        own_means = means_by(observed.subjects, observed.covariates)[observed.subjects]
        design = np.column_stack([design, own_means])
    blocks = _usable(_blocks(observed, design), count)
    weights = _inverse(np.vstack([block.design for block in blocks]))[:count]
    ends = np.cumsum([len(block.design) for block in blocks])
    differences = np.zeros((count, observed.values.shape[1]))
    strata = []
    for block, part in zip(blocks, np.split(weights, ends[:-1], axis=1), strict=True):
        if np.abs(part).max() > _NEGLIGIBLE:
            differences += part @ block.values
            residuals = block.values - block.design @ (_inverse(block.design) @ block.values)
            strata.append(Stratum(part, residuals, block.degrees, block.subjects))
    if not (pooled or observed.paired):
        strata = _by_group(strata[0], design, observed.labels)
    spread = sum((each.residuals**2).sum(axis=0) for each in strata) + (differences**2).sum(axis=0)
    varies = np.sqrt(spread) > 1e-12 * np.linalg.norm(observed.values, axis=0)
    return Contrast(differences, tuple(strata), varies)


def _by_group(whole: Stratum, design: Matrix, labels: Indices) -> list[Stratum]:
    """A group's degrees of freedom are its rows less their leverage: n - 1 without covariates."""
    spare = 1 - np.vecdot(design, _inverse(design).T)
    return [
        Stratum(
            whole.weights[:, at], whole.residuals[at], max(1, spare[at].sum()), whole.subjects[at]
        )
        for at in labels == np.unique(labels)[:, None]
    ]


def _inverse(design: Matrix) -> Matrix:
    return np.asarray(np.linalg.pinv(design, rtol=_NEGLIGIBLE), dtype=np.float64)


def _blocks(observed: Observations, design: Matrix) -> list[_Block]:
    values, subjects = observed.values, observed.subjects
    if not observed.paired:
        return [_Block(design, values, len(values), subjects)]
    sizes = np.bincount(subjects)
    mean_design, mean_values = means_by(subjects, design), means_by(subjects, values)
    blocks = []
    for size in np.unique(sizes):
        own = np.flatnonzero(sizes == size)
        scale = np.sqrt(size / (1 + (size - 1) * _WORKING_CORRELATION))
        blocks.append(_Block(scale * mean_design[own], scale * mean_values[own], len(own), own))
    repeated = sizes[subjects] > 1
    owners = subjects[repeated]
    scale = 1 / np.sqrt(1 - _WORKING_CORRELATION)
    within = _Block(
        scale * (design[repeated] - mean_design[owners]),
        scale * (values[repeated] - mean_values[owners]),
        len(subjects) - len(sizes),
        owners,
    )
    return [*blocks, within]


def _usable(blocks: list[_Block], count: int) -> list[_Block]:
    """Leave out the smallest strata, as long as the rest can still compare all groups."""
    for block in sorted(blocks, key=lambda each: each.degrees):
        others = [each for each in blocks if each is not block]
        if block.degrees < 1 or (block.degrees < FEWEST_DEGREES and _compares(others, count)):
            blocks = others
    if not _compares(blocks, count):
        raise InputError(
            "The groups cannot be tested: there are too few subjects, or the columns that are "
            "adjusted for say the same as the groups. Adjust for fewer columns, or compare "
            "fewer groups."
        )
    return blocks


def _compares(blocks: list[_Block], count: int) -> bool:
    if not blocks:
        return False
    design = np.vstack([block.design for block in blocks])
    return np.allclose(_inverse(design)[:count] @ design, np.eye(count, design.shape[1]), atol=1e-6)


def benjamini_hochberg(p_values: Vector) -> Vector:
    """The q-values of the features that were tested; NaN stays NaN."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    q_values = np.full(len(p_values), np.nan)
    q_values[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q_values
