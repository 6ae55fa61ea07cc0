"""A MetaboLights metabolite assignment file, with the study and assay files beside it."""

import re
from dataclasses import replace

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_all,
    find_header,
    likely_samples,
)
from markerbench.reading.layout import Reading, Sheet
from markerbench.reading.sheets import match_names, read_sheet

_KEPT = re.compile(r"(Source|Sample|(MS|NMR) Assay) Name|(Factor Value|Characteristics) ?\[.*")


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "database_identifier", "metabolite_identification")
    if found is None:
        return None
    row, header = found
    start = max(
        find_all(
            header,
            "smallmolecule_abundance.*|search_engine.*|uri|reliability|metabolite_identification",
        )
    )
    samples = likely_samples(cells, row, range(start + 1, cells.width))
    name = find(header, "metabolite_identification")
    reading = features_in_rows(cells, "MetaboLights ISA-Tab", row, samples, name=name)
    names = [header[column] for column in samples]
    studies, assays = (
        [_kept(read_sheet(path)) for path in file.beside(pattern)]
        for pattern in ("s_*.txt", "a_*.txt")
    )
    # The headings are either sample names or assay names, which an assay file translates.
    options = [*studies, *(_by_assay(study, assay) for study in studies for assay in assays)]
    best = max(options, key=lambda option: match_names(names, option).n_matched, default=None)
    if best is None or not match_names(names, best).n_matched:
        return reading
    consulted = tuple(assay.path for assay in assays)
    return replace(reading, sheets=(best,), source=replace(reading.source, paths=consulted))


def _kept(sheet: Sheet) -> Sheet:
    return replace(
        sheet, columns={h: cells for h, cells in sheet.columns.items() if _KEPT.match(h)}
    )


def _by_assay(study: Sheet, assay: Sheet) -> Sheet:
    rows = {name: row for row, name in enumerate(study.columns.get("Sample Name", ()))}
    samples = assay.columns.get("Sample Name", ())
    columns = {
        heading: tuple(values[rows[name]] if name in rows else "" for name in samples)
        for heading, values in study.columns.items()
    }
    return replace(study, columns={**columns, **assay.columns})
