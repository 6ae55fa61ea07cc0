import numpy as np
import pandas as pd
import pytest

from markerbench.dataset import Roles
from markerbench.reading import read_table
from tests.reading.tables import PLAIN, groups, notice, read_text

N = 12
LABELS = ["control", "case"] * 6


def measurements(names):
    generator = np.random.default_rng(0)
    return {name: generator.lognormal(generator.normal(6, 3), 0.3, N).round(2) for name in names}


METABOLITES = measurements(f"acid {letter}" for letter in "abcdefghijkl")


def read_columns(columns, turned=False, names=None):
    frame = pd.DataFrame(columns, index=names or [f"S{i}" for i in range(N)]).rename_axis("Sample")
    return read_text((frame.T.rename_axis("Sample") if turned else frame).to_csv())


@pytest.mark.parametrize("turned", [False, True])
def test_covariates_are_set_aside_and_named(turned):
    facts = {
        "n": range(1, N + 1),
        "Group": LABELS,
        "Age (years)": range(30, 30 + 2 * N, 2),
        "BMI": np.linspace(19, 31, N),
        "Patient ID": [101, 101, 102, 102, 103, 103, 104, 104, 105, 105, 106, 106],
        "Batch": [1] * 6 + [2] * 6,
        "injectionOrder": range(5, 5 + N),
    }
    first, *rest = METABOLITES.items()
    dataset = read_columns({**facts, **dict([first]), "ill": [0, 1] * 6, **dict(rest)}, turned)
    assert dataset.feature_names == tuple(METABOLITES)
    assert dataset.roles == Roles("Group", "Patient ID", "Batch", "injectionOrder")
    assert all(f"“{name}”" in notice(dataset, "not-features") for name in ("n", "BMI", "ill"))


def test_metabolites_with_misleading_names_stay():
    names = ["Total cholesterol", "Sex hormone binding globulin", "Na", "Indole", "Agmatine"]
    names += ["ID_1", "ID_2", "ID_3", "ID_4", "Protein"]
    dataset = read_columns({"Group": LABELS, **METABOLITES, **measurements(names)})
    assert dataset.feature_names == (*METABOLITES, *names)


def test_whole_number_labels_are_text():
    assert groups(read_columns({"gas": [0.0, 1.0] * 6, **METABOLITES})) == ("0", "1") * 6


@pytest.mark.parametrize("labels", [["ND", "HFD"], ["null", "wt"], ["-", "+"], ["Standard", "Fat"]])
def test_labels_that_look_like_marks_stay_labels(labels):
    dataset = read_columns({"Group": labels * 6, **METABOLITES})
    assert groups(dataset) == tuple(labels * 6)
    assert set(dataset.sample_kinds) == {"study"}


@pytest.mark.parametrize(
    ("heading", "values"),
    [("Patient", list("abcdefghijkl")), ("Class2", list("aabbccddeeff")), ("Animal", LABELS)],
)
def test_no_subject_without_a_plain_heading_and_repeats(heading, values):
    assert read_columns({"Group": LABELS, heading: values, **METABOLITES}).roles.subject is None


def test_groups_and_controls_from_names():
    names = [*(f"{group}{i}" for group in ("WT", "KO") for i in range(5)), "QC_1", "Blank"]
    dataset = read_columns(METABOLITES, names=names)
    assert groups(dataset) == ("WT",) * 5 + ("KO",) * 5 + ("", "")
    assert dataset.sample_kinds[-3:] == ("study", "qc", "blank")
    assert "WT and KO" in notice(dataset, "group-from-names")


@pytest.mark.parametrize("turned", [False, True])
def test_only_even_steps_make_a_spectrum(turned):
    generator = np.random.default_rng(0)
    even, peaks = np.linspace(1800.5, 900.5, 40), np.sort(generator.uniform(70, 900, 40))

    def axis(positions):
        return read_columns({"Group": LABELS, **measurements(positions.tolist())}, turned).axis

    np.testing.assert_array_equal(axis(even), even)
    assert axis(peaks) is None
    assert axis(np.arange(1, 41)) is None


def test_features_in_rows_without_labels_are_told_by_their_sizes():
    assert read_columns(METABOLITES, turned=True).feature_names == tuple(METABOLITES)


def test_a_table_without_a_header_loses_no_sample():
    assert read_text(PLAIN.partition("\n")[2]).values.shape == (6, 3)


def test_workbook_sheets(write):
    rows = [line.split(",") for line in PLAIN.splitlines()]
    sheets = {
        "Read me": [["Made up"]],
        "Areas": [[row[0], *row[2:]] for row in rows],
        "Sample info": [row[:2] for row in rows],
        "Few": rows[:4],
    }
    path = write(sheets, "t.xlsx")
    assert groups(read_table(path)) == groups(read_text(PLAIN))
    assert read_table(path, sheet="Few").n_samples == 3


def test_a_lipid_class_is_not_taken_for_the_groups():
    names = [f"{group}_{i}" for group in ("Control", "Case") for i in range(6)]
    frame = pd.DataFrame(METABOLITES, index=names).T.rename_axis("Name")
    frame.insert(0, "Class", ["PC", "PE"] * 6)
    dataset = read_text(frame.to_csv())
    assert dataset.sample_names == tuple(names)
    assert dataset.feature_annotations == {"Class": ("PC", "PE") * 6}


def test_features_that_are_barely_detected_stay():
    columns = measurements(f"M{number}" for number in range(8))
    columns |= {"M0": [0] * 10 + [1, 2], "M4": ["<LOD"] * 11 + ["oops"], "M7": [""] * N}
    for turned in (False, True):
        assert read_columns({"Group": LABELS, **columns}, turned).feature_names == tuple(columns)


def test_classes_above_the_names_are_an_annotation():
    dataset = read_text(",,amino acid,amino acid,amino acid\n" + PLAIN)
    assert dataset.feature_names == ("Alanine", "β-Glucose", "Urea")
