"""Each fitted step against an independent reference or a closed form."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from markerbench.design import Design, Exclusion
from markerbench.notices import InputError
from markerbench.preprocessing import Preprocessing, citations, prepare, prepare_new, resolve
from markerbench.preprocessing.columns import annotation_numbers, column_quantiles, run_positions
from markerbench.reading import read_table
from tests.preprocessing.tables import RUN, fitted, instrument_run, intensities, processed, table

TRAIN = np.arange(20)


def kind_of(dataset):
    return resolve(dataset, Design(), Preprocessing())[0].table_kind


def with_gaps(values):
    return np.where(values > 0, values, np.nan)


def test_the_default_fills_with_a_fifth_of_the_minimum_then_logs_and_autoscales():
    values = intensities(gaps=0.1)
    frame = pd.DataFrame(with_gaps(values))
    logs = np.log(frame.fillna(frame.iloc[TRAIN].min() / 5))
    expected = (logs - logs.iloc[TRAIN].mean()) / logs.iloc[TRAIN].std()
    assert_allclose(processed(table(values), train=TRAIN), expected, atol=1e-12)


def test_a_logged_table_gets_the_training_median_and_no_log():
    logs = np.log10(with_gaps(intensities(gaps=0.1)))
    expected = SimpleImputer(strategy="median").fit(logs[TRAIN]).transform(logs)
    assert_allclose(processed(table(logs), "transformed", train=TRAIN), expected)


def test_the_kind_of_table():
    raw = intensities(60, 40)
    stray = raw.copy()
    stray[::7, ::5] = -3
    for values in (raw, stray, raw / raw.sum(axis=1, keepdims=True), raw / np.median(raw, axis=0)):
        assert kind_of(table(values)) == "intensities"
    for values in (np.log2(raw), np.log10(raw), np.log(raw) - 9, raw - raw.mean(axis=0)):
        assert kind_of(table(values)) == "logged"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("MTBLS90.xlsx", "logged"),
        ("sacurine.csv", "logged"),
        ("gas_class56.csv", "logged"),
        ("MTBLS404.xlsx", "intensities"),
        ("ST001047.xlsx", "intensities"),
        ("mtbls79.csv", "intensities"),
        ("raman_ecoli.csv", "spectra"),
    ],
)
def test_the_kind_of_real_tables(reference_data, name, kind):
    assert kind_of(read_table(reference_data / "studies" / name)) == kind


def test_the_detection_filter_keeps_a_marker_present_in_one_group_only():
    values = intensities(30, 6)
    values[8:, 0] = 0  # 80% of a group of ten
    values[7:, 1] = 0
    values[:, 2] = 777.7
    values[:, 3] = 0
    values[:, 4] = np.arange(30) < 10
    prepared, pipeline = fitted(table(values), smallest_group=10)
    assert list(pipeline.features) == [0, 4, 5]
    assert "f2 and f3" in prepared.notices[-1].message


def test_no_feature_left_is_an_input_error():
    with pytest.raises(InputError, match="No feature is left"):
        fitted(table(np.full((6, 3), 100.1)))


def test_the_variance_filter_drops_the_least_variable():
    values = np.random.default_rng(0).normal(size=(200, 4)) * [3, 1, 9, 0.3]
    assert list(fitted(table(values), low_variance=50)[1].features) == [0, 2]


def test_the_qc_filter_uses_the_rsd_of_included_qcs():
    qcs = [[90, 60, 100], [100, 100, 0], [110, 140, 100], [900, 100, 0]]  # 10%, 40%, two values
    dataset = table([*intensities(10, 3), *qcs], ["study"] * 10 + ["qc"] * 4)
    design = Design(exclusions=(Exclusion(row=13),))
    for limit, kept in ((10.1, [0]), (39.9, [0]), (40.1, [0, 1])):
        assert list(fitted(dataset, design=design, qc_rsd_limit=limit)[1].features) == kept


def test_the_blank_filter_compares_means_with_non_detects_as_zero():
    study = np.outer([0.5, 1, 1.5] * 2, [299, 301, 200])
    dataset = table([*study, [200, 200, 0], [0, 0, 0]], ["study"] * 6 + ["blank"] * 2)
    assert list(fitted(dataset, blank_ratio=3)[1].features) == [1, 2]


@pytest.mark.parametrize(
    ("settings", "size"),
    [
        ({"normalisation": "total"}, lambda x: np.nansum(x, axis=1)),
        ({"normalisation": "median"}, lambda x: np.nanmedian(x, axis=1)),
        ({"normalisation": "column", "normalisation_column": "Weight"}, lambda x: np.arange(1, 31)),
    ],
)
def test_normalisation_divides_by_size_and_keeps_the_units(settings, size):
    values = with_gaps(intensities(gaps=0.1))
    sizes = size(values)
    result = processed(table(values, Weight=range(1, 31)), "normalised", train=TRAIN, **settings)
    assert_allclose(result, values / sizes[:, None] * np.median(sizes[TRAIN]))


def test_pqn_undoes_dilution_despite_one_huge_peak():
    dilution = np.random.default_rng(0).uniform(0.3, 3, 30)
    values = np.outer(dilution, np.arange(1, 13) * 100.0)
    values[:, 0] *= np.arange(1, 31) * 50
    prepared, pipeline = fitted(table(values), normalisation="pqn")
    assert list(pipeline.features) == [0]  # the rest became constant
    peak = pipeline.apply(prepared, np.arange(30), "normalised")[:, 0]
    assert_allclose(peak / peak[0], np.arange(1, 31))


def test_the_internal_standard_divides_and_leaves_and_a_row_without_it_is_named():
    values = intensities()
    values[3, 2] = 0
    settings = {"normalisation": "standard", "internal_standard": "f2"}
    prepared, _ = fitted(table(values), **settings)
    standard = with_gaps(values[:, 2])
    factors = np.nan_to_num(standard / np.nanmedian(standard), nan=1)[:, None]
    assert_allclose(
        processed(table(values), "normalised", **settings), np.delete(values, 2, 1) / factors
    )
    assert "(s3)" in prepared.notices[-1].message


def test_logs_with_a_named_base_are_treated_as_their_intensities_would_be():
    values = with_gaps(intensities(31, gaps=0.1))
    settings = {"normalisation": "total", "imputation": "minimum"}
    assert_allclose(
        processed(table(np.log10(values)), log_base="10", **settings),
        processed(table(values), **settings),
        atol=1e-10,
    )


@pytest.mark.parametrize("gaps", [0.1, 0.7])
def test_nearest_neighbours_match_scikit_learn_on_standardised_logs(gaps):
    values = with_gaps(intensities(300, 40, gaps))
    values[-1] = np.nan
    logs = np.log(values)
    scaler = StandardScaler().fit(logs[:100])
    scaler.scale_ = np.nanstd(logs[:100], axis=0, ddof=1)
    scores = scaler.transform(logs)
    expected = scaler.inverse_transform(
        KNNImputer(n_neighbors=3).fit(scores[:100]).transform(scores)
    )
    result = processed(table(values), "imputed", train=range(100), imputation="knn", neighbours=3)
    assert_allclose(result, np.exp(expected))


def test_the_generalised_log_and_square_root_take_signed_values():
    values = np.random.default_rng(0).normal(0, 5, (30, 6))
    offset = np.percentile(np.abs(values), 5)
    assert_allclose(
        processed(table(values), "transformed", transform="glog"),
        np.log2((values + np.hypot(values, offset)) / 2),
    )
    roots = processed(table(values), "transformed", transform="sqrt")
    assert_allclose(roots * np.abs(roots), values)


def test_scaling():
    values = np.random.default_rng(0).normal(0, [1, 5, 20], (30, 3))
    centred = StandardScaler(with_std=False).fit(values[TRAIN]).transform(values)
    expected = {
        "centre": centred,
        "pareto": centred / np.sqrt(values[TRAIN].std(axis=0, ddof=1)),
        "range": centred / MinMaxScaler().fit(values[TRAIN]).data_range_,
    }
    for scaling, result in expected.items():
        assert_allclose(processed(table(values), train=TRAIN, scaling=scaling), result)


def test_batch_centring_uses_training_means_and_leaves_an_unseen_batch_alone():
    values = np.random.default_rng(0).normal(size=(30, 4))
    batches = np.array([*"ab" * 13, *"cccc"])
    dataset = table(values, Batch=batches, Order=range(30))
    means = pd.DataFrame(values[TRAIN]).groupby(batches[TRAIN]).mean()
    offsets = (means - values[TRAIN].mean(axis=0)).reindex(batches).fillna(0)
    result = processed(dataset, "transformed", train=TRAIN, design=RUN, batch_centring=True)
    assert_allclose(result, values - offsets)
    _, pipeline = fitted(dataset, TRAIN, RUN, batch_centring=True)
    assert "here 4 of 30" in prepare_new(pipeline, dataset, RUN, np.arange(4)).notices[-1].message


@pytest.mark.parametrize(
    "settings",
    [
        {"normalisation": "total"},
        {"transform": "log"},
        {"imputation": "minimum"},
        {"qc_correction": "drift"},
        {"batch_centring": True},
        {"baseline": True},
    ],
)
def test_a_step_that_the_table_does_not_allow_is_dropped_with_a_warning(settings):
    dataset = table(np.log(intensities()))
    prepared = prepare(dataset, Design(), Preprocessing(**settings))
    assert prepared.options == prepare(dataset, Design(), Preprocessing()).options
    assert [each.code for each in prepared.notices if each.severity == "warning"] == [
        "step-skipped"
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"normalisation": "standard"}, "Choose the internal standard"),
        ({"normalisation": "standard", "internal_standard": "x"}, "0 features called “x”"),
        ({"normalisation": "column"}, "Choose the sample column"),
        ({"normalisation": "column", "normalisation_column": "Site"}, "positive number"),
        ({"table_kind": "logged", "log_base": "2"}, "too large to be logs"),
    ],
)
def test_unusable_settings_name_their_cause(settings, message):
    with pytest.raises(InputError, match=message):
        fitted(table(intensities(), Site="x" * 30), **settings)


def test_a_new_table_must_have_what_normalisation_needs():
    dataset = table(intensities())
    _, pipeline = fitted(dataset, normalisation="pqn")
    with pytest.raises(InputError, match="lacks 1 feature of the 12"):
        prepare_new(pipeline, dataset, Design(), np.arange(-1, 11))


def test_only_steps_in_use_are_cited():
    plain, pqn = (fitted(instrument_run(), normalisation=n)[0].options for n in ("total", "pqn"))
    assert [each[:8] for each in set(citations(pqn)) - set(citations(plain))] == ["Dieterle"]


def test_annotations_as_numbers():
    assert_allclose(
        annotation_numbers(["1,5", "1,250", " 2 ", "1_0", "inf"]), [1.5, 1.25, 2, np.nan, np.nan]
    )
    assert_allclose(annotation_numbers(["1,250", "980"]), [1250, 980])
    assert np.diff(run_positions(["2020-01-01 10:00", "2020-01-01T10:30"])) == 1800


def test_quantiles_match_numpy():
    values = with_gaps(intensities(gaps=0.3))
    shares = [0, 0.05, 0.5, 1]
    assert_allclose(column_quantiles(values, shares), np.nanquantile(values, shares, axis=0))
