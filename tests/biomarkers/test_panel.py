from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks import panel as benchmark
from markerbench.biomarkers import PanelOptions, predict, predictive_values
from markerbench.biomarkers.decision import Decision, calibration_curve
from markerbench.biomarkers.panel import OPTIMISTIC
from markerbench.biomarkers.panel_fitting import within_one_standard_error
from markerbench.biomarkers.ridge import PENALTY
from markerbench.methods import METHODS
from markerbench.notices import InputError
from markerbench.output import panel_tables as tables
from tests.biomarkers.studies import dataset_of, intensities, panel_of


@pytest.fixture(scope="module")
def dataset():
    return intensities(80)


@pytest.fixture(scope="module")
def panel(dataset):
    return panel_of(dataset, size=3)


def test_the_model_is_scikit_learns_ridge_regression_up_to_calibration():
    labels = (np.arange(90) % 3 == 0).astype(int)
    values = np.random.default_rng(0).normal(size=(90, 3)) * [1, 5, 0.2] + labels[:, None]
    locked = panel_of(dataset_of(values, labels), features=("f0", "f1", "f2")).locked
    oracle = LogisticRegression(C=1 / PENALTY, class_weight="balanced", tol=1e-10)
    oracle.fit((values - values.mean(0)) / values.std(0), labels)
    expected = locked.decision.slope * oracle.coef_[0] / values.std(0)
    assert_allclose(locked.coefficients[0], expected, rtol=1e-5)


def test_the_exported_formula_gives_the_predicted_probabilities(dataset, panel):
    table = tables.panel_table(dataset, panel)
    assert set(table["feature"].values) == {"f0", "f1", "f2"}
    logs = np.log2(dataset.values[:, panel.locked.features])
    by_hand = expit(table["intercept"].values[0] + logs @ table["coefficient"].values)
    predictions = predict(panel.locked, dataset)
    assert_allclose(predictions.probabilities, by_hand)
    threshold = tables.panel_performance_table(panel)["threshold"].values[0]
    assert_array_equal(predictions.calls, by_hand > threshold)
    assert "× log2([f0])" in panel.locked.formula


def test_a_fixed_size_reports_its_point_on_the_curve(panel):
    assert panel.assessment.metrics["auc"] == panel.aucs[list(panel.sizes).index(3)]
    assert panel.summary.startswith("A panel of 3 features tells “case” from “control”")


def test_a_near_copy_of_a_chosen_feature_is_passed_over():
    labels, rng = np.arange(400) % 2, np.random.default_rng(0)
    values = rng.normal(size=(400, 5)) + labels[:, None] * [1.2, 0, 1, 0, 0]
    values[:, 1] = values[:, 0] + rng.normal(0, 0.01, 400)
    assert "f2" in panel_of(dataset_of(values, labels), size=2).locked.names


def test_noise_scores_near_a_half_though_features_and_size_are_chosen():
    rng = np.random.default_rng(0)
    panels = [
        panel_of(dataset_of(rng.normal(size=(40, 200)), np.arange(40) % 2)) for _ in range(16)
    ]
    reported = np.mean([each.assessment.metrics["auc"].value for each in panels])
    assert reported == pytest.approx(0.5, abs=0.06)
    assert reported < np.mean([max(auc.value for auc in each.aucs) for each in panels]) - 0.03
    assert sum("was not shown" in each.summary for each in panels) >= 14


def test_the_estimate_comes_true_on_fresh_samples():
    rng, scenario = (
        np.random.default_rng(0),
        benchmark.Scenario("", 1, options=PanelOptions(size=5)),
    )
    reported, fresh = np.mean([benchmark.trial(scenario, rng) for _ in range(10)], axis=0)[:2]
    assert reported == pytest.approx(fresh, abs=0.03)


def test_test_labels_have_no_say_in_the_calls(dataset):
    split = dataset.with_annotation("set", ["train"] * 60 + ["test"] * 20)
    groups = split.sample_annotations["group"]
    swapped = split.with_annotation("group", groups[:60] + groups[60:][::-1])
    first, second = (panel_of(each, "column:set").assessment for each in (split, swapped))
    assert_array_equal(first.confusion, second.confusion[::-1])
    assert first.metrics["auc"].value == pytest.approx(1 - second.metrics["auc"].value)


