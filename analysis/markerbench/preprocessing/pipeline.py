"""The steps that learn from training rows. They are given no labels."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.notices import InputError
from markerbench.preprocessing.choices import Preprocessing
from markerbench.preprocessing.imputing import Fills, Neighbours, fit_imputer
from markerbench.preprocessing.normalising import Normaliser, fit_normaliser
from markerbench.preprocessing.prepared import (
    Decisions,
    Prepared,
    informative,
    mean_intensities,
    unlogged,
)

# normalised: NaN where missing. imputed: in the file's units. transformed: batches centred too.
Stage = Literal["normalised", "imputed", "transformed", "scaled"]
FEWEST_IN_A_BATCH = 3
_ROUNDING = 1e-10  # of a feature's size: a smaller spread is rounding error


@dataclass(frozen=True, eq=False)
class BatchOffsets:
    names: tuple[str, ...]
    offsets: Matrix  # batches x inputs: the batch's training mean less that of all training rows

    def apply(self, values: Matrix, batches: list[str]) -> None:
        """In place. Rows of any other batch stay as they are."""
        for name, offset in zip(self.names, self.offsets, strict=True):
            values[[batch == name for batch in batches]] -= offset


@dataclass(frozen=True, eq=False)
class Pipeline:
    decisions: Decisions
    inputs: Indices  # the data set's columns that passed the detection and blank filters
    extremes: Matrix  # their lowest and highest training values, for "< LOD" and "> ULOQ"
    normaliser: Normaliser | None
    imputer: Fills | Neighbours
    glog_offset: float
    batch_offsets: BatchOffsets | None
    features: Indices  # the inputs that passed the variance filter too, ascending
    centres: Vector
    scales: Vector

    @property
    def options(self) -> Preprocessing:
        return self.decisions.options

    def apply(self, prepared: Prepared, rows: Indices, through: Stage = "scaled") -> Matrix:
        """Rows x `features`. Each row's result depends on no other row given here."""
        values = _gather(prepared.values, rows, self.inputs)
        _fill_censored(values, prepared, rows, self.inputs, self.extremes)
        if self.normaliser:
            self.normaliser.apply(values, _divisors(prepared, rows), self.options)
        if through != "normalised":
            self.imputer.apply(values, self.options)
        if through in ("transformed", "scaled"):
            _transform(values, self.options, self.glog_offset)
            if self.batch_offsets:
                self.batch_offsets.apply(values, [prepared.batches[row] for row in rows])
        if len(self.features) < len(self.inputs):
            values = values.take(np.searchsorted(self.inputs, self.features), axis=1)
        if through == "scaled":
            values -= self.centres
            values /= self.scales
        return values

    def needs(self, features: Indices | None = None) -> Indices:
        """The original columns that it takes to compute the given features, or all of them."""
        options, decisions = self.options, self.decisions
        if options.reshapes_spectra:
            return decisions.window
        whole_profile = (
            options.normalisation in ("total", "median", "pqn")
            or options.scatter == "msc"
            or options.imputation == "knn"
        )
        wanted = self.features if features is None else features
        standard = np.array([] if decisions.standard is None else [decisions.standard], np.int64)
        return np.union1d(self.inputs if whole_profile else wanted, standard)

    def is_sound(self, width: int) -> bool:
        """For a table of `width` features. A pipeline may come from a file, and numpy would let
        a negative index or one value pass.
        """
        decisions, offsets = self.decisions, self.batch_offsets
        nested = [
            np.arange(width),
            decisions.window,
            decisions.candidates,
            self.inputs,
            self.features,
        ]
        finite = [
            (self.extremes, (2, len(self.inputs))),
            (self.centres, self.features.shape),
            (self.scales, self.features.shape),
        ]
        if offsets:
            finite.append((offsets.offsets, (len(offsets.names), len(self.inputs))))
        per_input = [
            self.normaliser.reference if self.normaliser else None,
            *(part[0] if name == "donors" else part for name, part in vars(self.imputer).items()),
        ]
        return (
            all(np.array_equal(np.intersect1d(*pair), pair[1]) for pair in pairwise(nested))
            and len(self.features) > 0
            and (decisions.standard is None or 0 <= decisions.standard < width)
            and (decisions.qc_levels is None or decisions.qc_levels.shape == (width,))
            and all(each is None or each.shape == self.inputs.shape for each in per_input)
            and all(each.shape == shape and np.isfinite(each).all() for each, shape in finite)
            and bool(self.scales.min() > 0)
        )


