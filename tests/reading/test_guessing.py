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


def read_columns(columns, turned=False, names=None, **choices):
    frame = pd.DataFrame(columns, index=names or [f"S{i}" for i in range(N)]).rename_axis("Sample")
    return read_text((frame.T.rename_axis("Sample") if turned else frame).to_csv(), **choices)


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
    names += ["ID_1", "ID_2", "ID_3", "ID_4", "Protein", "Mean corpuscular Hb"]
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


def amid(columns):
    first, *rest = METABOLITES.items()
    return {**dict([first]), **columns, **dict(rest)}


@pytest.mark.parametrize("turned", [False, True])
def test_a_named_column_and_its_copy_leave_the_features(turned):
    columns = amid({"gas": [1, 2] * 6, "again": [0, 1] * 6, "depth": np.linspace(1, 2, N)})
    assert "gas" in read_columns(columns, turned).feature_names
    dataset = read_columns(columns, turned, annotations=["gas", "depth", "in a sheet"])
    assert dataset.feature_names == tuple(METABOLITES)
    assert groups(dataset) == ("1", "2") * 6


def test_the_sample_names_can_be_named_as_a_column():
    dataset = read_columns({"Group": LABELS, **METABOLITES}, annotations=["Sample"])
    assert dataset.annotation("Sample") == dataset.sample_names == tuple(f"S{i}" for i in range(N))


def test_a_named_column_settles_which_way_round():
    text = ",A,B,C,D\nw,1.5,2.5,3.5,4.5\ndepth,2.5,1.5,4.5,3.5\n"
    text += "x,3.5,4.5,1.5,2.5\nz,4.5,3.5,2.5,1.5\n"
    assert read_text(text, annotations=["depth"]).sample_names == ("A", "B", "C", "D")
    assert read_text(text, annotations=["B"]).feature_names == ("A", "C", "D")


def test_a_copy_of_a_numeric_label_is_set_aside():
    dataset = read_columns({"y": [0, 1] * 6, **amid({"leak": [2, 1] * 6})})
    assert dataset.feature_names == tuple(METABOLITES)


def test_features_that_look_like_codes_or_covariates_stay():
    series = {"f1": range(1, N + 1), "f2": [1, 1, 2] * 4, "Group": LABELS, "f3": range(N, 0, -1)}
    dataset = read_columns({**series, **METABOLITES, "citrate": [0] * 9 + [12, 7, 3]})
    assert dataset.feature_names == ("f1", "f2", "f3", *METABOLITES, "citrate")


def test_a_label_of_two_codes_is_found_beside_counts():
    counts = np.random.default_rng(0).poisson(8, (4, N))
    dataset = read_columns({**dict(zip("ABCD", counts, strict=True)), "gas": [1, 2] * 6})
    assert (dataset.feature_names, dataset.roles.group) == (tuple("ABCD"), "gas")


def test_what_may_be_an_annotation_is_pointed_out():
    dataset = read_columns({"Group": LABELS, **amid({"Alter": range(30, 30 + N)})})
    assert "Alter" in notice(dataset, "odd-features")
    names = ["Gewicht", *(f"S{i}" for i in range(N - 1))]
    assert "Gewicht" in notice(read_columns(METABOLITES, True, names), "odd-samples")


def test_a_column_of_numbers_with_units_is_named():
    dataset = read_columns({"Group": LABELS, **METABOLITES, "Urea": ["4.5 mg"] * N})
    assert "Urea" in notice(dataset, "not-features")


def test_a_sample_with_a_group_is_a_sample_whatever_its_name_or_cells():
    assert read_text(PLAIN.replace("S2", "RT")).n_samples == 6
    assert read_text(PLAIN.replace("1234.5,0.25,31.5", "lost,lost,lost")).n_samples == 6


def test_a_training_split_is_not_the_group():
    dataset = read_columns({"gas": [1, 2] * 6, "set": ["train"] * 8 + ["test"] * 4, **METABOLITES})
    assert dataset.roles.group == "gas"


def test_signed_labels_are_pairs():
    dataset = read_columns({"Label": [*range(-1, -7, -1), *range(1, 7)], **METABOLITES})
    assert groups(dataset) == ("negative",) * 6 + ("positive",) * 6
    assert dataset.annotation(dataset.roles.subject) == tuple("123456") * 2


