import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from markerbench import PLSDA, PLSLDA
from markerbench.methods.pls import PlsOptions, _choose, fit_pls
from tests.simulation import correlated, training_set

SHAPES = [(90, 12), (30, 80)]


def nipals(values, targets, components):
    return PLSRegression(components, scale=False, tol=1e-22, max_iter=100_000).fit(values, targets)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("groups", [2, 4])
@pytest.mark.parametrize("components", [1, 3, 10])
def test_predictions_equal_nipals(shape, groups, components):
    values, labels = correlated(*shape, groups)
    new = correlated(20, shape[1], seed=1)[0]
    ours = PLSDA(latent_variables=components).fit(values, labels)
    theirs = nipals(values, np.eye(groups)[labels], components)
    assert_allclose(ours.estimate_labels(new), theirs.predict(new), atol=1e-7)


def test_unscaled_features_of_very_different_sizes_lose_no_accuracy():
    values, labels = correlated(200, 20)
    values *= np.logspace(5, 0, 20)
    ours = PLSDA(latent_variables=10).fit(values, labels).estimate_labels(values)[:, 1]
    assert_allclose(ours, nipals(values, labels, 10).predict(values), atol=1e-6)


@pytest.mark.parametrize("shape", SHAPES)
def test_q2_equals_refitting_on_each_inner_fold(shape):
    values, labels = correlated(*shape)
    training = training_set(values, labels)
    fit = fit_pls(training, PlsOptions())
    press = np.zeros(10)
    for rows in training.fitting_rows[:-1]:
        for count in range(10):
            predicted = nipals(values[rows], labels[rows], count + 1).predict(values[~rows])
            press[count] += ((predicted - labels[~rows]) ** 2).sum()
    assert_allclose(fit.details().q2, 1 - press / (labels.var() * len(labels)), atol=1e-8)
    assert fit.tuned["latent_variables"] == press.argmin() + 1


def test_chens_rule_stops_at_the_first_fall():
    q2 = np.array([0.2, 0.4, 0.35, 0.5])
    assert (_choose(q2, "first-fall"), _choose(q2, "best")) == (2, 4)
    assert _choose(np.sort(q2), "first-fall") == 4


@pytest.mark.parametrize("groups", [2, 3])
def test_scores_loadings_and_vip_follow_from_nipals(groups):
    values, labels = correlated(40, 25, groups)
    details = fit_pls(training_set(values, labels), PlsOptions(latent_variables=3)).details()
    theirs = nipals(values, np.eye(groups)[labels], 3)
    explained = (theirs.x_scores_**2).sum(axis=0) * (theirs.y_loadings_**2).sum(axis=0)
    vip = np.sqrt(25 * theirs.x_weights_**2 @ explained / explained.sum())
    assert_allclose(abs(details.scores), abs(theirs.x_scores_), atol=1e-6)
    assert_allclose(abs(details.loadings), abs(theirs.x_loadings_), atol=1e-6)
    assert_allclose(details.vip_cumulative, vip, atol=1e-6)
    assert_allclose(details.vip_first, 5 * abs(theirs.x_weights_[:, 0]), atol=1e-6)


def test_orthogonal_view_equals_trygg_and_wolds_algorithm():
    values, labels = correlated(40, 25)
    view = (
        fit_pls(training_set(values, labels), PlsOptions(latent_variables=3)).details().orthogonal
    )
    left = values - values.mean(axis=0)
    weight = left.T @ labels / np.linalg.norm(left.T @ labels)
    removed = []
    for _ in range(2):
        loading = left.T @ left @ weight
        across = loading - (weight @ loading) * weight
        removed.append(score := left @ across / np.linalg.norm(across))
        left = left - np.outer(score, score @ left) / (score @ score)
    assert_allclose(view.predictive_scores, left @ weight, atol=1e-8)
    assert_allclose(view.orthogonal_scores, removed[0], atol=1e-8)
    assert_allclose(view.correlations, np.corrcoef(left @ weight, values.T)[0, 1:], atol=1e-8)


def test_components_past_the_rank_give_least_squares():
    values, labels = correlated(40, 3)
    ours = PLSDA(latent_variables=8).fit(np.hstack([values, values]), labels)
    design = np.column_stack([values, np.ones(40)])
    assert ours.tuned_["latent_variables"] == 3
    assert_allclose(
        ours.estimate_labels(np.hstack([values, values]))[:, 1],
        design @ np.linalg.lstsq(design, labels)[0],
        atol=1e-9,
    )


@pytest.mark.parametrize("groups", [2, 3])
def test_pls_lda_is_lda_on_pls_scores(groups):
    values, labels = correlated(61, 30, groups)
    new = correlated(300, 30, groups, seed=1)[0]
    reduction = nipals(values, np.eye(groups)[labels], 4)
    theirs = LinearDiscriminantAnalysis().fit(reduction.transform(values), labels)
    ours = PLSLDA(latent_variables=4, priors="observed").fit(values, labels)
    assert (ours.predict(new) == theirs.predict(reduction.transform(new))).all()
