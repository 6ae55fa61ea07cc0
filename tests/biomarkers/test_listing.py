from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.metrics import roc_auc_score

from markerbench import biomarkers
from markerbench.biomarkers import MarkerFilter, filter_biomarkers, in_top
from markerbench.biomarkers.ranking import nogueira_stability
from markerbench.notices import InputError
from markerbench.output.biomarker_tables import agreement_table, biomarkers_table
from markerbench.output.table import write_csv
from tests.biomarkers.studies import biomarkers_of, dataset_of, fitted

LABELS = np.arange(60) % 2
RAW = {"table_kind": "intensities"}


@pytest.fixture(scope="module")
def dataset():
    """Feature 1 is up, 2 is down, 4 follows 3, and 0 is constant and so filtered out."""
    logs = 10 + np.random.default_rng(0).normal(size=(60, 30))
    logs[:, 1:3] += LABELS[:, None] * [2, -2]
    logs[:, 4] = 0.2 * logs[:, 4] - logs[:, 3] + 20
    logs[:, 0] = 10
    return replace(
        dataset_of(2**logs, LABELS),
        feature_annotations={"m/z": tuple(str(100 + each) for each in range(30))},
        identified=np.arange(30) % 2 == 0,
    )


@pytest.fixture(scope="module")
def importances():
    rng = np.random.default_rng(1)
    scales = {"rf": 100, "pls": 2, "lda": 1}
    return {key: np.r_[np.nan, rng.random(29).round(1) * top] for key, top in scales.items()}


@pytest.fixture(scope="module")
def found(dataset, importances):
    return biomarkers_of(dataset, importances, preprocessing=RAW)


def test_the_consensus_is_a_geometric_mean_without_lda(dataset, importances, found):
    ranks = {key: stats.rankdata(-each[1:]) for key, each in importances.items()}
    assert_allclose(found.consensus[1:], stats.gmean([ranks["rf"], ranks["pls"]]))
    places = [(not found.grades[each], found.consensus[each].round(9)) for each in found.order]
    assert places == sorted(places)
    assert places[0][0] != places[-1][0]
    assert_allclose(biomarkers_of(dataset, {"lda": importances["lda"]}).consensus[1:], ranks["lda"])


def test_rank_agreement_is_spearman_of_the_importances(importances, found):
    lists = np.array([-found.p_values, *importances.values()]).T
    assert_allclose(found.agreement.correlations, stats.spearmanr(lists[1:])[0])
    assert_allclose(found.identified_agreement.correlations, stats.spearmanr(lists[2::2])[0])
    assert agreement_table(found.agreement)["ranking"].values[:2] == ["Test", "Random forest"]


def test_selection_frequency_and_stability(dataset, importances):
    folds = np.zeros((4, 30))
    folds[:, 0], folds[:, 1], folds[:3, 2], folds[3, 3] = np.nan, 2, 1, 1
    found = biomarkers_of(dataset, importances, {"rf": folds}, top=2)
    assert_allclose(found.selection_frequencies[:5], [np.nan, 1, 0.75, 0.25, 0])
    # For lists of equal length it is the mean of Kuncheva's index over all pairs of lists.
    chance = 2 * 2 / 29
    assert found.stability == pytest.approx((1.5 - chance) / (2 - chance))
    assert nogueira_stability(np.array([1.0, 0, 0]), 5) == 1


def test_effects(dataset, found):
    cases, controls = dataset.values[1::2, 1:], dataset.values[::2, 1:]
    assert_allclose(found.log2_fold_changes[1:], np.log2(cases.mean(0) / controls.mean(0)))
    t_values = stats.ttest_ind(np.log(cases), np.log(controls)).statistic
    assert_allclose(found.effect_sizes[1:], t_values * np.sqrt(2 / 30) * (1 - 3 / 231))
    areas = np.array([roc_auc_score(LABELS, column) for column in dataset.values.T[1:]])
    assert_allclose(found.aucs[1:], np.maximum(areas, 1 - areas))


def test_fold_changes_take_zeros_gaps_and_stray_negatives_as_a_fifth_of_the_least(dataset):
    values = dataset.values[:, 1:].copy()
    values[LABELS == 0, 0], values[:4, 1], values[3, 2] = 0, np.nan, -5
    filled = np.where(values > 0, values, np.where(values > 0, values, np.inf).min(axis=0) / 5)
    expected = np.log2(filled[1::2].mean(axis=0) / filled[::2].mean(axis=0))
    assert_allclose(biomarkers_of(dataset_of(values, LABELS)).log2_fold_changes, expected)


