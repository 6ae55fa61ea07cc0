import csv
import io
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markerbench.notices import InputError
from markerbench.reading import read_table
from markerbench.reading.numbers import SEPARATOR, read_cell, read_cells, scan_cells
from tests.reading.tables import PLAIN, groups, notice, read_text

FEATURES = ("Alanine", "1,3-Diol", "µ-acid; free", 'PC "36:1"', "Alanine", "Na", "Café acid")
LABELS = ("control", "control", "control", "traité", "traité", "traité")
SAMPLES = ("007", "1_2", "S 3", "S4", "S5", "S6")


@settings(max_examples=200)
@given(
    seed=st.integers(0, 99),
    delimiter=st.sampled_from(",;\t"),
    marks=st.sampled_from(
        [(".", ""), (",", ""), (".", ","), (",", "."), (",", "\xa0"), (".", "'")]
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    gap=st.sampled_from(["", "NA", "#N/A", "NaN", "n.d.", "< LOD", "-"]),
    habits=st.sets(st.sampled_from(["turned", "title", "margins", "spaces", "footnote"])),
)
def test_any_ordinary_dialect_reads_back(
    tmp_path_factory, seed, delimiter, marks, encoding, ending, quoting, gap, habits
):
    generator = np.random.default_rng(seed)
    values = generator.lognormal(generator.normal(6, 3, 7), 0.4, (6, 7)).round(2)
    values[generator.integers(6), generator.integers(7)] = np.nan
    translation = str.maketrans({".": marks[0], ",": marks[1]})
    rows = [["Sample", "Group", *FEATURES]]
    for sample, label, numbers in zip(SAMPLES, LABELS, values, strict=True):
        cells = (gap if np.isnan(x) else f"{x:,.2f}".translate(translation) for x in numbers)
        rows.append([sample, label, *cells])
    if "turned" in habits:
        rows = [list(row) for row in zip(*rows, strict=True)]
    if "spaces" in habits:
        rows = [[f" {cell} " for cell in row] for row in rows]
    if "margins" in habits:
        rows = [["", *row[:3], "", *row[3:], ""] for row in rows]
        rows.insert(4, [])
    if "title" in habits:
        rows = [["Urine study, batch 2"], ["Exported", "2024-05-01"], [], *rows]
    if "footnote" in habits:
        rows += [[], ["Values in µM"]]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes(text.getvalue().encode(encoding))

    dataset = read_table(path)

    np.testing.assert_array_equal(dataset.values, values)
    assert (dataset.sample_names, dataset.feature_names) == (SAMPLES, FEATURES)
    assert groups(dataset) == LABELS
    assert (dataset.censored is not None) == (gap in ("n.d.", "< LOD"))


@settings(max_examples=300)
@given(st.lists(st.text("0123456789.,-+eE_ xβ", max_size=7), min_size=1), st.sampled_from(".,"))
def test_both_fast_readers_agree_with_the_careful_one(cells, decimal):
    kinds, numbers = zip(*(read_cell(cell, decimal) for cell in cells), strict=True)
    for read in (read_cells, scan_cells):
        np.testing.assert_equal(read(SEPARATOR.join(cells), decimal), (kinds, numbers))


@pytest.mark.parametrize("style", ["r", ".7g", ".17g", ".18g", ".3f", ".18e", "halfway"])
def test_compiled_reader_rounds_exactly_as_python_does(style):
    generator = np.random.default_rng(1)
    numbers = (generator.lognormal(0, 12, 30_000) * generator.choice([-1, 1], 30_000)).tolist()
    if style == "halfway":
        cells = [f"{2**52 + step}.5" for step in range(1000)]
    else:
        cells = [repr(x) if style == "r" else format(x, style) for x in numbers]
    assert scan_cells(SEPARATOR.join(cells), ".")[1].tolist() == list(map(float, cells))


def test_an_open_decimal_mark_is_asked_about():
    text = "Sample;Group;A;B\nS1;a;1,234;12\nS2;a;2,345;13\nS3;b;3,456;14\nS4;b;4,567;15\n"
    with pytest.raises(InputError, match=r"C2.*1234 or 1\.234"):
        read_text(text)
    assert read_text(text, decimal=",").values[0, 0] == 1.234
    assert read_text(text, decimal=".").values[0, 0] == 1234


def test_mixed_decimal_marks_are_refused():
    text = "Sample;A;B;C\n" + "".join(f"S{i};{i}.5;{i}0.25;{i},75\n" for i in range(1, 7))
    with pytest.raises(InputError, match="D2"):
        read_text(text)


def test_workbook_numbers_and_decimal_commas_side_by_side(write):
    rows = [["Sample", "Group", "A", "B"]]
    rows += [[f"S{i}", "ab"[i % 2], 1.234 + i, f"1.23{i},5"] for i in range(4)]
    assert read_table(write({"S": rows}, "t.xlsx")).values[0].tolist() == [1.234, 1230.5]


def test_a_stray_word_is_named():
    dataset = read_text(PLAIN.replace("2234.75", "clogged"))
    assert dataset.n_features == 3
    assert "C3 “clogged” (S2, Alanine)" in notice(dataset, "text-in-values")


@pytest.mark.parametrize("typed", ["12,3,4", "1O5", "4.5 mg", "1_000", "2234,75", "2024-03-01"])
def test_a_mistyped_number_is_refused(typed):
    rows = [line.split(",") for line in PLAIN.splitlines()]
    rows[2][3] = typed
    for lines, address in ((rows, "D3"), (zip(*rows, strict=True), "C4")):
        with pytest.raises(InputError, match=rf"{address} “{typed}” \(S2, β-Glucose\)"):
            read_text("".join("\t".join(line) + "\n" for line in lines))


@pytest.mark.parametrize("error", ["#DIV/0!", "Err:502", "-1.#IND"])
def test_an_error_with_digits_is_missing(error):
    assert np.isnan(read_text(PLAIN.replace("2234.75", error)).values[1, 0])


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("Sample,", ""),
        PLAIN.replace(",", "   "),
        "sep=,\n" + PLAIN,
        PLAIN + "Total,,1,2,3\n",
        PLAIN.replace("S1,", ",,µM,µM,µM\nS1,"),
        PLAIN.replace("S4,", PLAIN.splitlines()[0] + "\nS4,"),
        PLAIN.replace("S4,", "# second day\nS4,"),
    ],
    ids=["R", "spaces", "sep", "total", "units", "header again", "comment"],
)
def test_habit_gives_the_clean_result(text):
    dataset, clean = read_text(text), read_text(PLAIN)
    np.testing.assert_array_equal(dataset.values, clean.values)
    assert (dataset.feature_names, groups(dataset)) == (clean.feature_names, groups(clean))


def test_opendocument_sheet(tmp_path):
    def cell(text):
        if text[0].isdigit():
            return f'<table:table-cell office:value-type="float" office:value="{text}"/>'
        content = f"<text:p>{text}</text:p>"
        return f'<table:table-cell office:value-type="string">{content}</table:table-cell>'

    rows = ("".join(map(cell, line.split(","))) for line in PLAIN.splitlines())
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{table}</table:table>')
    np.testing.assert_array_equal(read_table(tmp_path / "t.ods").values, read_text(PLAIN).values)


def test_cell_addresses_count_a_workbook_s_margins(write):
    rows = [["", "", *line.split(",")] for line in PLAIN.replace("2234.75", "oops").splitlines()]
    rows = [[cell or None for cell in row] for row in [[], *rows]]
    assert "E4 “oops”" in notice(read_table(write({"S": rows}, "t.xlsx")), "text-in-values")
