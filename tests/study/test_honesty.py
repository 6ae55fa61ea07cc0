"""Nothing that is held out reaches a model, and noise looks like noise."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from markerbench import compare
from markerbench.design import Design, select_cohort
from markerbench.methods import METHODS
from markerbench.output.verdict import verdict
from markerbench.preprocessing import Preprocessing, prepare
from markerbench.settings import Settings
from markerbench.validation.runner import Runner
from markerbench.validation.splits import Split
from tests.simulation import correlated, dataset_of, settings_for


def noise(seed, copies=1, features=100):
    values, labels = correlated(60, features, effect=0, seed=seed)
    subjects = np.repeat(np.arange(60), copies)
    jitter = np.random.default_rng([seed, 1]).normal(scale=0.05, size=(len(subjects), features))
    return dataset_of(np.exp(values[subjects] + jitter), labels[subjects], subject=subjects)


@pytest.mark.parametrize("copies", [1, 3])
def test_noise_scores_at_chance(copies):
    tables = [noise(seed, copies) for seed in range(25)]
    runs = [compare(t, settings_for(t, list(METHODS), schemes=["3x1"]), threads=1) for t in tables]
    for key in METHODS:
        aucs = [run.main.performances[key].auc.value for run in runs]
        assert np.mean(aucs) == pytest.approx(0.5, abs=0.05)
    assert sum(verdict(run).startswith("No method") for run in runs) >= 23


def test_triplicates_would_leak_without_their_subject_column():
    dataset = noise(0, copies=3)
    results = compare(dataset, Settings(design=Design(group="group"), methods=["rf"]))
    assert results.main.performances["rf"].auc.value > 0.9
    assert "replicate" in results.notices[0].message


def test_elimination_on_noise_stays_at_chance_at_every_size():
    tables = [noise(seed, features=24) for seed in range(16)]
    settings = settings_for(tables[0], schemes=["3x1"], elimination=True, inner_folds=3)
    runs = [compare(table, settings, threads=1) for table in tables]
    for key in runs[0].elimination:
        assert runs[0].elimination[key].sizes.tolist() == list(range(24, 0, -1))
        for curve in ("aucs", "errors"):
            mean = np.mean([getattr(run.elimination[key], curve) for run in runs], axis=0)
            assert abs(mean - 0.5).max() < 0.08


def test_elimination_keeps_the_true_markers_to_the_end():
    dataset = dataset_of(*correlated(80, 30, effect=2))
    results = compare(dataset, settings_for(dataset, schemes=["4x1"], elimination=True))
    for curve in results.elimination.values():
        assert curve.aucs[-3] > 0.9
        assert 1 < curve.smallest_good_size < 30


def test_held_out_rows_and_labels_change_nothing_that_is_fitted():
    values, labels = correlated(60, 40)
    values = np.where(values < -1.8, np.nan, np.exp(values))
    split, probe = Split(np.arange(45), np.arange(45, 60)), correlated(9, 40, seed=1)[0]

    def fitted(values, labels):
        dataset = dataset_of(values, labels)
        design = Design.suggested(dataset)
        prepared = prepare(dataset, design, Preprocessing(normalisation="pqn"))

        def work(fold):
            fits = [
                fold.fit(each) for each in Settings(methods=list(METHODS)).contestants().values()
            ]
            outputs = [(f.model.scores(probe), f.importance(), [*f.tuned.values()]) for f in fits]
            return np.concatenate([np.ravel(part) for parts in outputs for part in parts])

        return Runner(prepared, select_cohort(dataset, design)).run("", [split], work)[0]

    before = fitted(values, labels)
    values[45:], labels[45:] = 1e-4 * values[45:, ::-1], 1
    assert_array_equal(fitted(values, labels), before)
    values[0] = values[1]
    assert not np.array_equal(fitted(values, labels), before)


@pytest.mark.parametrize("q2_on", ["estimates", "classes"])
def test_a_real_difference_beats_every_shuffle(q2_on):
    dataset = dataset_of(*correlated(60, 20, effect=2.5))
    results = compare(dataset, settings_for(dataset, schemes=["5x1"], permutations=39, q2_on=q2_on))
    for key, scores in results.permutation.methods.items():
        assert scores.p_value == pytest.approx(1 / 40)
        assert scores.aucs[0] == results.main.performances[key].auc.value
        assert scores.aucs[1:].mean() == pytest.approx(0.5, abs=0.06)
        assert scores.q2[0] > 0.4 > 0 > scores.q2[1:].mean()
        assert results.permutation.criteria(key)[1]


def test_r2_and_q2_equal_their_definitions_under_leave_one_out():
    values, labels = correlated(30, 4)
    dataset = dataset_of(values, labels)
    settings = settings_for(dataset, ["lda"], permutations=2, permute_by="loo")
    scores = compare(dataset, settings).permutation.methods["lda"]
    design = np.column_stack([values, np.ones(30)])
    hat = design @ np.linalg.pinv(design)
    residuals = labels - hat @ labels
    assert scores.r2[0] == pytest.approx(1 - np.mean(residuals**2) / 0.25)
    assert scores.q2[0] == pytest.approx(1 - np.mean((residuals / (1 - np.diag(hat))) ** 2) / 0.25)
