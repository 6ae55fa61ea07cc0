from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from markerbench.design import Design, Exclusion, select_cohort
from markerbench.examples import urine_study
from markerbench.preprocessing import fit_pipeline, prepare
from markerbench.quality import COVARIATE_PREPROCESSING, covariate_dataset
from markerbench.quality.confounding import _associations
from markerbench.quality.covariates import sample_columns
from markerbench.reading import read_table
from tests.quality.studies import GROUPS, checks, false_alarms, named, study

HALVES = np.repeat([0, 1], 20)


def saying(word, dataset, design=GROUPS):
    return [notice for notice in checks(dataset, design) if word in notice.text.lower()]


def covariates(dataset, design=GROUPS):
    found = covariate_dataset(dataset, design, select_cohort(dataset, design))
    return found.feature_names if found else ()


def subjects_after(notice, dataset, design=GROUPS):
    if notice.fix.values:
        dataset = dataset.with_annotation(notice.fix.column, notice.fix.values)
    design = design.changed(subject=notice.fix.column)
    assert not saying("replicate", dataset, design)
    return select_cohort(dataset, design).subjects


@pytest.mark.parametrize("heading", ["Batch", "batch_id", "MS Plate", "Run date", "Site", "Run"])
def test_a_batch_that_equals_the_group_is_confounded_and_a_balanced_one_is_not(heading):
    dataset = study(**{heading: [f"b{each}" for each in HALVES]})
    assert [each.code for each in checks(dataset)] == ["confounded"]
    assert "completely confounded" in checks(dataset)[0].message
    assert covariates(dataset) == (f"{heading}: b1",)
    assert checks(study(**{heading: "ab" * 20})) == ()


def test_the_design_makes_any_column_a_batch_or_an_order():
    dataset = study(Tray=HALVES, Idx=range(40))
    assert checks(dataset) == covariates(dataset) == ()
    design = GROUPS.changed(batch="Tray", order="Idx")
    assert len(saying("confounded", dataset, design)) == len(covariates(dataset, design)) == 2


def test_complete_confounding_needs_no_significance():
    assert len(saying("confounded", study(sizes=(3, 3), Batch="aaabbb", Order=range(6)))) == 2


def test_a_group_run_in_the_middle_is_confounded_with_the_order():
    order = [*range(10), *range(30, 40), *range(10, 30)]
    assert "sixth of the run" in saying("confounded", study(injectionOrder=order))[0].message


def test_age_sex_and_other_columns():
    rng = np.random.default_rng(0)
    dataset = study(
        Age=rng.integers(40, 60, 40) + 15 * HALVES,
        Sex="F" * 17 + "M" * 20 + "F" * 3,
        Storage=rng.uniform(0, 1, 40) + HALVES,
    )
    assert [each.message.split("“")[1][:3] for each in saying("confounded", dataset)] == [
        "Sto",
        "Age",
        "Sex",
    ]


def test_a_column_with_levels_of_its_own_in_each_group_is_a_confounder():
    assert saying("completely confounded", study(Freezer="AB" * 10 + "CD" * 10))


def test_the_tests_match_scipy():
    rng = np.random.default_rng(0)
    age, diet = rng.integers(30, 50, 45), rng.choice(list("abc"), 45)
    dataset = study(sizes=(15, 15, 15), Age=age, Diet=diet)
    cohort = select_cohort(dataset, GROUPS)
    found = [_associations(each, cohort)[0] for each in sample_columns(dataset, GROUPS, cohort)]
    counts = stats.contingency.crosstab(cohort.labels, diet).count
    assert found[0].p_value == pytest.approx(stats.kruskal(*age.reshape(3, 15)).pvalue)
    assert found[1].p_value == pytest.approx(stats.chi2_contingency(counts).pvalue)
    assert found[1].strength == pytest.approx(stats.contingency.association(counts))


def test_a_subject_counts_once():
    sex = np.repeat(list("FFFFMMMMMMFF"), 8)
    dataset = study(sizes=(6, 6), repeats=8, Sex=sex, Who=np.repeat(range(12), 8))
    assert saying("confounded", dataset)
    assert not saying("confounded", dataset, GROUPS.changed(subject="Who"))


@pytest.mark.parametrize(
    "cells",
    [
        ["no"] * 20 + ["yes"] * 20,
        HALVES * 10,
        ["G0 male", "G0 female"] * 10 + ["G1 male", "G1 female"] * 10,
        ["healthy"] * 20 + ["stage I", "stage II"] * 10,
        [""] * 20 + [f"{size / 7:.2f}" for size in range(20)],
        range(1, 41),
        range(1000, 1400, 10),
        [*range(20), *range(20)],
        [f"tube {row}" for row in range(40)],
    ],
)
def test_restatements_counters_and_identifiers_are_no_covariates(cells):
    dataset = study(Note=cells)
    assert checks(dataset) == covariates(dataset) == ()


def test_covariates_are_numbers_and_indicators_that_the_pipeline_keeps():
    age = ["NA", *np.random.default_rng(0).integers(30, 70, 39)]
    dataset = study(Age=age, Diet=["", *"abc" * 13])
    cohort = select_cohort(dataset, GROUPS)
    found = covariate_dataset(dataset, GROUPS, cohort)
    assert found.feature_names == ("Age", "Diet: a", "Diet: b", "Diet: c")
    np.testing.assert_array_equal(found.values[:2], [[np.nan] * 4, [age[1], 1, 0, 0]])
    prepared = prepare(found, GROUPS, COVARIATE_PREPROCESSING)
    assert len(fit_pipeline(prepared, cohort.rows, 20).features) == 4


