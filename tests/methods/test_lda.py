import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.covariance import ledoit_wolf
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

from markerbench import LDA, LDAPLS, PCALDA, PLSDA, ExLDAPLS, ShrinkageLDA
from markerbench.methods.lda import fisher_directions
from markerbench.methods.lda_pls import BlendOptions, find_ends, fit_ex_lda_pls
from tests.simulation import correlated, training_set


def unit(vector):
    return np.ravel(vector) / np.linalg.norm(vector)


def residuals_of(values, labels):
    return values - np.array([values[labels == group].mean(axis=0) for group in labels])


def difference_of(values, labels):
    return values[labels == 1].mean(axis=0) - values[labels == 0].mean(axis=0)


@pytest.mark.parametrize("scatter", ["total", "within"])
@pytest.mark.parametrize("priors", ["equal", "observed"])
@pytest.mark.parametrize("groups", [2, 4])
def test_lda_equals_scikit_learn(scatter, priors, groups):
    values, labels = correlated(160, 12, groups)
    keep = (labels > 0) | (np.arange(160) < 50)
    new = correlated(300, 12, groups, seed=1)[0]
    ours = LDA(scatter=scatter, priors=priors).fit(values[keep], labels[keep])
    equal = np.full(groups, 1 / groups) if priors == "equal" else None
    theirs = LinearDiscriminantAnalysis(priors=equal).fit(values[keep], labels[keep])
    mine, expected = ours.decision_function(new), theirs.decision_function(new)
    if groups > 2:
        mine, expected = np.diff(mine), np.diff(expected)
    assert_allclose(unit(mine), unit(expected), atol=1e-8)
    assert (ours.predict(new) == theirs.predict(new)).all()


@pytest.mark.parametrize("scatter", ["total", "within"])
@pytest.mark.parametrize("shape", [(20, 50), (24, 22), (24, 23), (26, 23), (60, 10)])
@pytest.mark.parametrize("duplicates", [False, True])
def test_directions_are_the_pseudo_inverse_on_every_inner_fold(scatter, shape, duplicates):
    values, labels = correlated(*shape)
    if duplicates:
        values[2], values[:, 4] = values[0], values[:, 3]
    training = training_set(values, labels)
    for fold, rows in enumerate(training.fitting_rows):
        part, own = values[rows], labels[rows]
        centred = residuals_of(part, own) if scatter == "within" else part - part.mean(axis=0)
        inverse = np.linalg.pinv(centred, rtol=1e-9)
        expected = inverse @ inverse.T @ difference_of(part, own)
        assert_allclose(unit(fisher_directions(training, scatter, fold)), unit(expected), atol=1e-6)


@pytest.mark.parametrize("shape", [(80, 10), (20, 60)])
def test_shrinkage_equals_ledoit_wolf_on_pooled_correlations(shape):
    values, labels = correlated(*shape)
    values *= np.linspace(1, 9, shape[1])
    residuals = residuals_of(values, labels)
    spread = residuals.std(axis=0)
    correlations, shrinkage = ledoit_wolf(residuals / spread)
    expected = np.linalg.solve(correlations, difference_of(values, labels) / spread) / spread
    ours = ShrinkageLDA().fit(values, labels)
    assert ours.tuned_["shrinkage"] == pytest.approx(shrinkage)
    assert_allclose(unit(ours.coef_), unit(expected), atol=1e-9)


@pytest.mark.parametrize("shape", [(80, 10), (40, 60)])
def test_pca_bayes_equals_a_scikit_learn_pipeline(shape):
    values, labels = correlated(*shape)
    theirs = make_pipeline(PCA(0.95), LinearDiscriminantAnalysis()).fit(values, labels)
    ours = PCALDA().fit(values, labels)
    assert_allclose(
        unit(ours.decision_function(values)), unit(theirs.decision_function(values)), atol=1e-8
    )


def ends_of(values, labels, **options):
    return find_ends(training_set(values, labels), BlendOptions(**options), 0)


@pytest.mark.parametrize("scatter", ["total", "within"])
def test_one_latent_variable_multiplies_the_lda_direction_by_the_scatter(scatter):
    values, labels = correlated(30, 50)
    ends = ends_of(values, labels, latent_variables=1, scatter=scatter)
    assert np.linalg.norm(ends.lda) == pytest.approx(1)
    assert ends.lda @ difference_of(values, labels) > 0
    assert_allclose(unit(ends.lda_pls), unit(np.cov(values.T) @ ends.lda), atol=1e-9)


