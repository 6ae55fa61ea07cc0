import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markerbench.design import Design, select_cohort
from markerbench.notices import InputError
from markerbench.validation.permutation import label_correlations, shuffled_labels
from markerbench.validation.schemes import Scheme
from markerbench.validation.splits import plan_splits
from tests.simulation import dataset_of


def planned(text, labels, **columns):
    dataset = dataset_of(np.ones((len(labels), 1)), labels, **columns)
    design = Design.suggested(dataset)
    cohort = select_cohort(dataset, design)
    return cohort, plan_splits(Scheme.parse(text), dataset, design, cohort, seed=0)


@st.composite
def designs(draw):
    """Controls, cases and subjects in both groups, each with up to three replicates."""
    patterns = [[0]] * draw(st.integers(0, 12)) + [[1]] * draw(st.integers(0, 12))
    patterns += [[0, 1]] * draw(st.integers(2, 12)) if draw(st.booleans()) else [[0], [1]] * 2
    cells = [(subject, group) for subject, groups in enumerate(patterns) for group in groups]
    rows = [cell for cell in cells for _ in range(draw(st.integers(1, 3)))]
    subjects, labels = zip(*rows, strict=True)
    return labels, subjects


@given(designs(), st.sampled_from(["5x2", "3x1", "holdout:0.3x4", "loo"]))
def test_subjects_stay_on_one_side(design, scheme):
    cohort, plan = planned(scheme, design[0], subject=design[1])
    for split in plan.splits:
        assert not set(cohort.subjects[split.train]) & set(cohort.subjects[split.test])
        assert sorted([*split.train, *split.test]) == list(range(len(cohort.rows)))
        assert set(cohort.labels[split.train]) == {0, 1}


@given(designs())
def test_folds_test_every_row_once_and_are_stratified(design):
    cohort, plan = planned("5x1", design[0], subject=design[1])
    tested = np.concatenate([split.test for split in plan.splits])
    sizes = [cohort.membership[np.unique(cohort.subjects[s.test])].sum(axis=0) for s in plan.splits]
    assert sorted(tested) == list(range(len(cohort.rows)))
    assert np.min(sizes) >= 1
    assert np.ptp(sizes, axis=0).max() <= 1


@given(designs())
def test_shuffles_keep_replicates_together_and_folds_stratified(design):
    cohort, plan = planned("3x1", design[0], subject=design[1])
    cells = 2 * cohort.subjects + cohort.labels
    first = np.unique(cells, return_index=True)[1]
    labellings = shuffled_labels(cohort, plan, 5, seed=0)
    assert (labellings[0] == cohort.labels).all()
    for labels in labellings:
        assert len(set(zip(cells, labels, strict=True))) == len(first)
        assert len(set(zip(cohort.subjects, labels, strict=True))) == len(first)
        for split in plan.splits:
            rows = np.intersect1d(first, split.test)
            assert labels[rows].sum() == cohort.labels[rows].sum()


def test_shuffles_differ_and_their_correlations_are_pearsons():
    cohort, plan = planned("5x1", [0] * 30 + [1] * 15)
    labellings = shuffled_labels(cohort, plan, 50, seed=0)
    assert len(np.unique(labellings, axis=0)) == 51
    np.testing.assert_allclose(
        label_correlations(labellings), abs(np.corrcoef(labellings)[0]), atol=1e-12
    )


def test_folds_are_capped_with_a_notice():
    _, plan = planned("10x2", [0] * 3 + [1] * 20)
    assert (plan.scheme.folds, len(plan.splits), plan.notices[0].code) == (3, 6, "fewer-folds")


def test_a_subject_in_the_test_batch_leaves_the_training_set():
    _, plan = planned("batch", [0, 1] * 4, batch="aaaabbbb", subject=[0, 1, 2, 3, 0, 5, 6, 7])
    assert [split.train.tolist() for split in plan.splits] == [[5, 6, 7], [1, 2, 3]]


@pytest.mark.parametrize(
    ("scheme", "columns", "cause"),
    [
        ("batch", {}, "needs a batch column"),
        ("batch", {"batch": "abab"}, "confounded"),
        ("batch", {"batch": "aaaa"}, "one batch"),
        ("column:set", {"set": "abab"}, "“train” or “test”"),
        ("column:set", {"set": ["train", "train", "test", "train"]}, "test set without the group"),
        ("column:set", {"set": ["train"] * 2 + ["Test"] * 2, "subject": "abca"}, "also in the"),
        ("1x10", {}, "not a validation scheme"),
        ("holdout:1.5x3", {}, "not a validation scheme"),
        ("10x100000", {}, "more than 5,000"),
    ],
)
def test_impossible_schemes_name_their_cause(scheme, columns, cause):
    with pytest.raises(InputError, match=cause):
        planned(scheme, [0, 1, 0, 1], **columns)
