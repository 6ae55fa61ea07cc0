from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.correction import STUDIES, held_out_rsd
from markerbench.design import Design, Exclusion
from markerbench.notices import InputError
from markerbench.preprocessing import Preprocessing, prepare, prepare_new
from markerbench.preprocessing.drift import local_lines
from tests.preprocessing.tables import RUN, fitted, instrument_run, intensities, table, with_values

DRIFT = Preprocessing(qc_correction="drift")


def test_local_lines_match_weighted_least_squares():
    rng = np.random.default_rng(0)
    times, values = np.sort(rng.uniform(0, 50, 12)), rng.normal(size=(12, 2))
    values[4, 1] = np.nan
    result = local_lines(times, values, times, 20, leave_out=True)
    for row, column in np.ndindex(values.shape):
        used = ~np.isnan(values[:, column]) & (np.arange(12) != row)
        gaps = times[used] - times[row]
        line = np.polyfit(gaps, values[used, column], 1, w=np.exp(-((gaps / 10) ** 2) / 4))
        assert result[row, column] == pytest.approx(line[1])


@pytest.mark.parametrize(("correction", "slope"), [("drift", 0.03), ("batch", 0)])
def test_steady_drift_and_a_batch_step_are_removed_exactly(correction, slope):
    order = np.arange(42)
    is_qc = order % 21 % 4 == 0
    truth = np.where(is_qc[:, None], 1000, intensities(42, 3))
    measured = truth * np.exp(np.outer(slope * (order % 21) + order // 21, [1, -1, 0.2]))
    dataset = table(measured, np.where(is_qc, "qc", "study"), Batch=order // 21, Order=order % 21)
    corrected = prepare(dataset, RUN, Preprocessing(qc_correction=correction)).values
    levels = np.exp(np.median(np.log(measured[is_qc]), axis=0))
    assert_allclose(corrected[~is_qc], truth[~is_qc] * levels / 1000)


def test_a_qc_is_not_corrected_by_itself():
    dataset = instrument_run()
    values = dataset.values.copy()
    values[15] *= 3
    before, after = (prepare(each, RUN, DRIFT) for each in (dataset, with_values(dataset, values)))
    relative = [each.values[15] / np.exp(each.decisions.qc_levels) for each in (before, after)]
    assert_allclose(relative[1], 3 * relative[0])


def test_an_excluded_qc_takes_no_part():
    dataset = instrument_run()
    values = dataset.values.copy()
    values[15] *= 50
    design = RUN.changed(exclusions=(Exclusion(row=15),))
    first, second = (
        prepare(each, design, DRIFT) for each in (dataset, with_values(dataset, values))
    )
    assert_allclose(np.delete(first.values, 15, 0), np.delete(second.values, 15, 0))


def test_a_later_run_lands_on_the_training_level_or_is_refused():
    dataset, columns = instrument_run(), np.arange(16)
    study = np.flatnonzero(dataset.is_kind("study"))
    prepared, pipeline = fitted(dataset, design=RUN, qc_correction="drift")
    later = with_values(dataset, dataset.values * np.linspace(0.2, 9, 16))
    assert_allclose(
        pipeline.apply(prepare_new(pipeline, later, RUN, columns), study),
        pipeline.apply(prepared, study),
    )
    with pytest.raises(InputError, match="same pooled QC"):
        prepare_new(pipeline, replace(later, sample_kinds=()), RUN, columns)


def test_a_feature_that_the_qcs_lack_is_left_alone_and_named():
    dataset = instrument_run()
    values = dataset.values.copy()
    values[dataset.is_kind("qc"), 0] = 0
    prepared = prepare(with_values(dataset, values), RUN, DRIFT)
    assert_allclose(prepared.values[2:5, 0], values[2:5, 0])
    assert "1 feature (f0)" in prepared.notices[-1].message


def test_a_run_that_cannot_be_corrected_is_refused():
    dataset = instrument_run()
    with pytest.raises(InputError, match="Run order"):
        prepare(dataset, Design(), DRIFT)
    for column, message in (("Batch", "none in batch “late”"), ("Order", "“Order” for s2")):
        cells = list(dataset.annotation(column))
        cells[2] = "late"
        with pytest.raises(InputError, match=message):
            prepare(dataset.with_annotation(column, cells), RUN, DRIFT)


@pytest.mark.parametrize("name", STUDIES)
def test_correction_lowers_the_rsd_of_real_qcs_that_it_never_saw(reference_data, name):
    dataset, design = STUDIES[name](reference_data)
    assert held_out_rsd(dataset, design, "drift") < 0.7 * held_out_rsd(dataset, design, "none")
