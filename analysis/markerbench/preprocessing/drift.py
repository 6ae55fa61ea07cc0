"""Correction of drift and batch steps from the pooled QCs alone."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix, Vector
from markerbench.dataset import Dataset
from markerbench.design import Design, numbered
from markerbench.notices import InputError, listed
from markerbench.preprocessing.choices import Preprocessing
from markerbench.preprocessing.columns import column_means, column_medians, run_positions
from markerbench.preprocessing.resolving import included_rows

SPANS = (np.inf, 1.0, 0.5, 0.25)  # shares of a batch's run; the first is a straight line
FEWEST_FOR_A_CURVE = 5  # QCs of a batch that hold the feature
_QC_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Run:
    """When each row of a table was measured."""

    batches: Indices
    order: Vector  # all zero if only the steps between batches are corrected
    qcs: Mask


def run_of(dataset: Dataset, design: Design, options: Preprocessing) -> Run:
    """Refuses a run in which some study sample could not be corrected."""
    study, qcs = included_rows(dataset, design, "study"), included_rows(dataset, design, "qc")
    names = dataset.annotation(design.batch) if design.batch else ("",) * dataset.n_samples
    order = np.zeros(dataset.n_samples)
    if options.qc_correction == "drift":
        if design.order is None:
            raise InputError(
                "Drift correction needs the injection order. Choose the column for “Run order”."
            )
        order = run_positions(dataset.annotation(design.order))
        if len(unplaced := np.flatnonzero((study | qcs) & np.isnan(order))):
            raise InputError(
                f"Drift correction needs a number in “{design.order}” for "
                f"{listed(dataset.sample_names[row] for row in unplaced)}. "
                "Fill it in, or exclude those samples."
            )
    batches = numbered(names)
    if len(orphans := np.flatnonzero(study & ~np.isin(batches, batches[qcs]))):
        lacking = listed(f"“{name}”" for name in dict.fromkeys(names[row] for row in orphans))
        raise InputError(
            "QC correction needs pooled QCs in every batch, and there are none in "
            f"{f'batch {lacking}' if design.batch else dataset.name}. Mark the QC samples, "
            "exclude the samples that have none, or do without QC correction."
        )
    return Run(batches, order, qcs)


def qc_levels(values: Matrix, run: Run) -> Vector:
    """The level to which each feature is brought: its median in the QCs."""
    return column_medians(values[run.qcs])


def beyond_reach(values: Matrix, run: Run, rows: Mask) -> Mask:
    """The features that some of `rows` hold, but no QC of their batch."""
    present = ~np.isnan(values)
    unreached = np.zeros(values.shape[1], dtype=bool)
    for batch in np.unique(run.batches[rows]):
        inside = run.batches == batch
        unreached |= present[inside & rows].any(axis=0) & ~present[inside & run.qcs].any(axis=0)
    return unreached


def without_drift(values: Matrix, run: Run, levels: Vector) -> Matrix:
    """Subtract the QCs' trend from additive values, such as logs.

    Each QC is corrected by a trend fitted without it, so that their spread afterwards is an honest
    measure of precision. A feature that no QC of a batch holds is left as it is in that batch.
    """
    corrected = values.copy()
    for batch in np.unique(run.batches[run.qcs]):
        inside = (run.batches == batch) & ~np.isnan(run.order)
        qcs = np.flatnonzero(inside & run.qcs)
        qcs = qcs[np.argsort(run.order[qcs], kind="stable")]
        folds = [qcs[start::_QC_FOLDS] for start in range(min(_QC_FOLDS, len(qcs)))]
        for rows in (np.flatnonzero(inside & ~run.qcs), *folds):
            guides = np.setdiff1d(qcs, rows)
            if len(guides):
                trend = _trend(run.order[guides], values[guides] - levels, run.order[rows])
                corrected[rows] -= np.nan_to_num(trend)
    return corrected


def _trend(times: Vector, values: Matrix, wanted: Vector) -> Matrix:
    """For each feature, the flat line or the curve that best predicts QCs left out in turn."""
    present = ~np.isnan(values)
    counts = present.sum(axis=0)
    means = column_means(values)
    trend = np.tile(means, (len(wanted), 1))
    if np.ptp(times) == 0:
        return trend
    with np.errstate(divide="ignore", invalid="ignore"):
        least = np.nansum(np.square((values - means) * counts / (counts - 1)), axis=0)
    wanted = np.clip(wanted, times.min(), times.max())  # never extrapolate
    for span in SPANS:
        width = span * np.ptp(times)
        guesses = local_lines(times, values, times, width, leave_out=True)
        errors = np.square(guesses - values).sum(axis=0, where=present)
        curve = local_lines(times, values, wanted, width)
        better = (errors < least) & (counts >= FEWEST_FOR_A_CURVE) & ~np.isnan(curve).any(axis=0)
        trend[:, better] = curve[:, better]
        least[better] = errors[better]
    return trend


def local_lines(
    times: Vector, values: Matrix, wanted: Vector, width: float, leave_out: bool = False
) -> Matrix:
    """Local linear regression of all columns at once, with Gaussian weights of SD `width` / 2."""
    gaps = times - wanted[:, None]
    weights = np.exp(-2 * np.square(gaps / width))
    if leave_out:
        np.fill_diagonal(weights, 0)
    present = (~np.isnan(values)).astype(np.float64)
    values = np.nan_to_num(values)
    total, first, second = ((weights * gaps**power) @ present for power in range(3))
    determinant = total * second - first * first
    determinant[determinant <= 1e-9 * total * second] = np.nan  # fewer than two QCs in reach
    return np.asarray(
        (second * (weights @ values) - first * ((weights * gaps) @ values)) / determinant
    )
