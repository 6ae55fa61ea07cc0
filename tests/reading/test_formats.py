"""Made-up miniatures. Each holds the same three features in the same four samples."""

import numpy as np
import pytest

from markerbench.notices import InputError
from markerbench.reading import read_table
from tests.reading.tables import groups, notice, read_text

VALUES = np.array([[10.5, 11, 12, 13], [200, 210.5, 220, 230], [3000, 3100, 3200.5, 3300]]).T
SAMPLES = ("s1", "s2", "s3", "s4")
GROUPS = ("wt", "wt", "ko", "ko")
NAMES = ("Ala", "Gly", "Ser")
SHEET = "file,diet\ns4.mzML,ko\ns3.mzML,ko\ns2.mzML,wt\ns1.mzML,wt\n"
A, B, C = "10.5|11|12|13", "200|210.5|220|230", "3000|3100|3200.5|3300"


def each(template):
    return "|".join(template.format(sample) for sample in SAMPLES)


def tabbed(text):
    return text.replace("|", "\t").replace("¦", "|")


MWTAB_HEAD = "#METABOLOMICS WORKBENCH STUDY_ID:ST0\nVERSION   |1\n" + "".join(
    f"SUBJECT_SAMPLE_FACTORS  |-|{sample}|Genotype:{group} ¦ Site:a|RAW={sample}.d\n"
    for sample, group in zip(SAMPLES, GROUPS, strict=True)
)
MWTAB = f"""{MWTAB_HEAD}MS_METABOLITE_DATA_START
Samples|{each("{}")}
Factors|x|x|y|y
Ala|{A}
Gly|{B}
Ser|{C}
MS_METABOLITE_DATA_END
METABOLITES_START
metabolite_name|kegg_id
Ser|C00065
Ala|C00041
METABOLITES_END
"""
# The text, the format's name, the features' names, and whether the groups need a sample sheet.
MINIATURES = {
    "metaboanalyst columns": (
        f"Sample|{each('{}')}\nLabel|wt|wt|ko|ko\nAla|{A}\nGly|{B}\nSer|{C}\n",
        *("Plain table", NAMES, False),
    ),
    "merged group cells": (
        f"||wt||ko|\nMetabolite|m/z|{each('{}')}\nAla|90.1|{A}\nGly|76.0|{B}\nSer|106.1|{C}\n",
        *("Plain table", NAMES, False),
    ),
    "mzmine": (
        f"row ID|row m/z|row identity (main ID)|{each('{} Peak height')}|{each('{} Peak area')}|\n"
        f"7|90.1|Ala|{C}|{A}|\n8|76.0||{C}|{B}|\n9|106.1|Ser|{A}|{C}|\nTotal|||{C}|{C}|\n",
        *("MZmine", ("Ala", "8", "Ser"), True),
    ),
    "mzmine full": (
        f"id|area|mz|{each('datafile:{}:mz')}|{each('datafile:{}:area')}\n"
        f"1|5|90.1|{C}|{A}\n2|6|76.0|{C}|{B}\n3|7|106.1|{A}|{C}\n",
        *("MZmine", ("1", "2", "3"), True),
    ),
    "msdial": (
        "|||Class|wt|wt|ko|ko|NA\n|||Batch ID|1|1|1|1|Average\n"
        f"Alignment ID|Average Mz|Metabolite name|MS/MS spectrum|{each('{}')}|wt\n"
        f"0|90.1|Ala|44:1|{A}|1\n1|76.0|Unknown||{B}|2\n2|106.1|w/o MS2:Ser||{C}|3\n",
        *("MS-DIAL", ("Ala", "1", "2"), False),
    ),
    "xcms diffreport": (
        f"name|fold|mzmed|mzmin|mzmax|rtmed|rtmin|rtmax|npeaks|KO|WT|{each('{}')}|pcgroup\n"
        f"Ala|2|90|89|91|5|4|6|4|2|2|{A}|1\nGly|3|76|75|77|5|4|6|3|1|2|{B}|2\n"
        f"Ser|4|106|105|107|5|4|6|2|0|2|{C}|3\n",
        *("XCMS", NAMES, True),
    ),
    "progenesis": (
        "||Normalised abundance||||Raw abundance||||\n||wt||ko||wt||ko||Tags\n"
        f"Compound|m/z|{each('{}')}|{each('{}')}|Checked\n"
        f"Ala|90.1|{B}|{A}|\nGly|76.0|{C}|{B}|x\nSer|106.1|{A}|{C}|\n",
        *("Progenesis QI", NAMES, False),
    ),
    "compound discoverer": (
        f"Name|Calc. MW|RT [min]|Area (Max.)|{each('Area: {}.raw (F1)')}|Group Area: wt\n"
        f"Ala|89.05|1.5|13|{A}|1\n|75.03|2.5|230|{B}|2\nSer|105.04|3.5|3300|{C}|3\n",
        *("Compound Discoverer", ("Ala", "75.03@2.5", "Ser"), True),
    ),
    "mwtab": (MWTAB, "Metabolomics Workbench mwTab", NAMES, False),
    "mztab": (
        "MTD|mzTab-version|2.0.0-M\n"
        + "".join(f"MTD|assay[{n}]|s{n}\n" for n in range(1, 5))
        + "MTD|study_variable[1]|wt\nMTD|study_variable[1]-assay_refs|assay[1] ¦ assay[2]\n"
        "MTD|study_variable[2]|ko\nMTD|study_variable[2]-assay_refs|assay[3]¦assay[4]\n\n"
        f"SMH|SML_ID|{'|'.join(f'abundance_assay[{n}]' for n in range(1, 5))}"
        f"|abundance_study_variable[1]\nSML|1|{A}|1\nSML|2|{B}|2\nSML|3|{C}|3\n",
        *("mzTab-M", ("1", "2", "3"), False),
    ),
    "metabolon": (
        f"||SAMPLE_NAME|{each('{}')}\n||RUN_DAY|1|2|1|2\n"
        "BIOCHEMICAL|COMP_ID|Group   HMDB|wt|wt|ko|ko\n"
        f"Ala|1|HMDB1|{A}\nGly|2||{B}\nSer|3|HMDB3|{C}\n",
        *("Metabolon", NAMES, False),
    ),
    "biocrates": (
        "#MetIDQ Concentration\nPlate Bar Code|Sample Type|Sample Identification|Group"
        "|Measurement Time|Ala|Ala Status|Gly|Ser\n||||Class|aa||aa|aa\n||||LOD|1||2|3\n"
        + "".join(
            f"1|Sample|{sample}|{group}|noon|{a}|Valid|{b}|{c}\n"
            for sample, group, (a, b, c) in zip(SAMPLES, GROUPS, VALUES, strict=True)
        )
        + "#MetIDQ Intensity\n1|Sample|s1|wt|noon|9|Valid|9|9\n",
        *("Biocrates", NAMES, False),
    ),
    "skyline": (
        "Molecule Name|Replicate Name|Condition|Product Mz|Area\n"
        + "".join(
            f"{name}|{sample}|{group}|{mz}|{value / 2}\n"
            for sample, group, values in zip(SAMPLES, GROUPS, VALUES, strict=True)
            for name, value in zip(NAMES, values, strict=True)
            for mz in (44, 58)
        ),
        *("Long table", NAMES, False),
    ),
    "skyline pivoted": (
        f"Molecule|{each('{} Total Area')}\nAla|{A}\nGly|{B}\nSer|{C}\n",
        *("Skyline", NAMES, True),
    ),
}


