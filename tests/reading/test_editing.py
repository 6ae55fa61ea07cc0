from dataclasses import replace

import numpy as np
import pytest

from markerbench.dataset import Dataset
from markerbench.notices import InputError
from markerbench.output.dataset_tables import features_table, samples_table, values_table
from markerbench.output.table import write_csv
from markerbench.reading import (
    build,
    column_from_names,
    join_sheet,
    merge_similar_labels,
    paste_table,
    propose,
    read_sheet,
    read_table,
)
from tests.reading.tables import PLAIN, groups, notice, read_text


def test_an_edited_layout_is_rebuilt():
    reading = propose(paste_table(PLAIN))
    assert reading.layout.columns == ("sample_name", "group", "feature", "feature", "feature")
    assert reading.grid.text(0, 3) == "β-Glucose"
    layout = reading.layout.with_role("columns", [4], "group").with_role("rows", [1], "ignored")
    dataset = build(replace(reading, layout=layout))
    assert dataset.values.shape == (5, 2)
    assert (dataset.roles.group, list(dataset.sample_annotations)) == ("Urea", ["Group", "Urea"])


def test_the_orientation_can_be_chosen():
    text = "x,a,b,c\nd,1.5,20.5,300.5\ne,1.6,21.5,310.5\nf,1.7,22.5,320.5\n"
    assert read_text(text).sample_names == ("d", "e", "f")
    assert read_text(text, samples_in="columns").sample_names == ("a", "b", "c")


def test_a_sheet_is_joined_by_name_and_the_rest_listed(write):
    sheet = "Donor,File\nc,s5.raw\nb,S4\nb,S3\na,S2\na,S01\nd,S9\n"
    dataset = join_sheet(read_text(PLAIN), read_sheet(write(sheet)))
    assert dataset.annotation("Donor") == ("a", "a", "b", "b", "c", "")
    assert (dataset.roles.group, dataset.roles.subject) == ("Group", "Donor")
    assert "S6" in notice(dataset, "unmatched-samples")
    assert "S9" in notice(dataset, "unused-sheet-rows")


@pytest.mark.parametrize(
    ("sheet", "message"),
    [("id,diet\nS1,a\nS2,b\nS1,b\n", "“S1” more than once"), ("id,diet\nP,a\nQ,b\n", "No column")],
)
def test_a_sheet_that_cannot_be_joined_is_refused(write, sheet, message):
    with pytest.raises(InputError, match=message):
        join_sheet(read_text(PLAIN), read_sheet(write(sheet)))


def test_a_column_from_parts_of_names():
    names = ["KO12_liver_a.mzML", "WT3_lung"]
    assert column_from_names(names, [0, 2]) == ("KO12_a", "WT3")
    assert column_from_names(names, [0], split_digits=True) == ("KO", "WT")


def test_similar_labels_are_pointed_out_and_merged():
    dataset = read_text(PLAIN.replace("S1,control", "S1,Control"))
    assert "“Control” beside “control”" in notice(dataset, "similar-labels")
    merged = merge_similar_labels(dataset, "Group")
    assert groups(merged) == groups(read_text(PLAIN))
    assert not merged.notices


def test_exported_tables_read_back(tmp_path):
    values = np.random.default_rng(0).lognormal([0, 5, 9], 0.2, (4, 3))
    values[1, 1] = np.nan
    dataset = Dataset(
        "study",
        values,
        ("=a", "b", "c", "d"),
        ("-OH acid", "β", "@x"),
        {"Group": ("+drug", "+drug", "-drug", "-drug")},
        {"HMDB": ("H1", "", "H3")},
    )
    tables = [make(dataset) for make in (values_table, samples_table, features_table)]
    paths = [tmp_path / f"{table.name}.csv" for table in tables]
    for table, path in zip(tables, paths, strict=True):
        write_csv(table, path)
    again = read_table(paths[0], paths[1:])
    np.testing.assert_array_equal(again.values, values)
    assert (again.sample_names, again.feature_names) == (
        dataset.sample_names,
        dataset.feature_names,
    )
    assert groups(again) == dataset.annotation("Group")
    assert again.feature_annotations == dataset.feature_annotations
