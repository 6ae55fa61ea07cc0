import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn import metrics

from markerbench import compare
from markerbench.design import Cohort
from markerbench.roc import aucs, roc_curve
from markerbench.validation.intervals import holm, share_interval
from markerbench.validation.metrics import HeldOut, auc_estimate, auc_parts
from markerbench.validation.splits import Split
from tests.simulation import correlated, dataset_of, settings_for


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1, max_size=40))
def test_auc_and_curve_equal_scikit_learns_with_ties(pairs):
    scores, is_case = map(np.array, zip(*pairs, (3, True), (3, False), strict=True))
    assert aucs(scores[None], is_case)[0] == pytest.approx(metrics.roc_auc_score(is_case, scores))
    expected = metrics.roc_curve(is_case, scores, drop_intermediate=False)[:2]
    assert_allclose(roc_curve(scores, is_case), expected)


@pytest.mark.parametrize("groups", [2, 3])
def test_metrics_follow_from_the_held_out_predictions(groups):
    values, labels = correlated(71, 20, groups)
    dataset = dataset_of(values, labels)
    evaluation = compare(dataset, settings_for(dataset, ["pls"], schemes=["4x2"])).main
    held_out, found = evaluation.held_out, evaluation.performances["pls"]
    truth, predicted = held_out.labels, found.predicted
    splits = map(slice, held_out.bounds[:-1], held_out.bounds[1:])
    areas = [metrics.roc_auc_score(np.eye(groups)[truth[s]], found.scores[s]) for s in splits]
    average = "binary" if groups == 2 else "macro"
    cases = [1] if groups == 2 else range(groups)
    recalls = np.array([np.mean(predicted[truth == g] == g) for g in cases])
    rejections = np.array([np.mean(predicted[truth != g] != g) for g in cases])
    expected = {
        "auc": np.mean(areas),
        "accuracy": metrics.accuracy_score(truth, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
        "sensitivity": metrics.recall_score(truth, predicted, average=average),
        "specificity": rejections.mean(),
        "g_mean": np.sqrt(recalls * rejections).mean(),
        "f1": metrics.f1_score(truth, predicted, average=average),
    }
    assert {key: found.metrics[key].value for key in expected} == pytest.approx(expected)
    assert (found.confusion == metrics.confusion_matrix(truth, predicted)).all()
    assert metrics.auc(*found.roc.T) == pytest.approx(expected["auc"], abs=0.004)


def one_test_set(labels, subjects):
    rows = np.arange(len(labels))
    return HeldOut.of([Split(rows[:0], rows)], Cohort(rows, labels, subjects, ("a", "b")))


def test_a_single_test_set_has_delongs_variance_whatever_its_replicates():
    labels = np.arange(50) % 3 // 2
    score = np.random.default_rng(0).normal(size=50) + labels
    wins = score[labels == 1, None] > score[labels == 0]
    delong = sum(wins.mean(axis=a).var(ddof=1) / wins.shape[1 - a] for a in (0, 1))
    for copies in (1, 3):
        subjects = np.repeat(np.arange(50), copies)
        scores = np.column_stack([-score, score])[subjects]
        influences = auc_parts(one_test_set(labels[subjects], subjects), scores).influences
        assert influences @ influences == pytest.approx(delong, rel=1e-9 if copies == 1 else 0.05)


def test_a_perfect_score_keeps_an_interval_that_narrows_with_subjects():
    lows = []
    for size in (6, 20, 200):
        labels = np.arange(size) % 2
        held_out = one_test_set(labels, np.arange(size))
        lows.append(auc_estimate(held_out, auc_parts(held_out, np.eye(2)[labels])).low)
    assert 0.4 < lows[0] < lows[1] < lows[2] < 1


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_wilsons_interval(hits):
    ours = share_interval(hits / 20, 20)
    assert (ours.low, ours.high) == pytest.approx(
        binomtest(hits, 20).proportion_ci(method="wilson")
    )


def test_a_named_test_set_gets_wilsons_interval_and_one_random_holdout_a_wider_one():
    values, labels = correlated(120, 10)
    dataset = dataset_of(values, labels, side=["train"] * 80 + ["test"] * 40)
    settings = settings_for(dataset, ["lda"], schemes=["column:side", "holdout:0.33x1"])
    named, drawn = (each.performances["lda"] for each in compare(dataset, settings).evaluations)

    def intervals(found):
        ours, cases = found.metrics["sensitivity"], found.confusion[1]
        return [ours.low, ours.high], binomtest(cases[1], cases.sum()).proportion_ci(
            method="wilson"
        )

    assert_allclose(*intervals(named))
    ours, wilsons = intervals(drawn)
    assert np.ptp(ours) > 1.25 * np.ptp(wilsons)


def test_holm():
    assert_allclose(holm(np.array([0.01, 0.04, 0.03, 0.005])), [0.03, 0.06, 0.06, 0.02])