def fit_pipeline(prepared: Prepared, rows: Indices, smallest_group: int) -> Pipeline:
    """Learn from `rows` of the data set, of which the smallest group has `smallest_group`."""
    options = prepared.options
    inputs, values = _filtered(prepared, rows, smallest_group)
    extremes = np.array([np.fmin.reduce(values), np.fmax.reduce(values)])
    _fill_censored(values, prepared, rows, inputs, extremes)
    divisors = _divisors(prepared, rows)
    if normaliser := fit_normaliser(values, divisors, options):
        normaliser.apply(values, divisors, options)
    glog_offset = _noise_floor(values) if options.transform == "glog" else 0.0
    imputer = fit_imputer(values, options)
    imputer.apply(values, options)
    _transform(values, options, glog_offset)
    centres = values.mean(axis=0)
    values -= centres
    sizes = np.abs(centres)
    batch_offsets = None
    if options.batch_centring:
        batches = [prepared.batches[row] for row in rows]
        batch_offsets = _fit_batch_offsets(values, batches)
        batch_offsets.apply(values, batches)
        sizes += np.abs(batch_offsets.offsets).sum(axis=0)
        shift = values.mean(axis=0)  # not zero if some batch was too small to centre
        centres += shift
        values -= shift
    spreads = np.sqrt(np.einsum("ij,ij->j", values, values) / max(len(rows) - 1, 1))
    kept = np.flatnonzero(spreads > _ROUNDING * sizes)
    if len(kept) == 0:
        raise _nothing_left()
    if options.low_variance is not None:
        dropped = int(len(kept) * options.low_variance / 100)
        kept = np.sort(kept[np.argsort(spreads[kept], kind="stable")[dropped:]])
    return Pipeline(
        prepared.decisions,
        inputs,
        extremes,
        normaliser,
        imputer,
        glog_offset,
        batch_offsets,
        inputs[kept],
        centres[kept],
        _scales(values, spreads, options)[kept],
    )


def _gather(values: Matrix, rows: Indices, columns: Indices) -> Matrix:
    chosen = values.take(rows, axis=0)
    return chosen if len(columns) == values.shape[1] else chosen.take(columns, axis=1)


def _fill_censored(
    values: Matrix, prepared: Prepared, rows: Indices, columns: Indices, extremes: Matrix
) -> None:
    if prepared.censored is not None:
        sides = prepared.censored[np.ix_(rows, columns)]
        np.copyto(values, extremes[0], where=sides < 0)
        np.copyto(values, extremes[1], where=sides > 0)


def _divisors(prepared: Prepared, rows: Indices) -> Vector | None:
    return None if prepared.divisors is None else prepared.divisors[rows]


def _filtered(prepared: Prepared, rows: Indices, smallest_group: int) -> tuple[Indices, Matrix]:
    options, decisions = prepared.options, prepared.decisions
    values = _gather(prepared.values, rows, decisions.candidates)
    detected = len(rows) - np.isnan(values).sum(axis=0)
    if prepared.censored is not None:
        detected += (prepared.censored[np.ix_(rows, decisions.candidates)] > 0).sum(axis=0)
    passed = informative(values) & (100 * detected >= options.detection_rate * smallest_group)
    if decisions.blank_floors is not None:
        means = mean_intensities(unlogged(values, options))
        passed &= means >= decisions.blank_floors[decisions.candidates]
    if not passed.any():
        raise _nothing_left()
    return decisions.candidates[passed], values if passed.all() else values.compress(passed, axis=1)


def _nothing_left() -> InputError:
    return InputError(
        "No feature is left after filtering: each is constant, too rarely detected or removed by "
        "a filter. Loosen the filters under Preprocessing, and check the table's values."
    )


def _noise_floor(values: Matrix) -> float:
    magnitudes = np.abs(values)
    magnitudes = magnitudes[magnitudes > 0]
    return float(np.percentile(magnitudes, 5)) if len(magnitudes) else 1.0


def _transform(values: Matrix, options: Preprocessing, glog_offset: float) -> None:
    if options.transform == "log":
        np.log2(values, out=values)
    elif options.transform == "glog":
        # log2((x + sqrt(x² + a²)) / 2), in a form that stays exact for negative x
        np.arcsinh(values / glog_offset, out=values)
        values += np.log(glog_offset / 2)
        values /= np.log(2)
    elif options.transform == "sqrt":
        np.copysign(np.sqrt(np.abs(values)), values, out=values)


def _fit_batch_offsets(centred: Matrix, batches: list[str]) -> BatchOffsets:
    members = {name: np.equal(batches, name) for name in dict.fromkeys(batches) if name}
    names = tuple(name for name, rows in members.items() if rows.sum() >= FEWEST_IN_A_BATCH)
    offsets = np.array([centred[members[name]].mean(axis=0) for name in names])
    return BatchOffsets(names, offsets.reshape(len(names), centred.shape[1]))


def _scales(centred: Matrix, spreads: Vector, options: Preprocessing) -> Vector:
    match options.scaling:
        case "unit":
            return spreads
        case "pareto":
            return np.sqrt(spreads)
        case "range":
            return np.asarray(np.ptp(centred, axis=0))
        case "centre":
            return np.ones_like(spreads)