def table(header, *cells):
    """The three features under a header. In `cells`, {name}, {n} and {values} are filled in."""
    rows = (
        "|".join(cells).format(name=name, n=n, values=values)
        for n, (name, values) in enumerate(zip(NAMES, (A, B, C), strict=True), 1)
    )
    return "\n".join([header, *rows, ""])


RUNS = each("{}")
DIAL = "Alignment ID|Average Mz|Metabolite name|Fill %"
DIAL_ROW = ("{n}|90.{n}|{name}|0.5", "{values}", "5|6|7|8")
# Exports after someone has deleted or moved columns, and those of programs without a recogniser.
MINIATURES |= {
    "msdial without its spectra": (
        "".join(f"||||{row}|NA|NA|NA|NA\n" for row in ("wt|wt|ko|ko", each("Sample"), "1|2|3|4"))
        + "||||1|1|1|1|Average|Average|Stdev|Stdev\n"
        + table(f"{DIAL}|{RUNS}|wt|ko|wt|ko", *DIAL_ROW),
        *("MS-DIAL", NAMES, False),
    ),
    "msdial without its top rows": (
        table(f"{DIAL}|{RUNS}|wt|ko|wt|ko", *DIAL_ROW),
        *("MS-DIAL", NAMES, True),
    ),
    "msdial with names alone": (
        "|Class|wt|wt|ko|ko\n|File type|Sample|Sample|Sample|Sample\n"
        + table(f"Metabolite name|Adduct type|{RUNS}", "{name}|[M+H]+|{values}"),
        *("MS-DIAL", NAMES, False),
    ),
    "xcms online": (
        table(
            f"featureidx|name|mzmin|rtmin|npeaks|KO|maxint|{RUNS}|adducts|peakgroup|usernotes",
            "{n}|{name}|90.1|30|4|2|999|{values}||3|",
        ),
        *("XCMS", NAMES, True),
    ),
    "xcms with samples first": (
        table(f"name|{RUNS}|mzmed|npeaks|KO|WT", "{name}|{values}|90.1|4|2|2"),
        *("XCMS", NAMES, True),
    ),
    "xcms without npeaks": (
        table(f"name|mzmin|mzmax|rtmin|rtmax|KO|WT|{RUNS}", "{name}|90|91|5|6|2|1|{values}"),
        *("XCMS", NAMES, True),
    ),
    "mzmine with plain names": (
        table(f"row ID|row retention time|identified by n=|{RUNS}", "{n}|2.5|2|{values}"),
        *("MZmine", ("1", "2", "3"), True),
    ),
    "progenesis for proteins": (
        "||Normalized abundance|||\n||wt||ko|\n"
        + table(f"Accession|Peptide count|{RUNS}", "{name}|3|{values}"),
        *("Progenesis QI", NAMES, False),
    ),
    "short isatab": (
        table(
            f"database_identifier|metabolite_identification|mass_to_charge|taxid|{RUNS}",
            "|{name}|90.1|9606|{values}",
        ),
        *("MetaboLights ISA-Tab", NAMES, True),
    ),
    "mwtab with titles and no first line": (
        MWTAB.partition("\n")[2].replace("Samples|", "Peak areas\n\nSamples|"),
        *("Metabolomics Workbench mwTab", NAMES, False),
    ),
    "unknown program": (
        table(
            f"Compound|medMz|RT [min]|cSelectivity|maxQuality|ppmDiff|{RUNS}|Anova (p)",
            "{name}|90.{n}|2.5|0.9|0.8|1.{n}|{values}|0.01",
        ),
        *("Plain table", NAMES, True),
    ),
    "compound discoverer with related tables": (
        table(
            f"Tags|Checked|Name|{each('Area: {}.raw (F1)')}",
            "|FALSE|{name}|{values}\n|Tags|Checked|RT|Area|Study File ID\n||FALSE|2.5|100|F1",
        ),
        *("Compound Discoverer", NAMES, True),
    ),
    "skyline with MS1 areas": (
        table(f"Molecule Name|{each('{} Total Area MS1')}", "{name}|{values}"),
        *("Skyline", NAMES, True),
    ),
    "metabolon with remarks": (
        f"||SAMPLE_NAME|{RUNS}|Remarks\n"
        + table("BIOCHEMICAL|COMP_ID|Group|wt|wt|ko|ko|", "{name}|{n}||{values}|checked"),
        *("Metabolon", NAMES, False),
    ),
    "progenesis with remarks": (
        "||Raw abundance|||\n||wt||ko||\n"
        + table(f"Compound|m/z|{RUNS}|Remarks", "{name}|90.{n}|{values}|checked"),
        *("Progenesis QI", NAMES, False),
    ),
    "tidyr": (
        "id|Group|name|value\n"
        + "".join(
            f"{sample}|{group}|{name}|{value}\n"
            for sample, group, values in zip(SAMPLES, GROUPS, VALUES, strict=True)
            for name, value in zip(NAMES, values, strict=True)
        ),
        *("Long table", NAMES, False),
    ),
}