@pytest.mark.parametrize("true", [0.75, 0.95])
def test_the_interval_of_a_features_auc_covers_the_truth(true):
    shift = np.sqrt(2) * stats.norm.ppf(true)
    values = np.random.default_rng(0).normal(size=(60, 2000)) + shift * LABELS[:, None]
    found = biomarkers_of(dataset_of(values, LABELS), latent=False)
    assert 0.935 < ((found.auc_lows < true) & (true < found.auc_highs)).mean() < 0.995


def test_a_logged_table_has_fold_changes_only_with_its_base(dataset, found):
    logged = replace(dataset, values=np.log10(dataset.values))
    unnamed = biomarkers_of(logged, preprocessing={"table_kind": "logged"})
    assert np.isnan(unnamed.log2_fold_changes).all()
    assert_allclose(unnamed.differences, found.differences * np.log10(2))
    named = biomarkers_of(logged, preprocessing={"table_kind": "logged", "log_base": "10"})
    assert_allclose(named.log2_fold_changes, found.log2_fold_changes)
    with pytest.raises(InputError, match="log base"):
        filter_biomarkers(logged, unnamed, MarkerFilter(fold_change=2))


def test_with_three_groups_effects_are_of_the_group_that_differs_most():
    labels = np.arange(60) % 3
    logs = np.random.default_rng(0).normal(10, 0.1, (60, 2)) + np.eye(3)[labels][:, 1:] * [1, -2]
    dataset = dataset_of(2**logs, labels)
    table = biomarkers_table(dataset, biomarkers_of(dataset, preprocessing=RAW), ())
    assert table["compared_group"].values == ["other", "case"]
    assert table["higher_in"].values == ["control", "case"]
    assert_allclose(table["log2_fold_change"].values, [-2, 1], atol=0.1)
    assert_allclose(table["auc"].values, 1)


def test_the_summary_says_when_there_is_no_signal(dataset, found):
    assert found.summary.startswith("2 of 29 features differ between “control” and “case”")
    noise = dataset_of(dataset.values[:, 5:], LABELS)
    assert biomarkers_of(noise).summary.startswith("No feature differs")


def test_any_rows_of_the_export_carry_the_rule_and_annotations(dataset, found, tmp_path):
    write_csv(biomarkers_table(dataset, found, ()).take([3, 7]), tmp_path / "list.csv")
    frame = pd.read_csv(tmp_path / "list.csv")
    features = found.order[[3, 7]]
    assert list(frame["rank"]) == [4, 8]
    assert list(frame["m/z"]) == list(100 + features)
    assert set(frame["evidence_rule"]) == {found.rule}
    assert_allclose(frame["q_value"], found.q_values[features])
    assert_allclose(frame["importance_pls"], found.importances["pls"][features])


def test_filters(dataset, importances, found):
    def passing(**conditions):
        return set(found.order[filter_biomarkers(dataset, found, MarkerFilter(**conditions))])

    assert passing(grade="graded") == passing(q_below=0.05) == {1, 2}
    assert passing(fold_change=3, identified_only=True) == {2}
    assert passing(top=5) == set(found.order[:5])
    customary = (found.p_values < 0.5) & (importances["pls"] > 1) & (importances["rf"] > 50)
    assert passing(p_below=0.5, vip_above=1, forest_above=50) == set(np.flatnonzero(customary))
    assert customary.any()
    assert_array_equal(np.flatnonzero(in_top(found, 2)["test"]), [1, 2])
    with pytest.raises(InputError, match="PLS-DA"):
        filter_biomarkers(dataset, biomarkers_of(dataset), MarkerFilter(vip_above=1))


def test_views(dataset, found):
    cohort, prepared, pipeline = fitted(dataset, **RAW)
    values = biomarkers.tested_values(cohort, prepared, pipeline)
    closest, correlations = biomarkers.correlated_features(values, cohort, 3, count=50)
    assert (closest[0], len(closest)) == (4, 28)
    assert correlations[0] < -0.95
    false, true = biomarkers.feature_roc(values, cohort, found, 2)
    assert np.trapezoid(true, false) == pytest.approx(found.aucs[2])
    heat = biomarkers.heat_map(values, cohort, found, np.array([2, 1]))
    assert list(heat.features) == [1, 2]
    assert_allclose(heat.values[0], stats.zscore(np.r_[values[::2, 1], values[1::2, 1]], ddof=1))