@pytest.mark.parametrize(
    "name",
    [
        lambda subject, visit: f"P{subject}_rep{visit}",
        lambda subject, visit: f"S{subject}{'abc'[visit]}.mzML",
        lambda subject, visit: f"{3 * subject + visit:03}-urine-{subject}-{visit}",
        lambda subject, visit: f"mouse {subject}",
    ],
)
def test_replicates_are_found_by_name(name):
    dataset = study(sizes=(10, 10), repeats=3, noise=1)
    dataset = named(dataset, (name(*divmod(row, 3)) for row in range(60)))
    (notice,) = saying("replicate", dataset)
    assert list(subjects_after(notice, dataset)) == list(np.arange(60) // 3)


def test_replicates_are_found_by_heading_by_an_obscure_column_or_by_profile_alone():
    owners = np.arange(60) // 3
    for dataset, column in (
        (study(sizes=(30, 30), **{"Patient ID": owners}), "Patient ID"),
        (study(sizes=(10, 10), repeats=3, noise=1, Code=owners), "Code"),
        (study(sizes=(10, 10), repeats=3), "Subject"),
    ):
        (notice,) = saying("replicate", dataset)
        assert notice.fix.column == column
        assert list(subjects_after(notice, dataset)) == list(owners)


def test_one_copied_row_is_found():
    dataset = study()
    values = dataset.values.copy()
    values[7] = values[3] * 1.5
    assert "s3 and s7" in saying("replicate", replace(dataset, values=values))[0].message


@pytest.mark.parametrize(
    "feature",
    [
        HALVES,
        HALVES + 1 + np.random.default_rng(0).normal(0, 0.01, 40),
        np.roll(HALVES, 1),
        np.arange(40),
    ],
)
def test_a_label_in_disguise(feature):
    dataset = study()
    values = dataset.values.copy()
    values[:, 9] = feature
    values[:, 10] *= HALVES  # a true marker, absent from one group
    (notice,) = checks(replace(dataset, values=values))
    assert notice.code == "label-in-disguise"
    assert "“f9” follows" in notice.message


@pytest.mark.parametrize("absent", [0, np.nan])
def test_a_logged_marker_that_one_group_lacks_is_no_label(absent):
    dataset = study()
    values = np.log2(dataset.values) + 20
    values[:20, 9] = absent
    assert checks(replace(dataset, values=values)) == ()


def test_a_trait_that_pairs_share_is_no_baseline():
    who, rng = np.arange(40) % 20, np.random.default_rng(0)
    dataset = study(Who=who, age=rng.integers(20, 70, 20)[who], weight=rng.normal(70, 9, 40))
    assert covariates(dataset, GROUPS.changed(subject="Who")) == ("weight",)
    assert covariates(dataset) == ("age", "weight")


def test_too_few_subjects():
    dataset = study(sizes=(4, 12), repeats=3, Who=np.arange(48) // 3)
    (notice,) = checks(dataset, GROUPS.changed(subject="Who"))
    assert "subjects for a firm conclusion: only 4 in “G0”." in notice.message


def test_every_exclusion_is_listed_with_its_reason():
    exclusions = [*(Exclusion(row=row, reason="haemolysed") for row in range(8)), Exclusion(row=30)]
    (notice,) = checks(study(), GROUPS.changed(exclusions=exclusions))
    assert notice.message == (
        "Excluded 9 samples: s0, s1, s2, s3, s4, s5, s6 and s7 (haemolysed); s30 (no reason given)."
    )


def test_false_alarms_are_rare():
    alarms = false_alarms(200)
    assert alarms["confounded"] <= 8
    assert alarms["replicates"] <= 2
    assert alarms["label-in-disguise"] == 0


def test_the_example_is_sound():
    dataset = urine_study()
    assert checks(dataset, Design.suggested(dataset)) == ()


@pytest.mark.parametrize(
    ("name", "group", "subjects"),
    [
        ("mtbls79.csv", "Class", 20),
        ("ST000496.xlsx", "Class", 50),
        ("raman_ecoli.csv", "phase", 9),
        ("ftir_meat.csv", "Meat", 60),
    ],
)
def test_real_repeats_are_found_and_fixed(reference_data, name, group, subjects):
    dataset = read_table(reference_data / "studies" / name)
    if group == "Meat":
        dataset = dataset.with_annotation(group, [n.split("_")[0] for n in dataset.sample_names])
    design = Design(group=group)
    (notice,) = saying("replicate", dataset, design)
    assert subjects_after(notice, dataset, design).max() + 1 == subjects
    assert not saying("confounded", dataset, design)


@pytest.mark.parametrize("name", ["MTBLS90", "MTBLS161", "MTBLS404", "ST001047"])
def test_sound_real_studies_raise_no_warning(reference_data, name):
    dataset = read_table(reference_data / "studies" / f"{name}.xlsx")
    design = Design(group="Class")
    assert not [each for each in checks(dataset, design) if each.severity == "warning"]
    assert not saying("confounded", dataset, design)
    assert covariates(dataset, design) == ()