def assert_is_the_study(dataset, names=NAMES):
    np.testing.assert_array_equal(dataset.values, VALUES)
    assert (dataset.sample_names, dataset.feature_names) == (SAMPLES, names)
    assert groups(dataset) == GROUPS


@pytest.mark.parametrize("as_workbook", [False, True])
@pytest.mark.parametrize("key", MINIATURES)
def test_miniature(write, key, as_workbook):
    text, format_name, names, needs_sheet = MINIATURES[key]
    rows = [line.split("\t") for line in tabbed(text).splitlines()]
    path = write({"Sheet1": rows}, "t.xlsx") if as_workbook else write(tabbed(text))
    dataset = read_table(path, [write(SHEET, "sheet.csv")] * needs_sheet)
    assert dataset.source.format == format_name
    assert_is_the_study(dataset, names)


def test_feature_annotations_and_identities_are_kept(write):
    def read(key):
        return read_table(write(tabbed(MINIATURES[key][0])))

    assert read("mwtab").feature_annotations["kegg_id"] == ("C00041", "", "C00065")
    assert read("metabolon").feature_annotations["HMDB"] == ("HMDB1", "", "HMDB3")
    assert read("msdial").identified.tolist() == [True, False, False]
    assert "Ala, Gly and Ser" in notice(read("skyline"), "summed-transitions")


