from dataclasses import replace
from operator import attrgetter

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import binomtest
from sklearn.metrics import recall_score, roc_auc_score

from markerbench.biomarkers import predict
from markerbench.dataset import Dataset, Source
from markerbench.notices import InputError
from markerbench.output.model_file import load_model, save_model
from markerbench.output.panel_tables import external_performance_table, panel_predictions_table
from tests.biomarkers.studies import intensities, panel_of

TRAINING, NEW = intensities(60), intensities(40, seed=1)


@pytest.fixture(scope="module")
def locked():
    return panel_of(TRAINING, size=3).locked


def part(dataset, rows=slice(None), columns=slice(None)):
    def some(cells, chosen):
        return tuple(np.array(cells)[chosen].tolist())

    return Dataset(
        "new.csv",
        dataset.values[rows][:, columns],
        some(dataset.sample_names, rows),
        some(dataset.feature_names, columns),
        feature_annotations={k: some(v, columns) for k, v in dataset.feature_annotations.items()},
    )


def codes(predictions):
    return [notice.code for notice in predictions.notices]


@pytest.mark.parametrize(
    ("method", "preprocessing"),
    [
        ("ridge", {}),
        ("ridge", {"normalisation": "pqn", "scaling": "pareto"}),
        ("rf", {"normalisation": "standard", "internal_standard": "f9"}),
        ("svm", {"normalisation": "total", "transform": "glog"}),
        ("pls", {"table_kind": "spectra", "scatter": "snv"}),
    ],
)
def test_a_reloaded_model_predicts_identically(tmp_path, method, preprocessing):
    locked = panel_of(TRAINING, "2", preprocessing, size=6, method=method).locked
    save_model(locked, tmp_path / "a.mbmodel")
    reloaded = load_model(tmp_path / "a.mbmodel")
    new = replace(NEW, values=np.where(np.eye(40, 20, 10), np.nan, NEW.values))
    expected = predict(locked, new).probabilities
    shuffled = np.random.default_rng(0).permutation(20)
    assert len(set(expected)) > 10
    assert_array_equal(predict(reloaded, part(new, columns=shuffled)).probabilities, expected)
    singly = [predict(reloaded, part(new, [row], shuffled)).probabilities[0] for row in range(40)]
    assert_array_equal(singly, expected)


def test_only_what_the_model_needs_must_be_there(locked):
    targeted = predict(locked, part(NEW, columns=[2, 0, 1]))
    assert_array_equal(targeted.probabilities, predict(locked, NEW).probabilities)
    assert targeted.assessment is None
    with pytest.raises(InputError, match=r"1 feature of the panel \(“f1”\)"):
        predict(locked, part(NEW, columns=[0, 2]))
    normalised = panel_of(TRAINING, "2", {"normalisation": "median"}, size=3).locked
    with pytest.raises(InputError, match=r"normalisation.*“f18” and “f19”"):
        predict(normalised, part(NEW, columns=slice(18)))


def test_features_of_one_name():
    names, numbers = ("Unknown",) * 20, tuple(map(str, range(20)))
    training, new = (
        replace(each, feature_names=names, feature_annotations={"m/z": numbers, "id": numbers})
        for each in (TRAINING, NEW)
    )
    locked = panel_of(training, size=3).locked
    expected = predict(locked, new).probabilities
    assert_array_equal(predict(locked, part(new, columns=[5, 2, 1, 0])).probabilities, expected)
    bare = replace(new, feature_annotations={})
    assert_array_equal(predict(locked, bare).probabilities, expected)
    assert codes(predict(locked, bare)) == ["matched-by-order"]
    renumbered = replace(new, feature_annotations={"m/z": numbers[::-1], "id": numbers})
    for unclear in (part(bare, columns=slice(5)), renumbered):
        with pytest.raises(InputError, match="which is which"):
            predict(locked, unclear)