def test_the_suggestion_is_the_smallest_size_within_one_standard_error():
    # Hanley and McNeil's standard error of 0.9, with 50 a group, is 0.032.
    areas = np.array([0.86, 0.87, 0.9, 0.88])
    assert within_one_standard_error(areas, np.array([50, 50])) == 1


@pytest.mark.parametrize("method", METHODS)
def test_any_compared_method_makes_a_panel(dataset, method):
    panel = panel_of(dataset, "2", size=3, method=method)
    assert panel.assessment.metrics["auc"].value > 0.75
    assert bool(panel.locked.formula) == (method != "rf")


def test_a_hand_picked_panel_is_marked_everywhere(dataset, panel):
    picked = panel_of(dataset, features=("f7", 0, "f0"))
    assert picked.locked.names == ("f7", "f0")
    assert OPTIMISTIC in picked.summary
    assert picked.notices[0].message == OPTIMISTIC
    for table in (tables.panel_performance_table, tables.panel_sizes_table):
        assert set(table(picked)["caveat"].values) == {OPTIMISTIC}
        assert set(table(panel)["caveat"].values) == {""}


@pytest.mark.parametrize(("samples", "scheme"), [(4, "5"), (6, "loo"), (10, "holdout:0.3x3")])
def test_tiny_studies(samples, scheme):
    panel = panel_of(intensities(samples, features=3), scheme, size=5)
    assert len(panel.locked.features) == 3
    assert panel.notices[0].code == "smaller-panel"
    assert np.isfinite(panel.assessment.metrics["auc"].low)


def test_faults_are_named(dataset):
    with pytest.raises(InputError, match="3 groups"):
        panel_of(dataset_of(dataset.values, np.arange(80) % 3))
    with pytest.raises(InputError, match="0 features called “glucose”"):
        panel_of(dataset, features=("glucose",))
    with pytest.raises(InputError, match="cannot use “knn”"):
        panel_of(dataset, method="knn")
    constant = replace(dataset, values=np.c_[dataset.values[:, :-1], np.ones(80)])
    with pytest.raises(InputError, match="“f19” is filtered out"):
        panel_of(constant, features=("f0", "f19"))


@pytest.mark.parametrize("aim", ["youden", "sensitivity", "specificity"])
def test_thresholds_against_brute_force(aim):
    labels = np.arange(60) % 2
    scores = (np.random.default_rng(0).normal(size=60) + labels).round(1)

    def merit(calls):
        sensitivity, specificity = calls[labels == 1].mean(), 1 - calls[labels == 0].mean()
        return {
            "youden": sensitivity + specificity,
            "sensitivity": specificity * (sensitivity >= 0.9),
            "specificity": sensitivity * (specificity >= 0.9),
        }[aim]

    decision = Decision.learnt(scores, labels, np.ones(60), aim, 0.9)
    assert merit(decision.calls(scores)) == pytest.approx(max(merit(scores >= s) for s in scores))


def test_probabilities_are_calibrated():
    labels, weights = np.arange(20_000) % 2, np.ones(20_000)
    scores = np.random.default_rng(0).normal(size=20_000) + 2 * labels
    decision = Decision.learnt(scores, labels, weights, "youden", 0.9)
    assert (decision.slope, decision.intercept) == pytest.approx((2, -2), abs=0.06)
    curve = calibration_curve(decision.probabilities(scores), labels, weights, 20_000)
    assert len(curve.observed) == 10
    assert_allclose(curve.observed, curve.predicted, atol=0.03)


def test_predictive_values():
    # Of 1,000 people 100 are ill: 90 are found, with 180 false alarms.
    assert predictive_values(0.9, 0.8, 0.1) == pytest.approx((90 / 270, 720 / 730))
    assert np.isnan(predictive_values(0, 1, 0.1)[0])