def test_w4m_finds_its_companions(write):
    write(
        "\tsampleType\tgenotype\n"
        + tabbed("s1|sample|wt\ns2|sample|wt\ns4|sample|ko\ns3|sample|ko\n"),
        "sampleMetadata.tsv",
    )
    write(tabbed("id|mz\nSer|106.1\nGly|76.1\nAla|90.1\n"), "variableMetadata.tsv")
    dataset = read_table(
        write(tabbed(f"|{each('{}')}\nAla|{A}\nGly|{B}\nSer|{C}\n"), "dataMatrix.tsv")
    )
    assert_is_the_study(dataset)
    assert dataset.feature_annotations == {"mz": ("90.1", "76.1", "106.1")}
    assert len(dataset.source.paths) == 3


def test_isatab_translates_assay_names(write):
    write(tabbed("Sample Name|Factor Value[Genotype]\nd|ko\nc|ko\nb|wt\na|wt\n"), "s_X.txt")
    write(tabbed("Sample Name|MS Assay Name\na|s1\nb|s2\nc|s3\nd|s4\n"), "a_X.txt")
    header = "database_identifier|metabolite_identification|smallmolecule_abundance_std_error_sub"
    maf = f"{header}|{each('{}')}\n|Ala||{A}\n|Gly||{B}\n|Ser||{C}\n"
    assert_is_the_study(read_table(write(tabbed(maf), "m_X.tsv")))


def test_mwtab_with_a_results_file(write):
    path = write(tabbed(MWTAB_HEAD + "MS:MS_RESULTS_FILE|ST0_Results.txt|UNITS:area\n"))
    with pytest.raises(InputError, match="ST0_Results"):
        read_table(path)
    write(tabbed(f"mz_rt|{each('{}')}\nAla|{A}\nGly|{B}\nSer|{C}\n"), "ST0_Results.txt")
    assert_is_the_study(read_table(path))


def test_truncated_mwtab_is_refused(write):
    with pytest.raises(InputError, match="cut short"):
        read_table(write(tabbed(MWTAB.partition("Ser")[0])))


def test_a_second_mwtab_analysis_is_not_lost_in_silence(write):
    assert "2 analyses" in notice(read_table(write(tabbed(MWTAB * 2))), "several-analyses")


