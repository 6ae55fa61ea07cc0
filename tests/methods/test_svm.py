import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_selection import RFE
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from markerbench import LinearSVM
from markerbench.methods.svm import RELATIVE_COSTS, SvmOptions, fit_svm
from tests.simulation import correlated, training_set


def libsvm(cost, weights="balanced"):
    return SVC(kernel="linear", C=cost, class_weight=weights, tol=1e-7)


@pytest.mark.parametrize("shape", [(40, 100), (70, 40), (200, 10), (300, 1)])
@pytest.mark.parametrize("cost", [1e-4, 0.01, 1, 30])
@pytest.mark.parametrize("priors", ["equal", "observed"])
def test_decision_values_equal_libsvm(shape, cost, priors):
    values, labels = correlated(*shape)
    keep = (labels == 0) | (np.arange(shape[0]) < 0.6 * shape[0])
    ours = LinearSVM(cost=cost, priors=priors).fit(values[keep], labels[keep])
    theirs = libsvm(cost, "balanced" if priors == "equal" else None).fit(values[keep], labels[keep])
    offset = 0
    if cost == 1e-4 and priors == "equal":
        # Every sample is inside the margin, so a whole range of intercepts is optimal.
        # LIBSVM's rounding picks an end of it, which calls everyone a control; we take the middle.
        offset = theirs.intercept_ - ours.intercept_
        assert 0.2 < ours.predict(values).mean() < 0.8
    mine = ours.decision_function(values) + offset
    assert_allclose(mine, theirs.decision_function(values), atol=2e-3)


def test_more_groups_are_one_against_the_rest():
    values, labels = correlated(90, 20, groups=3)
    theirs = OneVsRestClassifier(libsvm(0.1)).fit(values, labels)
    ours = LinearSVM(cost=0.1).fit(values, labels)
    assert_allclose(ours.decision_function(values), theirs.decision_function(values), atol=2e-3)
    assert (ours.predict(values) == theirs.predict(values)).all()


@pytest.mark.parametrize("shape", [(30, 40), (120, 15)])
@pytest.mark.parametrize("seed", range(3))
def test_elimination_order_equals_scikit_learns_rfe(shape, seed):
    values, labels = correlated(*shape, seed=seed)
    theirs = RFE(libsvm(0.1), n_features_to_select=1).fit(values, labels).ranking_
    ours = LinearSVM(cost=0.1, elimination_step=0).fit(values, labels).feature_importances_
    assert list(np.argsort(-ours)) == list(np.argsort(theirs))


def test_the_tuned_cost_is_as_good_as_the_best_of_a_grid_search():
    values, labels = correlated(120, 30, effect=0.8)
    training = training_set(values, labels)
    costs = RELATIVE_COSTS / values.var(axis=0).sum()

    def inner_auc(cost):
        return np.mean(
            [
                roc_auc_score(
                    labels[~rows],
                    libsvm(cost).fit(values[rows], labels[rows]).decision_function(values[~rows]),
                )
                for rows in training.fitting_rows[:-1]
            ]
        )

    areas = [inner_auc(cost) for cost in costs]
    assert np.ptp(areas) > 0.02
    assert inner_auc(fit_svm(training, SvmOptions()).tuned["cost"]) >= max(areas) - 0.003