@pytest.mark.parametrize(
    "text",
    [
        "WT1,WT2,KO1,KO2,Compound\n1.5,2.5,3.5,4.5,Ala\n50.5,60.5,70.5,80.5,Gly\n",
        "WT1,WT2,KO1,KO2\n1.5,2.5,3.5,4.5\n50.5,60.5,70.5,80.5\n",
        "Name,RT,WT1,WT2,KO1,KO2\n,min,-,-,-,-\nAla,1,1.5,2.5,3.5,4.5\nGly,2,50.5,60.5,70.5,80.5\n",
    ],
    ids=["names last", "no names", "units"],
)
def test_samples_in_columns_are_all_kept_and_nothing_else(text):
    dataset = read_text(text)
    assert dataset.sample_names == ("WT1", "WT2", "KO1", "KO2")
    assert dataset.values.T.tolist() == [[1.5, 2.5, 3.5, 4.5], [50.5, 60.5, 70.5, 80.5]]


SUGAR = np.linspace(4.1, 7.4, N).round(1)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("written", ["%.2f", "%.8g", "%.0f"])
def test_a_column_rounded_unlike_the_measurements_is_a_covariate_at_either_end(written, turned):
    areas = {name: np.char.mod(written, values * 1234.567) for name, values in METABOLITES.items()}
    dataset = read_columns({"Group": LABELS, "Zucker": SUGAR, **areas, "Fett": SUGAR + 1}, turned)
    assert dataset.feature_names == tuple(METABOLITES)
    assert "“Zucker” and “Fett”" in notice(dataset, "not-features")


def test_amid_the_measurements_it_is_pointed_out():
    assert "Zucker" in notice(read_columns(amid({"Zucker": SUGAR})), "odd-features")


@pytest.mark.parametrize("written", ["%.3g", "%.1f"])
def test_a_small_feature_rounded_like_the_rest_stays(written):
    columns = {"trace": SUGAR, **{name: 12345.678 * values for name, values in METABOLITES.items()}}
    columns = {name: np.char.mod(written, values) for name, values in columns.items()}
    assert read_columns({"Group": LABELS, **columns}).feature_names == tuple(columns)


def test_covariates_are_told_by_their_units_or_by_the_labels_beyond_them():
    odd = measurements(["Zucker", "Fett", "Follow-up (months)", "Lead (mg/kg)"])
    columns = {"Group": LABELS, "Zucker": odd.pop("Zucker"), "Sex": list("FM" * 6)}
    last = {"Smoker": ["yes", "no", "no"] * 4, "Fett": odd.pop("Fett")}
    dataset = read_columns({**columns, **amid(odd), **last})
    assert set(dataset.feature_names) == {*METABOLITES, "Lead (mg/kg)"}


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    "summaries",
    [["Mean", "SD", "Mean", "SD"], ["WT mean", "WT SD", "FC KO/WT", "p"]],
    ids=["repeated", "named"],
)
def test_summaries_of_each_group_are_no_samples(summaries, turned):
    wt, ko = ([f"{group}{n}" for n in range(4)] for group in ("WT", "KO"))
    dataset = read_columns(METABOLITES, turned, [*wt, *summaries[:2], *ko, *summaries[2:]])
    assert dataset.sample_names == (*wt, *ko)


def test_the_names_may_come_last_in_a_wide_table():
    names = [*(f"m{n}" for n in range(N - 1)), "Mean"]
    columns = {**measurements(f"M{n}" for n in range(30)), "Group": LABELS, "Sample": names}
    assert read_text(pd.DataFrame(columns).to_csv(index=False)).sample_names == tuple(names[:-1])


def test_a_standard_diet_is_no_standard_deviation():
    names = [f"m{n} {diet}" for n in range(6) for diet in ("SD", "HFD")]
    assert (
        groups(read_columns({"Diet": ["SD", "HFD"] * 6, **METABOLITES}, names=names)).count("SD")
        == 6
    )


def test_a_group_in_merged_cells_holds_for_the_rows_below():
    dataset = read_columns({"Group": ["wt", *[""] * 4, "ko", *[""] * 6], **METABOLITES})
    assert groups(dataset) == ("wt",) * 5 + ("ko",) * 7
