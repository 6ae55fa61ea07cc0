"""What must hold whichever steps are on."""

import dataclasses
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from markerbench.design import Design
from markerbench.notices import InputError
from markerbench.output.archive import FileKind, load_archive, save_archive
from markerbench.preprocessing import STEPS, Pipeline, Preprocessing, Stage, describe, prepare_new
from tests.preprocessing.tables import RUN, fitted, instrument_run, spectra, table, with_values

TABLE_SETTINGS = [
    {},
    {"table_kind": "intensities", "detection_rate": 100, "low_variance": 25},
    {"qc_correction": "drift", "qc_rsd_limit": 4, "blank_ratio": 3},
    {"qc_correction": "batch"},
    *({"normalisation": name} for name in ("total", "median", "pqn")),
    {"normalisation": "standard", "internal_standard": "f0"},
    {"normalisation": "column", "normalisation_column": "Weight"},
    {"imputation": "minimum", "minimum_fraction": 0.5},
    {"imputation": "median", "scaling": "range"},
    {"imputation": "knn", "neighbours": 3},
    {"transform": "glog", "scaling": "pareto"},
    {"transform": "sqrt", "scaling": "centre"},
    {"transform": "none", "batch_centring": True},
    {"table_kind": "logged", "log_base": "10", "normalisation": "pqn", "imputation": "minimum"},
]
SPECTRA_SETTINGS = [
    {"crop_from": 700, "crop_to": 1600, "scatter": "msc"},
    {"baseline": True, "baseline_stiffness": 4, "scatter": "snv"},
    {"smoothing": True, "smoothing_window": 7, "smoothing_degree": 3, "derivative": 1},
    {"normalisation": "total"},
]
every_step = pytest.mark.parametrize("settings", TABLE_SETTINGS + SPECTRA_SETTINGS, ids=str)


def study_for(settings):
    if settings in TABLE_SETTINGS:
        dataset, design = instrument_run(), RUN
    else:
        dataset, design = spectra(), Design()
    if "log_base" in settings:
        dataset = with_values(dataset, np.log10(np.where(dataset.values, dataset.values, np.nan)))
    study = np.flatnonzero(dataset.is_kind("study"))
    # The first row is held out, because a library may start from it.
    return dataset, design, np.delete(study, np.s_[::4]), study[::4]


def test_these_settings_cover_every_declared_one():
    used = {key for settings in TABLE_SETTINGS + SPECTRA_SETTINGS for key in settings}
    assert [key for step in STEPS for key in step.settings] == list(Preprocessing.model_fields)
    assert used == set(Preprocessing.parameters()) == set(Preprocessing.model_fields)


@every_step
def test_nothing_is_learnt_from_held_out_rows(settings):
    dataset, design, train, test = study_for(settings)
    changed = dataset.values.copy()
    rng = np.random.default_rng(1)
    changed[test[:-1]] *= rng.uniform(0.3, 1.5, changed[test[:-1]].shape)
    changed[test[0], ::2] = np.nan
    results = []
    for each in (dataset, with_values(dataset, changed)):
        prepared, pipeline = fitted(each, train, design, len(train) - 2, **settings)
        assert not [notice for notice in prepared.notices if notice.code == "step-skipped"]
        results.append(pipeline.apply(prepared, np.append(train, test[-1])))
    np.testing.assert_array_equal(*results)


@every_step
def test_a_row_comes_out_the_same_alone_and_among_others(settings):
    dataset, design, train, test = study_for(settings)
    prepared, pipeline = fitted(dataset, train, design, **settings)
    for stage in get_args(Stage):
        together = pipeline.apply(prepared, test, stage)
        alone = [pipeline.apply(prepared, np.array([row]), stage)[0] for row in test]
        np.testing.assert_array_equal(together, alone)
        assert together.flags.c_contiguous
        assert stage == "normalised" or np.isfinite(together).all()
    np.testing.assert_allclose(pipeline.apply(prepared, train).mean(axis=0), 0, atol=1e-6)


@every_step
def test_a_saved_pipeline_gives_the_same_numbers_from_only_the_needed_columns(settings, tmp_path):
    dataset, design, train, test = study_for(settings)
    prepared, pipeline = fitted(dataset, train, design, **settings)
    panel = [1, 3]
    needed = pipeline.needs(pipeline.features[panel])[::-1]
    new = dataclasses.replace(
        dataset,
        values=dataset.values[:, needed],
        feature_names=tuple(dataset.feature_names[column] for column in needed),
        axis=None,
    )
    columns = np.full(dataset.n_features, -1)
    columns[needed] = np.arange(len(needed))
    path, kind = tmp_path / "pipeline", FileKind("pipeline", 1)
    save_archive(pipeline, path, kind)
    saved = load_archive(Pipeline, path, kind)
    again = saved.apply(prepare_new(saved, new, design, columns), test)
    np.testing.assert_allclose(again[:, panel], pipeline.apply(prepared, test)[:, panel], 1e-9)


@every_step
def test_the_methods_text_tells_each_choice_from_the_default(settings):
    dataset, design, train, _ = study_for(settings)
    chosen, default = (fitted(dataset, train, design, **each)[0] for each in (settings, {}))
    assert (describe(chosen.options) == describe(default.options)) == (not settings)


@pytest.mark.parametrize("kind", ["intensities", "logged", "spectra"])
@given(
    values=arrays(float, (8, 7), elements=st.sampled_from([np.nan, 0, 0.1, -2, 1, 3, 1e-9, 40])),
    settings=st.sampled_from(
        [
            *TABLE_SETTINGS[3:-1],
            {"scatter": "msc"},
            {"log_base": "2", "normalisation": "pqn"},
            {"baseline": True, "scatter": "snv"},
        ]
    ),
)
def test_awkward_values_give_finite_numbers_or_a_message(kind, values, settings):
    dataset = table(values, Batch="aaaabbbc", Order=range(8), Weight=[1, 2, 0, "", 1, 1, 1, -1])
    try:
        prepared, pipeline = fitted(dataset, range(5), RUN, 2, **{**settings, "table_kind": kind})
    except InputError as error:
        assert "No feature is left" in str(error) or "positive number" in str(error)
    else:
        assert np.isfinite(pipeline.apply(prepared, np.arange(8))).all()
