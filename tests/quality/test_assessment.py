import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import variation
from sklearn.decomposition import PCA

from markerbench.design import Design, Exclusion
from markerbench.examples import urine_study
from markerbench.notices import InputError
from markerbench.output.quality_tables import processed_table, sample_quality_table
from markerbench.output.table import write_csv
from markerbench.preprocessing import Preprocessing
from markerbench.quality import assess_quality
from markerbench.quality.components import principal_components
from markerbench.quality.maps import missing_map
from tests.preprocessing.tables import RUN, instrument_run, intensities, spectra, table
from tests.quality.studies import GROUPS, logs, study


def assess(dataset, design=Design(), **options):  # noqa: B008
    return assess_quality(dataset, design, Preprocessing(**options))


@pytest.mark.parametrize("features", [12, 80])
def test_components_match_scikit_learn_and_qcs_are_only_projected(features):
    quality = assess(table(intensities(40, features), ["study"] * 35 + ["qc"] * 5))
    values, found = quality.processed(), quality.components
    reference = PCA(10, svd_solver="full").fit(values[:35])
    assert_allclose(found.scores, reference.transform(values), atol=1e-9)
    assert_allclose(found.loadings, reference.components_.T, atol=1e-9)
    assert_allclose(found.explained, reference.explained_variance_ratio_)
    model = PCA(found.modelled, whiten=True, svd_solver="full").fit(values[:35])
    whitened = model.transform(values)
    assert_allclose(found.t2, np.square(whitened).sum(axis=1))
    assert_allclose(
        found.residuals, np.linalg.norm(values - model.inverse_transform(whitened), axis=1)
    )


def test_the_limits_hold_their_levels_on_normal_data():
    rng = np.random.default_rng(0)
    outside = []
    for _ in range(200):
        values = logs(rng, 50, 40)
        found = principal_components(values - values.mean(axis=0), np.ones(50, dtype=bool))
        ellipse = np.square(found.scores[:, :2] / found.radii[:2]).sum(axis=1) > 1
        outside.append([ellipse, found.t2 > found.t2_limit, found.residuals > found.residual_limit])
    ellipse, t2, residual = np.mean(outside, axis=(0, 2))
    assert 0.04 < ellipse < 0.06
    assert 0.005 < t2 < 0.015
    assert 0.005 < residual < 0.03


def test_an_outlier_is_flagged_and_can_be_excluded():
    dataset = study()
    values = dataset.values.copy()
    values[5, ::2] *= 30
    dataset = table(values, Group=dataset.annotation("Group"))
    assert 5 in assess(dataset, GROUPS).outliers
    for design in (GROUPS, Design()):
        quality = assess(dataset, design.changed(exclusions=[Exclusion(row=5, reason="spilt")]))
        assert 5 not in quality.rows
        assert any("s5 (spilt)" in notice.message for notice in quality.notices)


def test_only_the_compared_groups_and_the_qcs_are_shown():
    dataset = urine_study()
    groups = np.array(dataset.annotation("Group"))
    compared = tuple(sorted(set(groups) - {"QC"}))[:2]
    quality = assess(dataset, Design(group="Group", groups=compared))
    assert set(groups[quality.rows]) == {*compared, "QC"}


def test_totals_and_qc_rsd_before_and_after():
    dataset = instrument_run()
    quality = assess(dataset, RUN, qc_correction="drift", normalisation="total")
    assert_allclose(quality.totals.before, dataset.values[quality.rows].sum(axis=1))
    assert_allclose(quality.totals.after, quality.totals.after[0])
    qcs = dataset.values[dataset.is_kind("qc")]
    assert_allclose(quality.qc_rsd.before, 100 * variation(qcs, ddof=1))
    assert np.median(quality.qc_rsd.after) < np.median(quality.qc_rsd.before) / 3
    assert f"against {np.median(quality.qc_rsd.before):.1f}%" in quality.summary
    assert_allclose(
        quality.distributions.after[:, 2], np.median(quality.processed("transformed"), axis=1)
    )


def test_run_order_follows_batches_only_where_the_count_restarts():
    values = intensities(4)
    for order, expected in (([1, 2, 2, 1], [1, 4, 2, 3]), ([40, 10, 30, 20], [4, 1, 3, 2])):
        assert list(assess(table(values, Batch="abab", Order=order), RUN).run_order) == expected


@pytest.mark.parametrize("shape", [(5, 7), (1300, 1201)])
def test_the_missing_map_is_bounded_and_loses_no_cell(shape):
    missing = np.random.default_rng(0).random(shape) < 0.2
    found = missing_map(missing)
    assert found.shares.shape == tuple(min(size, 600) for size in shape)
    areas = np.outer(np.diff(found.row_edges), np.diff(found.feature_edges))
    assert (found.shares * areas).sum() == pytest.approx(missing.sum())
    assert found.shares[-1, -1] == missing[found.row_edges[-2] :, found.feature_edges[-2] :].mean()


def test_the_heat_map_is_bounded_and_brings_like_rows_together():
    values = intensities(400, 150)
    odd = np.random.default_rng(0).random(400) < 0.5
    values[odd, 100:] *= 50
    quality = assess(table(values))
    found = quality.heat_map
    assert found.values.shape == (300, 100)
    assert set(range(100, 150)) <= set(found.features)
    assert np.diff(odd[found.rows]).sum() == 1
    assert_allclose(
        found.values, quality.processed()[np.ix_(found.rows, found.features)], atol=1e-9
    )
    assert (found.row_tree[..., 0].min(), found.row_tree[..., 0].max()) == (0, 299)


def test_spectra_keep_their_axis_before_and_after():
    dataset = spectra()
    found = assess(dataset, crop_to=1000, scatter="snv").spectra
    assert_allclose(found.values.before, dataset.values)
    assert_allclose(found.axis.after, np.arange(1000, 599, -10))
    assert_allclose(found.values.after.std(axis=1), 1)


@pytest.mark.parametrize("shape", [(3, 1), (3, 5), (4, 2), (30, 1)])
def test_the_smallest_tables(shape):
    found = assess(table(intensities(*shape))).components
    assert found.explained.sum() == pytest.approx(1)
    assert np.isfinite([*found.t2, *found.radii, found.t2_limit, found.residual_limit]).all()


def test_two_samples_are_refused():
    with pytest.raises(InputError, match="at least 3"):
        assess(table(intensities(2)))


def test_the_tables(tmp_path):
    dataset = instrument_run()
    quality = assess(dataset, RUN, blank_ratio=3)
    write_csv(processed_table(dataset, quality, "imputed"), tmp_path / "processed.csv")
    with (tmp_path / "processed.csv").open(encoding="utf-8-sig") as file:
        header, *lines = csv.reader(file)
    assert header[:6] == ["sample", "Batch", "Order", "Weight", "f0", "f2"]
    assert [line[0] for line in lines[:2]] == ["s0", "s2"]  # the blank between them is gone
    assert float(lines[1][4]) == dataset.values[2, 0]
    assert_allclose(
        sample_quality_table(dataset, quality)["pc1"].values, quality.components.scores[:, 0]
    )
