"""What is done once for a whole table, because it learns nothing from study samples."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix, Signs, Vector
from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.notices import InputError, Notice, counted, listed
from markerbench.preprocessing.choices import Preprocessing
from markerbench.preprocessing.columns import annotation_numbers, relative_deviations
from markerbench.preprocessing.drift import beyond_reach, qc_levels, run_of, without_drift
from markerbench.preprocessing.resolving import included_rows, resolve
from markerbench.preprocessing.spectra import cropped_columns, reshape_spectra


@dataclass(frozen=True, eq=False)
class Decisions:
    """What was settled for the training table, and holds for any later table too."""

    options: Preprocessing  # with no automatic choice left
    window: Indices  # the columns that cropping leaves
    candidates: Indices  # those of them that passed the QC filter, less the internal standard
    standard: int | None  # the internal standard's column
    qc_levels: Vector | None  # for each column, where QC correction puts the QCs
    blank_floors: Vector | None  # for each column, the least mean that the blank filter allows


@dataclass(frozen=True, eq=False)
class Prepared:
    decisions: Decisions
    values: Matrix  # the shape of the data set; NaN for non-detects and outside the window
    censored: Signs | None  # the gaps that lie beyond a feature's range, and on which side
    divisors: Vector | None  # each row's internal standard or normalising annotation
    batches: tuple[str, ...]  # each row's, if batches are centred
    notices: tuple[Notice, ...]

    @property
    def options(self) -> Preprocessing:
        return self.decisions.options

    @property
    def intensities(self) -> bool:
        """Whether the values are raw intensities, whose ratios are fold changes."""
        return self.options.table_kind == "intensities"

    @property
    def log_base(self) -> float | None:
        """The base of an already logged table, if the user has named it."""
        return self.options.base


def prepare(dataset: Dataset, design: Design, options: Preprocessing) -> Prepared:
    options, notices = resolve(dataset, design, options)
    window = cropped_columns(dataset, options)
    values, levels = corrected_values(dataset, design, options, window)
    standard = _standard_column(dataset, options)
    candidates = window if standard is None else window[window != standard]
    if options.qc_rsd_limit is not None:
        qcs = unlogged(values[included_rows(dataset, design, "qc")], options)
        precise = relative_deviations(qcs)[candidates] <= options.qc_rsd_limit
        notices += _left_out(
            dataset,
            "qc-rsd",
            candidates[~precise],
            f"a QC RSD above {options.qc_rsd_limit:g}% or fewer than three QC values",
        )
        candidates = candidates[precise]
    floors = None
    if options.blank_ratio is not None:
        blanks = unlogged(values[included_rows(dataset, design, "blank")], options)
        floors = options.blank_ratio * mean_intensities(blanks)
    decisions = Decisions(options, window, candidates, standard, levels, floors)
    # Only for the user's information: each training set finds these for itself.
    idle = ~informative(values, included_rows(dataset, design, "study")[:, None])[candidates]
    notices += _left_out(dataset, "constant", candidates[idle], "being constant or never detected")
    return assemble(dataset, design, decisions, values, notices, "Choose another normalisation.")


def unlogged(values: Matrix, options: Preprocessing) -> Matrix:
    """Intensities, from a table whose log base is named; any other table as it is."""
    return values if options.base is None else np.power(options.base, values)


def mean_intensities(intensities: Matrix) -> Vector:
    """Column means, with non-detects as zero."""
    return np.asarray(np.nansum(intensities, axis=0) / len(intensities))


def informative(values: Matrix, rows: Mask | bool = True) -> Mask:
    """The columns that vary, if only between having a value and having none."""
    lowest = np.fmin.reduce(values, axis=0, where=rows, initial=np.inf)
    highest = np.maximum.reduce(values, axis=0, where=rows, initial=-np.inf)  # NaN with any gap
    return np.asarray(np.isfinite(lowest) & (lowest != highest))


def detected_values(values: Matrix, options: Preprocessing) -> Matrix:
    """The values with NaN for every non-detect."""
    if options.table_kind == "intensities":
        return np.where(values > 0, values, np.nan)
    return values


def corrected_values(
    dataset: Dataset,
    design: Design,
    options: Preprocessing,
    window: Indices,
    levels: Vector | None = None,
) -> tuple[Matrix, Vector | None]:
    """After the spectral steps and QC correction; `levels` default to the table's own."""
    values = detected_values(dataset.values, options)
    if options.reshapes_spectra or len(window) < dataset.n_features:
        spectra = values.take(window, axis=1)
        values = np.full(values.shape, np.nan)
        values[:, window] = (
            reshape_spectra(spectra, options) if options.reshapes_spectra else spectra
        )
    if options.qc_correction == "none":
        return values, None
    run = run_of(dataset, design, options)
    raw = options.table_kind == "intensities"
    if raw:
        np.log(values, out=values)
    if levels is None:
        levels = qc_levels(values, run)
    values = without_drift(values, run, levels)
    return np.exp(values, out=values) if raw else values, levels


