"""Applying a locked model to a new table."""

from dataclasses import astuple, dataclass

import numpy as np

from markerbench.arrays import Indices, Mask, Vector
from markerbench.biomarkers.assessment import Assessment, assess, performance_phrase
from markerbench.biomarkers.locked import LockedModel
from markerbench.biomarkers.matching import match_features
from markerbench.dataset import Dataset
from markerbench.design import Design, select_cohort
from markerbench.notices import InputError, Notice, counted, listed
from markerbench.preprocessing import prepare_new
from markerbench.validation.metrics import HeldOut
from markerbench.validation.splits import Split


@dataclass(frozen=True, eq=False)
class Predictions:
    """Every array has one entry for each of `rows`."""

    groups: tuple[str, str]
    prevalence: float  # the share of cases that the probabilities assume
    rows: Indices  # the data set's study samples that have any value
    probabilities: Vector
    calls: Indices  # into `groups`
    distances: Vector  # from the training samples; above 1 is unlike them
    cautions: tuple[str, ...]  # empty for a sample that gives no cause for one
    assessment: Assessment | None  # where the table says which group samples are in
    summary: str
    notices: tuple[Notice, ...]


def predict(locked: LockedModel, dataset: Dataset, design: Design | None = None) -> Predictions:
    """Without a design, the training table's column names are tried, then the file's own roles."""
    design = design or design_like_training(locked, dataset)
    columns, notices = match_features(locked, dataset)
    prepared = prepare_new(locked.pipeline, dataset, design, columns)
    rows = np.flatnonzero(
        dataset.is_kind("study") & design.included(dataset) & ~np.isnan(dataset.values).all(axis=1)
    )
    if len(rows) == 0:
        raise InputError(f"{dataset.name} has no study sample with values to predict from.")
    values = locked.pipeline.apply(prepared, rows)[:, locked.columns]
    # Row by row, since BLAS rounds a batch differently and a sample must not depend on its company.
    scores = np.array([locked.model.scores(row[None].copy())[0, 1] for row in values])
    distances = locked.familiarity.distances(values)
    gaps = np.isnan(prepared.values[np.ix_(rows, locked.features)])
    divisors = np.ones(len(rows)) if prepared.divisors is None else prepared.divisors[rows]
    cautions = tuple(map(_caution, [locked] * len(rows), values, distances, gaps, divisors))
    if strangers := [dataset.sample_names[row] for row in rows[distances > 1]]:
        message = (
            f"Unlike the training samples: {counted(len(strangers), 'sample')} "
            f"({listed(strangers)})."
        )
        remedy = (
            "Their predictions may be wrong. Check the units, the preparation and the instrument."
        )
        notices.append(Notice("unfamiliar-samples", "warning", message, remedy))
    retested = bool(locked.source.sha256) and dataset.source.sha256 == locked.source.sha256
    if locked.source.simulated:
        notices.append(
            Notice("simulated-model", "warning", "The model was trained on simulated data.")
        )
    calls = locked.decision.calls(scores)
    summary = f"Called “{locked.groups[1]}”: {calls.sum():,} of {counted(len(rows), 'sample')}."
    assessment = None
    try:
        cohort = select_cohort(dataset, design.changed(groups=locked.groups))
    except InputError as error:
        if design.group is not None:
            message = f"Performance was not measured against “{design.group}”. {error}"
            notices.append(Notice("no-performance", "info", message))
    else:
        everyone = Split(np.arange(0), np.arange(len(cohort.rows)))
        known = np.searchsorted(rows, cohort.rows)
        # A table that was saved anew has another checksum, but the same spreads.
        spreads = values[known].std(axis=0, ddof=1)
        retested |= np.allclose(spreads, locked.familiarity.spreads, rtol=1e-6, atol=0)
        assessment = assess(
            HeldOut.of([everyone], cohort),
            scores[known],
            locked.decision.probabilities(scores[known]),
            calls[known],
            locked.prevalence,
            refitted=False,
        )
        summary += f" In the {len(known):,} whose group is known: {performance_phrase(assessment)}."
    if retested:
        message = "The model was trained on this very table, so its performance here is flattered."
        notices.insert(0, Notice("training-table", "warning", message, "Test it on new samples."))
    return Predictions(
        locked.groups,
        locked.prevalence,
        rows,
        locked.decision.probabilities(scores),
        calls,
        distances,
        cautions,
        assessment,
        summary,
        (*prepared.notices, *notices),
    )


def design_like_training(locked: LockedModel, dataset: Dataset) -> Design:
    group, subject, batch, order = (
        old if old in dataset.sample_annotations else new
        for old, new in zip(astuple(locked.roles), astuple(dataset.roles), strict=True)
    )
    return Design(group=group, subject=subject, batch=batch, order=order)


def _caution(
    locked: LockedModel, values: Vector, distance: float, gaps: Mask, divisor: float
) -> str:
    cautions = [] if divisor > 0 else ["Not normalised: it has no number to divide by."]
    if distance > 1:
        deviations = values / locked.familiarity.spreads
        worst = int(np.abs(deviations).argmax())
        cautions.append(
            f"Unlike the training samples: {locked.names[worst]} is {abs(deviations[worst]):.1f} "
            f"SD {'above' if deviations[worst] > 0 else 'below'} their mean."
        )
    if gaps.any():
        cautions.append(
            f"Filled in: {listed(locked.names[each] for each in np.flatnonzero(gaps))}."
        )
    return " ".join(cautions)
