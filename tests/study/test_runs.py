"""Runs repeat exactly, and can be stopped."""

import threading

import numpy as np
import pytest
from numpy.testing import assert_equal

from markerbench import InputError, compare
from markerbench.output.result_tables import all_tables
from markerbench.output.verdict import verdict
from markerbench.study import Memory
from markerbench.validation.progress import Cancelled, Monitor
from tests.simulation import correlated, dataset_of, settings_for

STUDY = dataset_of(*correlated(40, 12, effect=1.5))
THOROUGH = settings_for(
    STUDY, schemes=["3x2", "holdout:0.3x3"], permutations=25, elimination=True, sweeps=True
)


def numbers(results):
    return {t.name: {c.key: c.values for c in t.columns} for t in all_tables(results)}


def test_results_do_not_depend_on_threads():
    assert_equal(*(numbers(compare(STUDY, THOROUGH, threads=count)) for count in (1, 3)))


def test_only_what_a_change_touches_is_redone_and_the_numbers_are_the_same():
    settings, memory = THOROUGH.overlaid({"panel": {"enabled": True}}), Memory()
    changed = settings.overlaid({"method_options": {"pls": {"latent_variables": 1}}})
    first, second = [], []
    compare(STUDY, settings, memory=memory, monitor=Monitor(first.append))
    reused = compare(STUDY, changed, memory=memory, monitor=Monitor(second.append))
    assert_equal(numbers(reused), numbers(compare(STUDY, changed)))
    assert second[-1].done < first[-1].done / 3
    reseeded = changed.changed(seed=2)
    assert_equal(
        numbers(compare(STUDY, reseeded, memory=memory)), numbers(compare(STUDY, reseeded))
    )


def test_a_cancelled_run_leaves_no_thread():
    before = threading.active_count()
    monitor = Monitor(lambda progress: progress.stage == "Permutation test" and monitor.cancel())
    partial = []
    with pytest.raises(Cancelled):
        compare(STUDY, THOROUGH, monitor=monitor, on_partial=partial.append)
    assert [each.permutation for each in partial] == [None]
    assert threading.active_count() == before


def test_a_one_member_group_is_named():
    dataset = dataset_of(correlated(9, 5)[0], ["a"] * 4 + ["b"] * 4 + ["typo"])
    with pytest.raises(InputError, match="“typo” has only 1 sample"):
        compare(dataset)


def test_two_samples_a_group_run_untuned_and_claim_nothing():
    results = compare(dataset_of(*correlated(4, 10, effect=9)))
    assert {"fewer-folds", "untuned"} <= {notice.code for notice in results.notices}
    assert verdict(results).startswith("No method")


def test_constant_features_change_nothing_and_duplicates_share_their_evidence():
    values, labels = correlated(40, 12, effect=1.5)
    padded = compare(dataset_of(np.column_stack([values, np.full(40, 7.0)]), labels))
    assert_equal(numbers(padded)["performance"], numbers(compare(STUDY))["performance"])
    doubled = compare(dataset_of(np.column_stack([values, values[:, 0]]), labels))
    for key in ("pls", "lda", "ex-lda-pls"):
        importance = doubled.models[key].importance
        assert importance[0] == pytest.approx(importance[-1])


def test_covariates_that_carry_the_signal_reach_the_verdict():
    values, labels = correlated(120, 12, effect=0)
    age = 50 + 15 * labels + np.random.default_rng(0).normal(scale=6, size=120)
    values[:, 0] += age / 3
    results = compare(dataset_of(values, labels, age=age.round()))
    assert "But age alone reaches an AUC of 0.9" in verdict(results)
