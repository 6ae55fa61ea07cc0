"""The sentences claim what the numbers show, and no more."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from markerbench import InputError, compare
from markerbench.biomarkers import predict
from markerbench.output.methods_text import methods_text
from markerbench.output.result_tables import performance_table
from markerbench.output.verdict import permutation_verdict, verdict
from tests.simulation import correlated, dataset_of, settings_for


def run(dataset, panel=None, **validation):
    settings = settings_for(dataset, ["pls"], **{"schemes": ["5x1"], **validation})
    return compare(dataset, settings.overlaid({"panel": panel or {}}), threads=1)


def codes(results):
    return {notice.code for notice in results.notices}


def findings(results):
    summaries = results.biomarkers.summary, results.panel.summary
    return verdict(results), permutation_verdict(results), *summaries


def test_findings_are_provisional_until_replicates_have_their_subject():
    values, labels = correlated(20, 30, effect=0)
    owners = np.repeat(np.arange(20), 3)
    jitter = np.random.default_rng(1).normal(scale=0.05, size=(60, 30))
    table, asked = (values[owners] + jitter, labels[owners]), {"enabled": True, "size": 2}
    unset = run(dataset_of(*table), asked, permutations=19)
    assert all(each.startswith("Provisional, because some rows look") for each in findings(unset))
    assert "although some looked like replicates" in methods_text(unset).paragraphs["Data"]
    settled = run(dataset_of(*table, subject=owners), asked, permutations=19)
    assert not any("Provisional" in each for each in findings(settled))


def test_a_verdict_names_every_doubt():
    values, labels = correlated(40, 10)
    values[:, 0] = labels
    assert verdict(run(dataset_of(values, labels, batch=labels))).startswith(
        "Provisional, because a feature looks like the group label and the groups are confounded:"
    )


def test_too_few_distinct_shuffles_do_not_deny_a_clear_difference():
    dataset = dataset_of(*correlated(10, 10, effect=6))
    results = run(dataset, permutations=99)
    assert results.permutation.methods["pls"].p_value > 0.05
    assert "weak-permutation" in codes(results) and verdict(results).startswith("PLS-DA separates")
    remedied = run(dataset, permutations=99, permute_by="loo")
    assert remedied.permutation.methods["pls"].p_value <= 0.05
    assert "weak-permutation" not in codes(remedied)


def test_shuffles_within_patients_do_not_deny_that_controls_differ():
    labels = np.repeat([0, 1, 2], 15)
    values = np.random.default_rng(0).normal(size=(45, 10)) + 3 * (labels > 0)[:, None]
    results = run(dataset_of(values, labels, subject=np.r_[:30, 15:30]), permutations=39)
    assert results.permutation.methods["pls"].aucs[1:].mean() > 0.7
    assert verdict(results).startswith("PLS-DA separates")
    assert "two at a time" in permutation_verdict(results)


def test_a_p_from_leave_one_out_does_not_vouch_for_a_test_set():
    dataset = dataset_of(*correlated(24, 5, effect=3), set=["train"] * 22 + ["test"] * 2)
    results = run(dataset, schemes=["column:set"], permutations=39, permute_by="loo")
    assert results.permutation.methods["pls"].p_value <= 0.05
    assert verdict(results).startswith("No method")


def test_a_permutation_p_stands_only_beside_the_first_scheme():
    results = run(dataset_of(*correlated(30, 5)), schemes=["5x1", "3x1"], permutations=3)
    first, second = (performance_table(results, each) for each in results.evaluations)
    assert first["permutation_p"].values[0] > 0 and np.isnan(second["permutation_p"].values[0])


@pytest.mark.parametrize("size", [None, 3])
def test_a_named_test_set_stays_out_of_the_locked_panel(size):
    values, labels = correlated(60, 60, effect=0.8)
    sides, asked = ["train"] * 40 + ["test"] * 20, {"enabled": True, "size": size}
    dataset = dataset_of(values, labels, set=sides)
    panel = run(dataset, asked, schemes=["column:set"]).panel
    tested = predict(panel.locked, dataset).probabilities[40:]
    assert panel.assessment.metrics["auc"].value == pytest.approx(
        roc_auc_score(labels[40:], tested)
    )
    other = dataset_of(np.vstack([values[:40], -values[40:]]), labels, set=sides)
    assert run(other, asked, schemes=["column:set"]).panel.locked.formula == panel.locked.formula


def test_guessing_does_not_beat_a_baseline_of_balanced_batches():
    dataset = dataset_of(*correlated(60, 60, effect=0), batch=np.arange(60) // 10)
    results = run(dataset, schemes=["5x4"])
    assert results.main.performances["covariates"].auc.value < 0.3
    assert "baseline-below-chance" in codes(results)
    assert results.main.comparisons[0].p_value > 0.2


def test_subjects_in_every_batch_are_named_as_the_obstacle():
    rows = np.arange(36)
    dataset = dataset_of(*correlated(36, 5), batch=rows // 12, subject=rows % 12)
    with pytest.raises(InputError, match="shares its subjects"):
        run(dataset, schemes=["batch"])


def test_methods_say_how_censored_cells_were_filled():
    values, labels = correlated(30, 5)
    sides = np.zeros(values.shape, dtype=np.int8)
    values[0, 0], sides[0, 0] = np.nan, 1
    results = run(replace(dataset_of(values, labels), censored=sides))
    text = methods_text(results).paragraphs["Preprocessing"]
    assert "training maximum" in text and "training minimum" not in text
