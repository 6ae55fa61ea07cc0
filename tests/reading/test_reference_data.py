import json
from collections import Counter

import numpy as np
import pytest

from markerbench.reading import read_table
from tests.reading.tables import groups

# mwTab factors are split into columns, so their labels lose the factor's name.
FACTOR_COLUMNS = {"mwtab_ms": "Combination", "mwtab_nmr_binned": "Disease Status"}


def test_real_exports(reference_data, subtests):
    folder = reference_data / "formats"
    for entry in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        with subtests.test(entry["format"]):
            dataset = read_table(folder / entry["file"], [folder / m for m in entry["metadata"]])
            probe = entry["probe"]
            row, column = probe["sample_index"], probe["feature_index"]
            assert dataset.values.shape == (entry["n_samples"], entry["n_features"])
            assert dataset.values[row, column] == probe["value"]
            assert dataset.feature_names[column] == probe["feature"]
            assert probe["sample"] in (dataset.sample_names[row], f"#{row}")
            # The negative values of the Biocrates text export are all “-Infinity”.
            infinite = entry["n_negative"] if entry["format"] == "biocrates_txt" else 0
            gaps = entry["n_missing"] + sum(entry["text_cells"].values()) + infinite
            assert np.isnan(dataset.values).sum() == gaps
            assert (dataset.values == 0).sum() == entry["n_zero"]
            labels = dataset.annotation(FACTOR_COLUMNS.get(entry["format"], dataset.roles.group))
            assert Counter(label or "<unlabelled>" for label in labels) == {
                label.removeprefix("Disease Status:"): size
                for label, size in entry["group_counts"].items()
            }
            is_spectrum = entry["format"].startswith(("spectra", "mwtab_nmr"))
            assert (dataset.axis is not None) == is_spectrum


@pytest.mark.parametrize(
    ("name", "shape", "group", "n_labels"),
    [
        ("MTBLS90.xlsx", (968, 189), "Class", 2),
        ("MTBLS161.xlsx", (59, 29), "Class", 2),
        ("MTBLS404.xlsx", (184, 120), "Class", 2),
        ("ST000496.xlsx", (100, 69), "Class", 2),
        ("ST001047.xlsx", (140, 149), "Class", 4),
        ("sacurine.csv", (183, 109), "gender", 2),
        ("colorectal_st000284.csv", (224, 113), "factors", 3),
        ("mtbls79.csv", (172, 2488), "Class", 3),
        ("gas_class56.csv", (2444, 128), "gas", 2),
        ("raman_ecoli.csv", (536, 1024), "phase", 3),
        ("ftir_meat.csv", (120, 448), "Group (from names)", 3),
        ("srbct.csv", (63, 2308), "class", 4),
    ],
)
def test_study_opens_without_help(reference_data, name, shape, group, n_labels):
    dataset = read_table(reference_data / "studies" / name)
    assert (dataset.values.shape, dataset.roles.group, dataset.roles.subject) == (
        shape,
        group,
        None,
    )
    assert len(set(groups(dataset))) == n_labels
    assert (dataset.axis is not None) == name.startswith(("raman", "ftir"))
