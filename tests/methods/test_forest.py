import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import recall_score, roc_auc_score

from markerbench import RandomForest
from markerbench.methods.forest import ForestOptions, bootstrap, fit_forest, grow_forest
from markerbench.methods.growing import LEAF
from markerbench.methods.trees import ForestModel
from markerbench.notices import InputError
from tests.simulation import correlated, training_set


def impurity(labels, weights):
    totals = np.bincount(labels, weights)
    return totals.sum() - (totals**2).sum() / totals.sum()


def gain(labels, weights, left):
    sides = (impurity(labels[side], weights[side]) for side in (left, ~left))
    return impurity(labels, weights) - sum(sides)


@given(
    seed=st.integers(0, 10_000),
    samples=st.integers(6, 150),
    groups=st.integers(2, 5),
    levels=st.sampled_from([2, 5, 10_000]),
    node_size=st.integers(1, 4),
)
def test_every_split_is_the_best_that_brute_force_finds(seed, samples, groups, levels, node_size):
    rng = np.random.default_rng(seed)
    values = rng.integers(levels, size=(samples, 4)).astype(float)
    labels = rng.permutation(np.arange(samples) % groups)
    training = training_set(values, labels, priors="observed")
    draws = bootstrap(training, 2)
    model, gini = grow_forest(training, draws, ForestOptions(candidates=4, node_size=node_size))
    gains = np.zeros(4)
    pending = [(root, np.flatnonzero(w), w) for root, w in zip(model.roots, draws, strict=True)]
    while pending:
        node, rows, weights = pending.pop()
        cuts = [column <= level for column in values[rows].T for level in np.unique(column)]
        allowed = [left for left in cuts if min(left.sum(), (~left).sum()) >= node_size]
        totals = np.bincount(labels[rows], weights[rows], groups)
        if (feature := model.features[node]) == LEAF:
            assert np.count_nonzero(totals) == 1 or not allowed
            assert totals[model.children[node]] == totals.max()
            continue
        column = values[rows, feature]
        left = column <= model.thresholds[node]
        made = gain(labels[rows], weights[rows], left)
        assert min(left.sum(), (~left).sum()) >= node_size
        assert model.thresholds[node] == (column[left].max() + column[~left].min()) / 2
        assert made == pytest.approx(max(gain(labels[rows], weights[rows], c) for c in allowed))
        gains[feature] += made
        child = model.children[node]
        pending += [(child, rows[left], weights), (child + 1, rows[~left], weights)]
    assert_allclose(gini, gains, atol=1e-9)


@pytest.mark.parametrize("groups", [2, 3])
def test_scores_and_importances_agree_with_scikit_learn(groups):
    values, labels = correlated(750, 30, groups)
    train, test = np.s_[:150], np.s_[150:]
    ours = RandomForest(trees=600, priors="observed").fit(values[train], labels[train])
    theirs = RandomForestClassifier(600, random_state=0).fit(values[train], labels[train])
    mine, expected = ours.predict_proba(values[test]), theirs.predict_proba(values[test])
    truth = np.eye(groups)[labels[test]]
    assert roc_auc_score(truth, mine) == pytest.approx(roc_auc_score(truth, expected), abs=0.01)
    assert abs(mine - expected).mean() < 0.025
    shares = ours.feature_importances_ / ours.feature_importances_.sum()
    assert_allclose(shares, theirs.feature_importances_, atol=0.012)


def test_out_of_bag_error_estimates_the_error_on_new_samples():
    values, labels = correlated(2400, 20, effect=1.2)
    fit = fit_forest(training_set(values[:400], labels[:400]), ForestOptions())
    fresh = (fit.model.scores(values[400:]).argmax(axis=1) != labels[400:]).mean()
    assert fit.details().error_by_trees[-1] == pytest.approx(fresh, abs=0.04)


def test_replicates_do_not_leak_into_the_out_of_bag_error():
    values, labels = correlated(80, 30, effect=0)
    subjects = np.repeat(np.arange(80), 3)
    fit = fit_forest(training_set(values[subjects], labels[subjects], subjects), ForestOptions())
    assert fit.details().error_by_trees[-1] > 0.35


