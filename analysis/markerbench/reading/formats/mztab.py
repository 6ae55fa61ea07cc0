"""mzTab-M 2."""

import re
from dataclasses import replace

from markerbench.notices import InputError
from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import features_in_rows, find, find_all, find_header
from markerbench.reading.grid import Cells, distinct_headings
from markerbench.reading.layout import Reading, Sheet
from markerbench.reading.numbers import NUMBER

_ASSAY = r"assay\[\d+\]"


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    if find_header(cells, "MTD") is None or cells.width < 3:
        return None
    tags, keys, values = cells.columns(range(3)).values()
    facts = {keys[row]: values[row] for row in find_all(tags, "MTD")}
    if find(keys, "mzTab-version") is None:
        return None
    for header_tag, row_tag in (("SMH", "SML"), ("SFH", "SMF")):
        top = find(tags, header_tag)
        if top is None:
            continue
        header, rows = cells.row(top), find_all(tags, row_tag)
        samples = find_all(header, f"(smallmolecule_)?abundance_{_ASSAY}")
        if not (cells.kinds[rows][:, samples] == NUMBER).any():
            continue
        summaries = find_all(header, "(smallmolecule_)?abundance_.*")
        assays = [header[column].partition("abundance_")[2] for column in samples]
        names = distinct_headings(_name(assay, facts) for assay in assays)
        for column, name in zip(samples, names, strict=True):
            header[column] = name
        reading = features_in_rows(
            Cells(cells.grid.with_row(top, header), "."),
            "mzTab-M",
            top,
            samples,
            name=find(header, f"{row_tag}_ID", "identifier"),
            ignored=[0, *summaries],
            rows=rows,
        )
        return replace(reading, sheets=(_design(assays, names, facts),))
    raise InputError(
        f"{file.name} is an mzTab file without abundances of small molecules for each assay. "
        "Export it again as mzTab-M with quantities."
    )


def _name(assay: str, facts: dict[str, str]) -> str:
    location = facts.get(f"{facts.get(f'{assay}-ms_run_ref')}-location", "")
    file_name = re.split(r"[/\\]", location)[-1]
    return facts.get(assay) or (file_name if file_name != "null" else "") or assay


def _design(assays: list[str], names: list[str], facts: dict[str, str]) -> Sheet:
    groups: dict[str, list[str]] = {assay: [] for assay in assays}
    for key, members in facts.items():
        variable, _, fact = key.partition("-")
        if variable.startswith("study_variable") and fact == "assay_refs":
            label = facts.get(variable) or facts.get(f"{variable}-description") or variable
            for assay in re.findall(_ASSAY, members):
                groups.get(assay, []).append(label)
    sources = (facts.get(f"{assay}-sample_ref", "") for assay in assays)
    columns = {
        "assay": tuple(names),
        "study_variable": tuple(" | ".join(groups[assay]) for assay in assays),
        "sample_ref": tuple(facts.get(source) or source for source in sources),
    }
    return Sheet("the file's metadata", columns)
