"""The workbook, the cohort's tables and the Methods."""

import re
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd

from markerbench.output import workbook
from markerbench.output.cohort_tables import cohort_table, flow_table
from markerbench.output.methods_text import external_test, methods_text
from markerbench.output.table import Column, Table
from markerbench.study import compare


def sheets_of(tables, path):
    workbook.write_workbook(tables, path)
    return {sheet.title: list(sheet.rows) for sheet in openpyxl.load_workbook(path)}


def rows_of(table):
    return list(zip(*(column.values for column in table.columns), strict=True))


def test_text_stays_text_in_excel(tmp_path):
    texts = ["=1+1", "{=A1}", "007", "1e5", "https://example.org", "<r>a<b</r>", "β <LOD", "-"]
    numbers = np.array([1.5, np.nan, np.inf, 1e-300, 0, 1, 2, 3])
    table = Table("t", "", (Column("=key", texts), Column("n", numbers)))
    rows = sheets_of([table], tmp_path / "t.xlsx")["t"]
    assert [(row[0].value, row[0].data_type) for row in rows] == [
        (t, "s") for t in ["=key", *texts]
    ]
    assert [row[1].value for row in rows[1:5]] == [1.5, None, "inf", 1e-300]


def test_what_excel_cannot_hold_continues_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_ROWS", 2)
    monkeypatch.setattr(workbook, "_COLUMNS", 2)
    columns = [Column("name", ["a", "b", "c" * 40_000])]
    columns += [Column(key, np.arange(3) + start) for key, start in [("x", 0), ("y", 3)]]
    sheets = sheets_of([Table("a/b" * 20, "", tuple(columns))], tmp_path / "t.xlsx")
    assert len(sheets) == 4 and max(map(len, sheets)) == 31
    found = [(row[0].value[0], row[1].value) for rows in sheets.values() for row in rows[1:]]
    assert found == list(zip("abcabc", range(6), strict=True))


def test_the_cohort_table_agrees_with_pandas(results):
    samples = pd.DataFrame(results.dataset.sample_annotations).drop(index=4)
    ages = samples.Age.astype(float).groupby(samples.Group).quantile([0.5, 0.25, 0.75])
    found = {label: cells for label, *cells in rows_of(cohort_table(results))}
    assert found["Samples"] == ["11", "12"]
    assert found["Site: North"] == ["5 (45%)", "6 (50%)"]
    assert found["Age: median (quartiles)"][0] == "{:g} ({:g} to {:g})".format(*ages["Control"])


def test_the_flow_accounts_for_every_sample_and_feature(project):
    first = project.studies[0].runs[0]
    values = first.dataset.values.copy()
    values[:, 7] = values[5] = np.nan
    groups = ["", "Other", *first.dataset.annotation("Group")[2:]]
    kinds = ("study", "study", "qc", "blank", *["study"] * 20)
    dataset = replace(first.dataset, values=values, sample_kinds=kinds)
    design = {"groups": ["Control", "Case"], "exclusions": [{"row": 4}]}
    run = compare(
        dataset.with_annotation("Group", groups), first.settings.overlaid({"design": design})
    )
    counts = [count for _, _, count in rows_of(flow_table(run))]
    assert counts == [24, -1, -1, -1, -1, -1, -1, 18, 12, -1, 11]


def test_methods_tell_what_ran_and_nothing_else(project):
    plain, full = (methods_text(run) for run in project.studies[0].runs)
    texts = [" ".join(each.paragraphs.values()) for each in (plain, full)]
    for words in ("trees: 10", "5 shuffles", "panel of 3", "S5 (<i>haemolysed)", "Holm"):
        assert words not in texts[0] and words in texts[1]
    for text, written in zip(texts, (plain, full), strict=True):
        assert "no external test" in text and "simulated" in text and "seed was 1" in text
        cited = dict.fromkeys(re.findall(r"\[(\d+)\]", text))
        assert list(map(int, cited)) == list(range(1, len(written.references) + 1))


def test_a_named_test_set_is_not_called_external(project):
    first = project.studies[0].runs[0]
    dataset = first.dataset.with_annotation("Set", ["train"] * 16 + ["test"] * 8)
    run = compare(dataset, first.settings.overlaid({"validation": {"schemes": ["column:Set"]}}))
    assert "only if its samples were collected independently" in external_test(run)
    assert "DeLong" in methods_text(run).paragraphs["Validation"]


def test_the_cohort_table_counts_batches_and_skips_row_numbers(project):
    first = project.studies[0].runs[0]
    dataset = first.dataset.with_annotation("Idx", [str(row) for row in range(1, 25)])
    dataset = dataset.with_annotation("Plate", [str(4 + row // 3) for row in range(24)])
    run = compare(dataset, first.settings.overlaid({"design": {"batch": "Plate"}}))
    labels = cohort_table(run)["characteristic"].values
    assert [each for each in labels if each.startswith(("Plate", "Idx"))] == [
        f"Plate: {number}" for number in range(4, 12)
    ]