def test_out_of_bag_error_holds_for_pairs():
    values, labels = correlated(2400, 20, effect=1.5)
    subjects = np.arange(2400) // 2
    values += np.random.default_rng(1).normal(size=(1200, 20))[subjects]
    fit = fit_forest(training_set(values[:400], labels[:400], subjects[:400]), ForestOptions())
    fresh = (fit.model.scores(values[400:]).argmax(axis=1) != labels[400:]).mean()
    assert fit.details().error_by_trees[-1] == pytest.approx(fresh, abs=0.04)


def test_shuffling_losses_agree_with_shuffling_whole_columns():
    values, labels = correlated(120, 6, effect=1.5)
    training, rng = training_set(values, labels), np.random.default_rng(0)
    draws = bootstrap(training, 400)
    model, _ = grow_forest(training, draws, ForestOptions())
    expected = np.zeros(6)
    for tree, unseen in enumerate(draws == 0):
        before = (model.votes(values[unseen])[tree] == labels[unseen]).mean()
        for feature in range(6):
            shuffled = values[unseen]
            rng.shuffle(shuffled[:, feature])
            expected[feature] += before - (model.votes(shuffled)[tree] == labels[unseen]).mean()
    seeds = rng.integers(2**64, size=400, dtype=np.uint64)
    mean, _ = model.shuffling_losses(values, labels, np.ones(120), draws == 0, seeds)
    assert expected.max() / 400 > 0.05
    assert_allclose(mean, expected / 400, atol=0.01)


def test_a_small_group_is_not_swallowed():
    values, labels = correlated(1400, 40, effect=1.5)
    keep = np.flatnonzero((labels == 0) | (np.arange(1400) < 40))[:220]
    cases_found = {
        priors: RandomForest(priors=priors).fit(values[keep], labels[keep]).predict(values[601::2])
        for priors in ("equal", "observed")
    }
    assert cases_found["equal"].mean() > 0.4 > 5 * cases_found["observed"].mean()


@pytest.mark.parametrize("sizes", [(150, 15), (15, 150), (150, 150, 15)])
def test_a_small_group_is_found_as_often_as_the_rest(sizes):
    recalls = []
    for seed in range(8):
        values, labels = correlated(900, 100, len(sizes), effect=1.5, seed=seed)
        train = np.arange(900) // len(sizes) < np.array(sizes)[labels]
        called = RandomForest().fit(values[train], labels[train]).predict(values[600:])
        recalls.append(recall_score(labels[600:], called, average=None))
    assert np.mean(recalls, axis=0)[np.argmin(sizes)] > np.mean(recalls) - 0.05
    assert np.mean(recalls) > 0.65


def test_groups_of_about_one_size_keep_the_plain_vote():
    values, labels = correlated(41, 10)
    model = RandomForest().fit(values, labels).model_
    assert (model.scores(values)[:, 1] == model.votes(values).mean(axis=0)).all()


def test_neighbouring_floats_are_split_apart():
    values = np.repeat([[1.0 + 2**-52], [1.0 + 2**-51]], 5, axis=0)
    labels = np.repeat([0, 1], 5)
    assert (RandomForest().fit(values, labels).predict(values) == labels).all()


@pytest.mark.parametrize(("feature", "child"), [(1, 1), (0, 0), (0, 2), (-1, 2)])
def test_trees_that_point_outside_themselves_are_refused(feature, child):
    def forest(feature, child):
        nodes = np.array([[feature, LEAF, LEAF], [child, 0, 1]], dtype=np.int32)
        roots = np.zeros(1, dtype=np.int32)
        return ForestModel(1, 2, roots, nodes[0], np.zeros(3), nodes[1], np.ones(2))

    assert forest(0, 1).scores(np.ones((1, 1))).tolist() == [[0, 1]]
    with pytest.raises(InputError):
        forest(feature, child)
