"""Settle the automatic choices, and switch off those that a table does not allow."""

from collections.abc import Iterator

import numpy as np

from markerbench.arrays import Mask, Matrix
from markerbench.dataset import Dataset, SampleKind
from markerbench.design import Design
from markerbench.notices import InputError, Notice
from markerbench.preprocessing.choices import Preprocessing, TableKind
from markerbench.preprocessing.columns import column_means

MOST_STRAY_NEGATIVES = 0.05
LARGEST_LOG = 64.0  # log2 of 1.8e19
TABLE_SKEWNESS = 1.5
FEATURE_SKEWNESS = 0.5
FEWEST_QCS = 3
_CELLS_JUDGED = 500_000
_KIND_NOTICES = {
    "intensities": "The values look like raw intensities, so zeros count as non-detects.",
    "logged": "The values look already logged or signed.",
    "spectra": "The rows look like spectra.",
}


def included_rows(dataset: Dataset, design: Design, kind: SampleKind) -> Mask:
    return dataset.is_kind(kind) & design.included(dataset)


def resolve(
    dataset: Dataset, design: Design, options: Preprocessing
) -> tuple[Preprocessing, tuple[Notice, ...]]:
    """The options as they will run on this table, and what to tell the user about them."""
    notices = []
    kind = options.table_kind
    automatic = kind == "auto"
    if automatic:
        study = included_rows(dataset, design, "study")
        kind = "spectra" if dataset.axis is not None else _kind_of(dataset.values, study)
        remedy = "If that is wrong, change “Kind of table” under Preprocessing."
        notices.append(Notice("table-kind", "info", _KIND_NOTICES[kind], remedy))
    options = options.changed(table_kind=kind)
    defaults = Preprocessing()
    for key, need in unmet_needs(dataset, design, options):
        if getattr(options, key) != getattr(defaults, key):
            options = options.changed(**{key: getattr(defaults, key)})
            parameter = Preprocessing.parameters()[key]
            # Whoever chose the kind of table has put the settings of other kinds aside.
            if automatic or parameter.only_if in (None, ("table_kind", kind)):
                message = f"Your choice for “{parameter.label}” was not used. It needs {need}."
                notices.append(Notice("step-skipped", "warning", message))
    raw = kind == "intensities"
    if options.imputation == "auto":
        options = options.changed(imputation="minimum" if raw else "median")
    if options.transform == "auto":
        options = options.changed(transform="log" if raw else "none")
    if options.base and (np.abs(dataset.values) > 100 / np.log10(options.base)).any():
        raise InputError(
            f"The values are too large to be logs to base {options.log_base}. "
            "Change “Kind of table” or “Log base”."
        )
    return options, tuple(notices)


def unmet_needs(
    dataset: Dataset, design: Design, options: Preprocessing
) -> Iterator[tuple[str, str]]:
    """Settings that cannot be used, each with what it lacks."""
    kind = options.table_kind
    for key, parameter in Preprocessing.parameters().items():
        if parameter.only_if and parameter.only_if[0] == "table_kind":
            wanted = str(parameter.only_if[1])
            if wanted != kind:
                name = Preprocessing.parameters()["table_kind"].choices[wanted]
                yield key, f"“Kind of table” to be “{name}”"
    if dataset.axis is None:
        for key in ("crop_from", "crop_to"):
            yield key, "wavenumbers, wavelengths or shifts as feature names"
    if kind != "intensities" and options.transform == "log":
        yield "transform", "raw intensities; the generalised log suits any table"
    if kind == "spectra" or (kind == "logged" and options.log_base is None):
        need = "raw intensities, or logs whose base you have named"
        yield from ((key, need) for key in ("qc_rsd_limit", "blank_ratio"))
        if options.imputation == "minimum":
            yield "imputation", need
        if kind == "logged":
            yield "normalisation", need
    if kind == "spectra" and options.scatter != "none":
        yield "normalisation", "scatter correction to be off, since that sets the scale itself"
    if included_rows(dataset, design, "qc").sum() < FEWEST_QCS:
        for key in ("qc_correction", "qc_rsd_limit"):
            yield key, f"at least {FEWEST_QCS} pooled QC samples"
    if not included_rows(dataset, design, "blank").any():
        yield "blank_ratio", "a blank sample"
    if design.batch is None:
        yield "batch_centring", "a batch column"


def _kind_of(values: Matrix, study: Mask) -> TableKind:
    rows = np.flatnonzero(study)
    values = values[rows, :: 1 + len(rows) * values.shape[1] // _CELLS_JUDGED]
    positive = values > 0
    negatives = (values < 0).sum()
    if not positive.any() or negatives > MOST_STRAY_NEGATIVES * (negatives + positive.sum()):
        return "logged"
    detected = values[positive]
    if np.percentile(detected, 99) > LARGEST_LOG:
        return "intensities"
    skewed = (
        _median_skewness(detected[:, None]) > TABLE_SKEWNESS
        or _median_skewness(np.where(positive, values, np.nan)) > FEATURE_SKEWNESS
    )
    return "intensities" if skewed else "logged"


def _median_skewness(values: Matrix) -> float:
    centred = values - column_means(values)
    squares = centred * centred
    variances = column_means(squares)
    varies = variances > 1e-200
    if not varies.any():
        return 0.0
    return float(np.median(column_means(squares * centred)[varies] / variances[varies] ** 1.5))
