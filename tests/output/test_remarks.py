from dataclasses import replace

import pandas as pd
import pytest

from markerbench.design import Exclusion, select_cohort
from markerbench.notices import InputError, Notice
from markerbench.output.result_tables import all_tables
from markerbench.output.table import write_csv


def saved(results, name, folder):
    (table,) = (each for each in all_tables(results) if each.name == name)
    write_csv(table.take([0]), folder / "table.csv")
    return pd.read_csv(folder / "table.csv").iloc[0]


@pytest.mark.parametrize("name", ["biomarkers", "performance"])
def test_a_row_on_its_own_names_exclusions_and_doubts(results, name, tmp_path):
    assert saved(results, name, tmp_path)["exclusions"].startswith("Excluded 1 sample: S5")
    confounded = replace(results, notices=(Notice("confounded", "warning", "With batch."),))
    row = saved(confounded, name, tmp_path)
    assert row["caution"] == "Provisional, because the groups are confounded"
    assert "exclusions" not in row


@pytest.mark.parametrize("rows", [[1, 1], [-1], [10_000]])
def test_exclusions_meant_for_another_table_are_refused(results, rows):
    design = results.settings.design.changed(exclusions=[Exclusion(row=row) for row in rows])
    with pytest.raises(InputError, match="another table"):
        select_cohort(results.dataset, design)
