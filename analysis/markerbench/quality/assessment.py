"""Everything that the Quality page draws. It describes the whole table, and scores no model."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix, Vector
from markerbench.dataset import Dataset
from markerbench.design import Cohort, Design, numbered, select_cohort
from markerbench.notices import InputError, Notice, counted
from markerbench.preprocessing import (
    Pipeline,
    Prepared,
    Preprocessing,
    Stage,
    fit_pipeline,
    prepare,
)
from markerbench.preprocessing.columns import (
    column_medians,
    column_quantiles,
    relative_deviations,
    run_positions,
)
from markerbench.preprocessing.normalising import total_intensities
from markerbench.preprocessing.prepared import detected_values, unlogged
from markerbench.preprocessing.resolving import FEWEST_QCS, included_rows
from markerbench.quality.checks import check_study, exclusion_notice
from markerbench.quality.components import Components, principal_components
from markerbench.quality.maps import (
    MOST_NAMED_FEATURES,
    HeatMap,
    MissingMap,
    evenly_spread,
    heat_map,
    missing_map,
)

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
MOST_SPECTRA = 60


@dataclass(frozen=True, eq=False)
class Change:
    """The same measure of the table as it was read, and after preprocessing."""

    before: Vector | Matrix
    after: Vector | Matrix


@dataclass(frozen=True, eq=False)
class Spectra:
    rows: Indices  # in the data set: an even selection
    axis: Change  # of all features, and of those kept
    values: Change  # rows x axis; after, they are not yet centred or scaled


@dataclass(frozen=True, eq=False)
class Quality:
    """Whatever has an entry for each sample follows `rows`, and for each feature `features`."""

    prepared: Prepared
    pipeline: Pipeline  # fitted on all the study samples shown
    rows: Indices  # the study samples and QCs shown, in the file's order
    is_qc: Mask
    run_order: Vector  # each one's place in the run, from 1: by batch, order column, then row
    components: Components
    missing: MissingMap
    totals: Change  # over the kept features; after QC correction and normalisation
    qc_rsd: Change | None  # per cent, likewise; None without QCs, or if values are no intensities
    distributions: Change  # rows x QUANTILES; after the transform, before scaling
    spectra: Spectra | None
    heat_map: HeatMap
    short_heat_map: HeatMap  # of so few features that each can be named
    headline: str
    summary: str
    notices: tuple[Notice, ...]

    @property
    def features(self) -> Indices:
        return self.pipeline.features

    @property
    def outliers(self) -> Indices:
        """The data set's rows of study samples beyond either limit. Chance puts some there."""
        return self.rows[self.components.beyond_limits & ~self.is_qc]

    def processed(self, through: Stage = "scaled") -> Matrix:
        return self.pipeline.apply(self.prepared, self.rows, through)