def test_odd_samples_are_flagged_and_qcs_and_empty_rows_skipped(locked):
    values = NEW.values.copy()
    values[0, 1] *= 1e4
    values[1, 2], values[2] = np.nan, np.nan
    new = replace(NEW, values=values, sample_kinds=("study",) * 39 + ("qc",))
    predictions = predict(locked, new)
    table = panel_predictions_table(new, predictions)
    assert table["sample"].values == [f"s{row}" for row in range(39) if row != 2]
    assert table["caution"].values[0].startswith("Unlike the training samples: f1 is")
    assert table["caution"].values[1].endswith("Filled in: f2.")
    assert not any(table["caution"].values[2:])
    assert codes(predictions) == ["unfamiliar-samples"]


def test_a_sample_without_its_internal_standard_is_flagged():
    standard = {"normalisation": "standard", "internal_standard": "f9"}
    locked = panel_of(TRAINING, "2", standard, size=3).locked
    predictions = predict(locked, replace(NEW, values=np.where(np.eye(40, 20), 0, NEW.values)))
    assert [row for row in range(40) if "Not normalised" in predictions.cautions[row]] == [9]
    with pytest.raises(InputError, match="fill it in or measure it again"):
        predict(locked, replace(NEW, values=NEW.values * (np.arange(20) != 9)))


def test_external_performance_uses_the_samples_whose_group_is_known(locked):
    groups = NEW.sample_annotations["group"]
    predictions = predict(locked, NEW.with_annotation("group", ("", "other", *groups[2:])))
    table, labels = external_performance_table(predictions.assessment), np.arange(2, 40) % 2
    auc, low, high = (table[key].values[0] for key in ("auc", "auc_low", "auc_high"))
    assert low < auc == pytest.approx(roc_auc_score(labels, predictions.probabilities[2:]))
    assert high > auc
    assert table["sensitivity"].values[0] == recall_score(labels, predictions.calls[2:])
    specificity = predictions.assessment.metrics["specificity"]
    cleared = binomtest(int((predictions.calls[2::2] == 0).sum()), 19)
    assert (specificity.low, specificity.high) == pytest.approx(
        cleared.proportion_ci(method="wilson")
    )
    assert codes(predict(locked, NEW.with_annotation("group", "AB" * 20))) == ["no-performance"]


def test_the_training_file_is_no_external_test():
    training = replace(TRAINING, source=Source(paths=("private/study.csv",), sha256="ab"))
    locked = panel_of(training, size=2).locked
    assert codes(predict(locked, training)) == ["training-table"]
    assert codes(predict(locked, TRAINING)) == ["training-table"]  # saved anew
    assert locked.source.paths == ()


@pytest.mark.parametrize(
    ("method", "owner", "field", "change"),
    [
        ("rf", "locked.model", "children", lambda old: old + np.int32(10_000)),
        ("rf", "locked.model", "n_features", lambda old: old + 1),
        ("ridge", "locked", "features", lambda old: old - 20),
        ("ridge", "locked", "features", lambda old: old[:2]),
        ("ridge", "locked.pipeline", "inputs", lambda old: old + 1),
        ("ridge", "locked.pipeline", "centres", lambda old: old[:1]),
        ("ridge", "locked.pipeline", "scales", lambda old: old * 0),
        ("ridge", "locked.pipeline.imputer", "values", lambda old: old[:1]),
        ("ridge", "locked.model.discriminants", "weights", lambda old: old * np.nan),
    ],
)
def test_a_model_whose_parts_do_not_fit_is_refused(
    tmp_path, monkeypatch, method, owner, field, change
):
    panel = panel_of(TRAINING, "2", size=3, method=method)
    target = attrgetter(owner)(panel)
    object.__setattr__(target, field, change(getattr(target, field)))
    with monkeypatch.context() as patch:
        patch.setattr("markerbench.output.archive._decode", lambda *_: None)
        save_model(panel.locked, tmp_path / "a.mbmodel")
    with pytest.raises(InputError, match="model file, or it is damaged"):
        load_model(tmp_path / "a.mbmodel")