def test_at_full_rank_lda_pls_is_lda():
    ends = ends_of(*correlated(60, 7), latent_variables=7)
    assert_allclose(ends.lda_pls, ends.lda, atol=1e-9)


@pytest.mark.parametrize(("shape", "scatter"), [((30, 50), "total"), ((80, 12), "within")])
def test_lda_pls_is_parallel_to_pls_da(shape, scatter):
    values, labels = correlated(*shape)
    ours = LDAPLS(latent_variables=3, scatter=scatter).fit(values, labels)
    assert_allclose(
        unit(ours.coef_), unit(PLSDA(latent_variables=3).fit(values, labels).coef_), atol=1e-9
    )


def test_the_ends_of_lambda_are_lda_and_lda_pls():
    values, labels = correlated(80, 12)
    for blend, end in [(0, LDA()), (1, LDAPLS(latent_variables=2))]:
        mixed = ExLDAPLS(blend=blend, latent_variables=2).fit(values, labels)
        assert_allclose(mixed.coef_, end.fit(values, labels).coef_, atol=1e-9)


@pytest.mark.parametrize("priors", ["equal", "observed"])
def test_the_lambda_search_equals_refitting(priors):
    values, labels = correlated(90, 20, effect=0.7)
    keep = (labels == 0) | (np.arange(90) < 50)
    values, labels = values[keep], labels[keep]
    training = training_set(values, labels, priors=priors)
    details = fit_ex_lda_pls(training, BlendOptions(latent_variables=1)).details()
    weights = training.weights(labels)
    for step in (0, 137, 500, 941, 1000):
        model = ExLDAPLS(latent_variables=1, blend=step / 1000, priors=priors)
        right = np.zeros(len(labels))
        for rows in training.fitting_rows[:-1]:
            right[~rows] = (
                model.fit(values[rows], labels[rows]).predict(values[~rows]) == labels[~rows]
            )
        recalled = model.fit(values, labels).predict(values) == labels
        assert details.inner_accuracy[0, step] == pytest.approx(np.average(right, weights=weights))
        assert details.training_accuracy[0, step] == pytest.approx(
            np.average(recalled, weights=weights)
        )
    tied = details.lambdas[np.isclose(details.inner_accuracy[0], details.inner_accuracy.max())]
    assert details.chosen[0] == tied[len(tied) // 2]


def crossed_strips(count, seed):
    """Like Tang's Figure 1: two long strips, each with a tail that pulls the LDA direction away."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % 2
    side = 2 * labels - 1
    along = rng.uniform(-4, 4, count) + 1.5 * side
    across = side * (0.15 + rng.uniform(0, 0.6, count))
    tail = rng.random(count) < 0.3
    along[tail] = side[tail] * rng.uniform(-4, -3, tail.sum())
    across[tail] = side[tail] * rng.uniform(0.15, 4, tail.sum())
    return np.column_stack([along, across]), labels


def test_a_lambda_between_the_ends_beats_both():
    training, test = crossed_strips(1224, 0), crossed_strips(5000, 1)
    tuned = ExLDAPLS(latent_variables=1).fit(*training)
    ends = [ExLDAPLS(latent_variables=1, blend=end).fit(*training).score(*test) for end in (0, 1)]
    assert 0 < tuned.tuned_["blend"] < 1
    assert tuned.score(*test) > max(ends)


def test_further_components_come_from_the_deflated_table():
    values, labels = correlated(80, 12)
    first = unit(LDAPLS(latent_variables=2).fit(values, labels).coef_)
    left = values - np.outer(values @ first, first)
    second = unit(LDAPLS(latent_variables=2).fit(left, labels).coef_)
    projected = np.column_stack([values @ first, left @ second])
    expected = LinearDiscriminantAnalysis().fit(projected, labels).decision_function(projected)
    ours = LDAPLS(latent_variables=2, components=2).fit(values, labels)
    assert_allclose(unit(ours.decision_function(values)), unit(expected), atol=1e-7)


def test_an_uninformative_feature_gives_scores_near_a_half():
    values, labels = correlated(200, 1, effect=0)
    scores = LDA().fit(values, labels).model_.scores(values)
    assert np.abs(scores - 0.5).max() < 1