def assess_quality(dataset: Dataset, design: Design, options: Preprocessing) -> Quality:
    """Shows the compared groups or, while the design gives no comparison, every study sample."""
    prepared = prepare(dataset, design, options)
    options = prepared.options
    study, cohort, notices = _study_rows(dataset, design, prepared)
    smallest_group = int(np.bincount(cohort.labels).min()) if cohort else len(study) // 2
    pipeline = fit_pipeline(prepared, study, smallest_group)
    features = pipeline.features
    rows = np.union1d(study, np.flatnonzero(included_rows(dataset, design, "qc")))
    is_qc = dataset.is_kind("qc")[rows]

    raw = detected_values(dataset.values[rows], options)
    missing = missing_map(np.isnan(raw))
    before, after = raw.take(features, axis=1), pipeline.apply(prepared, rows, "normalised")
    totals = Change(*(total_intensities(unlogged(each, options)) for each in (before, after)))
    qc_rsd = None
    if is_qc.sum() >= FEWEST_QCS and (prepared.intensities or prepared.log_base):
        qc_rsd = Change(
            *(relative_deviations(unlogged(each[is_qc], options)) for each in (before, after))
        )
    after = pipeline.apply(prepared, rows, "transformed")
    distributions = Change(*(column_quantiles(each.T, QUANTILES).T for each in (before, after)))
    spectra = None
    if options.table_kind == "spectra":
        axis = np.arange(1.0, dataset.n_features + 1) if dataset.axis is None else dataset.axis
        shown = evenly_spread(len(rows), MOST_SPECTRA)
        spectra = Spectra(
            rows[shown], Change(axis, axis[features]), Change(raw[shown], after[shown])
        )
    del raw, before
    clustered = heat_map(after[~is_qc], study, features)
    short = heat_map(after[~is_qc], study, features, MOST_NAMED_FEATURES)
    after -= pipeline.centres
    after /= pipeline.scales
    components = principal_components(after, ~is_qc)
    notices = (*notices, *prepared.notices)
    return Quality(
        prepared,
        pipeline,
        rows,
        is_qc,
        _run_order(dataset, design, rows),
        components,
        missing,
        totals,
        qc_rsd,
        distributions,
        spectra,
        clustered,
        short,
        _headline(notices, components.beyond_limits[~is_qc], checked=cohort is not None),
        _summary(dataset, len(study), len(features), missing, qc_rsd),
        notices,
    )


def _study_rows(
    dataset: Dataset, design: Design, prepared: Prepared
) -> tuple[Indices, Cohort | None, tuple[Notice, ...]]:
    """The rows to describe, their groups if they have any, and the checks on them."""
    try:
        cohort = select_cohort(dataset, design)
    except InputError:
        measured = ~np.isnan(dataset.values).all(axis=1)
        rows = np.flatnonzero(included_rows(dataset, design, "study") & measured)
        if len(rows) < 3:
            raise InputError(
                f"Judging quality takes at least 3 study samples, and there are {len(rows)}. "
                "Bring back some excluded samples, or open a larger table."
            ) from None
        return rows, None, tuple(filter(None, [exclusion_notice(dataset, design)]))
    notices = (*check_study(dataset, design, cohort, prepared), *cohort.notices)
    return cohort.rows, cohort, notices


def _run_order(dataset: Dataset, design: Design, rows: Indices) -> Vector:
    order = rows.astype(np.float64)
    if design.order:
        order = run_positions(dataset.annotation(design.order))[rows]
    sequence = np.argsort(order, kind="stable")
    if design.batch and len(np.unique(order)) < len(order):  # the count restarts in each batch
        batches = numbered(dataset.annotation(design.batch))[rows]
        sequence = np.lexsort((order, batches))
    return np.argsort(sequence).astype(np.float64) + 1


def _headline(notices: tuple[Notice, ...], outlying: Mask, checked: bool) -> str:
    warnings = sum(notice.severity == "warning" for notice in notices)
    found = "The study checks found no problem."
    if warnings:
        found = f"{counted(warnings, 'thing needs', 'things need')} your attention."
    elif not checked:
        found = "The study checks are waiting for groups to compare."
    apart = int(outlying.sum())
    if not apart:
        return f"{found} No sample stands apart from the rest."
    verb = "stands" if apart == 1 else "stand"
    return f"{found} {apart:,} of {len(outlying):,} samples {verb} apart from the rest."


def _summary(
    dataset: Dataset, samples: int, kept: int, missing: MissingMap, qc_rsd: Change | None
) -> str:
    text = (
        f"Preprocessing keeps {kept:,} of {counted(dataset.n_features, 'feature')} in "
        f"{counted(samples, 'study sample')}. {missing.by_sample.mean():.1%} of the values are "
        "missing or not detected."
    )
    if qc_rsd is None:
        return text
    before, after = column_medians(np.column_stack([qc_rsd.before, qc_rsd.after]))
    if np.isnan(after):
        return text
    change = "" if np.isclose(before, after) else f", against {before:.1f}% in the raw table"
    return f"{text} The median RSD of the QCs is {after:.1f}%{change}."