def test_data_and_peak_sheets(write):
    data = [["Idx", "SampleID", "Class", "Depth", "M1", "M2", "M3"]]
    data += [[i, SAMPLES[i], i // 2, 1.5 * i, *VALUES[i].tolist()] for i in range(4)]
    peak = [["Idx", "Name", "Label"], [1, "M1", "Ala"], [2, "M2", None], [3, "M3", "Ser"]]
    dataset = read_table(write({"Data": data, "Peak": peak}, "t.xlsx"))
    np.testing.assert_array_equal(dataset.values, VALUES)
    assert dataset.feature_names == ("Ala", "M2", "Ser")
    assert dataset.feature_annotations["Name"] == ("M1", "M2", "M3")
    assert groups(dataset) == ("0", "0", "1", "1")


def test_newer_metabolon_workbook(write):
    areas = [["PARENT_SAMPLE_NAME", 35, 50, 55]]
    areas += [[sample, *values] for sample, values in zip(SAMPLES, VALUES.tolist(), strict=True)]
    sheets = {
        "Chemical Annotation": [
            ["CHEM_ID", "CHEMICAL_NAME"],
            [55, "Ser"],
            [35, "Ala"],
            [50, "Gly"],
        ],
        "Sample Meta Data": [
            ["PARENT_SAMPLE_NAME", "GROUP_NAME"],
            *zip(SAMPLES, GROUPS, strict=True),
        ],
        "Log Transformed Data": [areas[0], *([sample, 1, 2, 3] for sample in SAMPLES)],
        "Peak Area Data": areas,
    }
    assert_is_the_study(read_table(write(sheets, "t.xlsx")))


def test_long_table_with_conflicting_rows_is_refused(write):
    with pytest.raises(InputError, match="Rows 2 and 4"):
        read_table(write("sample,metabolite,value\ns1,Ala,1\ns1,Gly,2\ns1,Ala,3\n"))


def test_a_path_may_be_a_string(write):
    assert read_table(str(write("Sample,Ala,Gly\ns1,1.5,2.5\ns2,3.5,4.5\n"))).values.sum() == 12


def test_long_table_with_unknown_headings_is_pointed_out():
    rows = [f"m{m},{'ab'[m % 2]},{c},{m}{len(c)}.5" for m in range(6) for c in ("Ala", "Urea", "G")]
    dataset = read_text("\n".join(["Probe,Gruppe,Substanz,Wert", *rows]))
    assert "“Substanz”" in notice(dataset, "long-table")
    assert read_text("\n".join(["Sample,Gruppe,Compound,Value", *rows])).values.shape == (6, 3)
    single = read_text("\n".join(["Probe,Gruppe,Substanz,Wert", *rows[::3]]))
    assert "long-table" not in [each.code for each in single.notices]


def test_long_table_that_names_each_sample_once():
    text = "Mouse,Group,Analyte,Result\nm1,wt,Ala,1\n,,Gly,2\nm2,ko,Gly,4\n,,Ala,3\n"
    dataset = read_text(text)
    assert (dataset.values.tolist(), groups(dataset)) == ([[1, 2], [3, 4]], ("wt", "ko"))


def test_long_table_keeps_labelled_standards_apart_and_sums_what_was_measured():
    dataset = read_text(
        "Molecule,Replicate,Isotope Label Type,Product Mz,Area\n"
        "Ala,a,light,44,1\nAla,a,light,58,2\nAla,a,heavy,47,10\n"
        "Ala,b,light,44,#N/A\nAla,b,light,58,5\nAla,b,heavy,47,20\n"
    )
    assert dataset.feature_names == ("Ala", "Ala (heavy)")
    assert dataset.values.tolist() == [[3, 10], [5, 20]]


def test_long_table_never_adds_a_standard_to_its_analyte():
    dataset = read_text(
        "Molecule,Replicate,Precursor Mz,Product Mz,Area\n"
        "Ala,a,90.1,44,1\nAla,a,90.1,58,2\nAla,a,93.1,47,10\nGly,a,76.1,30,7\n"
        "Ala,b,90.1,44,3\nAla,b,90.1,58,5\nAla,b,93.1,47,20\nGly,b,76.1,30,9\n"
    )
    assert dataset.feature_names == ("Ala (m/z 90.1)", "Ala (m/z 93.1)", "Gly")
    assert dataset.values.tolist() == [[3, 10, 7], [8, 20, 9]]


def test_repeated_patients_with_names_and_heights_are_no_long_table(write):
    rows = (f"P{i // 2},{'ABC'[i // 2]},{170 + i // 2},{i}.5,{i}0.5\n" for i in range(6))
    dataset = read_table(write("Patient,Name,Height,Ala,Gly\n" + "".join(rows)))
    assert dataset.feature_names == ("Ala", "Gly")