def assemble(
    dataset: Dataset,
    design: Design,
    decisions: Decisions,
    values: Matrix,
    notices: tuple[Notice, ...],
    remedy: str,
) -> Prepared:
    """Add what the fitted steps need to know about each row, and say what was missing.

    `remedy` is for a table in which no sample has a number to be divided by.
    """
    options = decisions.options
    if options.qc_correction != "none":
        notices += _check_reach(dataset, design, decisions, values)
    divisors = None
    if decisions.standard is not None:
        divisors = unlogged(values[:, decisions.standard], options)
        notices += _check_divisors(dataset, design, divisors, options.internal_standard, remedy)
    elif options.normalisation == "column":
        if options.normalisation_column is None:
            raise InputError("Choose the sample column to divide by, or another normalisation.")
        divisors = annotation_numbers(dataset.annotation(options.normalisation_column))
        notices += _check_divisors(dataset, design, divisors, options.normalisation_column, remedy)
    batches: tuple[str, ...] = ()
    if options.batch_centring:
        batches = dataset.annotation(design.batch) if design.batch else ("",) * dataset.n_samples
    values.flags.writeable = False
    censored = dataset.censored
    if censored is not None and options.table_kind == "intensities":
        censored = np.maximum(censored, 0)  # imputation knows what to do with non-detects
    return Prepared(decisions, values, censored, divisors, batches, notices)


def _standard_column(dataset: Dataset, options: Preprocessing) -> int | None:
    if options.normalisation != "standard":
        return None
    name = options.internal_standard
    if name is None:
        raise InputError("Choose the internal standard, or another normalisation.")
    if (count := dataset.feature_names.count(name)) != 1:
        raise InputError(
            f"{dataset.name} has {counted(count, 'feature')} called “{name}”. "
            "The internal standard must be exactly one feature."
        )
    return dataset.feature_names.index(name)


def _check_reach(
    dataset: Dataset, design: Design, decisions: Decisions, values: Matrix
) -> tuple[Notice, ...]:
    run = run_of(dataset, design, decisions.options)
    unreached = beyond_reach(values, run, included_rows(dataset, design, "study"))
    columns = decisions.candidates[unreached[decisions.candidates]]
    if len(columns) == 0:
        return ()
    message = (
        "Not corrected in some batch, because none of its QCs has a value: "
        f"{_features(dataset, columns)}."
    )
    return (Notice("uncorrected", "warning", message, "Treat these features with caution."),)


def _check_divisors(
    dataset: Dataset, design: Design, divisors: Vector, name: str | None, remedy: str
) -> tuple[Notice, ...]:
    study = included_rows(dataset, design, "study")
    lacking = np.flatnonzero(study & ~(divisors > 0))
    if len(lacking) == 0:
        return ()
    if len(lacking) == study.sum():
        raise InputError(
            f"No study sample has a positive number for “{name}”, so the samples cannot be "
            f"divided by it. {remedy}"
        )
    message = (
        f"Not normalised, for want of a positive number for “{name}”: "
        f"{counted(len(lacking), 'sample')} ({listed(dataset.sample_names[r] for r in lacking)})."
    )
    return (Notice("no-divisor", "warning", message, "Fill in the value or exclude the sample."),)


def _left_out(dataset: Dataset, code: str, columns: Indices, cause: str) -> tuple[Notice, ...]:
    if len(columns) == 0:
        return ()
    return (Notice(code, "info", f"Left out for {cause}: {_features(dataset, columns)}."),)


def _features(dataset: Dataset, columns: Indices) -> str:
    names = listed((dataset.feature_names[column] for column in columns), most=4)
    return f"{counted(len(columns), 'feature')} ({names})"
