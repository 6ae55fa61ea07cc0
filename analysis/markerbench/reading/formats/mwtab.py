"""The mwTab files of Metabolomics Workbench."""

import glob
import re
from dataclasses import replace

from markerbench.dataset import Source
from markerbench.notices import InputError
from markerbench.reading.files import TableFile, open_table
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_all,
    find_header,
    numeric_columns,
)
from markerbench.reading.grid import Cells
from markerbench.reading.guess import plain_table
from markerbench.reading.layout import Reading, Sheet
from markerbench.reading.sheets import as_sheet

_FORMAT = "Metabolomics Workbench mwTab"


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    if find_header(cells, "#METABOLOMICS WORKBENCH.*") is None:
        return None
    tags = cells.column(0)
    design = _design(cells, tags)
    data = _block(file, tags, "(MS|NMR)_(METABOLITE|BINNED)_DATA")
    if data is None or len(data) < 2:
        return replace(_results_file(file, cells, tags), sheets=(design,))
    samples = numeric_columns(cells, data.start, range(1, cells.width), data.stop)
    rows = [row for row in data[1:] if tags[row].lower() != "factors"]
    reading = features_in_rows(cells, _FORMAT, data.start, samples, name=0, rows=rows)
    metabolites = _block(file, tags, "METABOLITES")
    about = [as_sheet("the list of metabolites", cells, metabolites)] if metabolites else []
    return replace(reading, sheets=(design, *about))


def _block(file: TableFile, tags: list[str], name: str) -> range | None:
    start, end = find(tags, f"{name}_START"), find(tags, f"{name}_END")
    if start is None:
        return None
    if end is None:
        raise InputError(
            f"{file.name} is cut short: {tags[start]} has no matching end. Download it again."
        )
    return range(start + 1, end)


def _design(cells: Cells, tags: list[str]) -> Sheet:
    entries = []
    for line in cells.rows(find_all(tags, "SUBJECT_SAMPLE_FACTORS")).values():
        subject, sample, factors, extra = [*line, "", "", "", ""][1:5]
        entry = {"Sample": sample, "Subject": "" if subject == "-" else subject}
        pairs = [factor.partition(":") for factor in factors.split("|")]
        entry |= {name.strip(): value.strip() for name, _, value in pairs}
        if len(pairs) > 1:
            entry["Combination"] = factors
        pairs = [fact.partition("=") for fact in extra.split(";")]
        extras = {name.strip(): value.strip() for name, _, value in pairs}
        entries.append(entry | {name: extras[name] for name in extras if name not in entry})
    headings = dict.fromkeys(heading for entry in entries for heading in entry if heading)
    columns = {h: tuple(entry.get(h, "") for entry in entries) for h in headings}
    return Sheet("the file's list of samples", columns)


def _results_file(file: TableFile, cells: Cells, tags: list[str]) -> Reading:
    """Untargeted studies keep their table in a file of its own."""
    lines = cells.rows(find_all(tags, ".*_RESULTS_FILE.*")).values()
    named = re.search(r"[\w.-]+\.(txt|tsv|csv)", " ".join(" ".join(line) for line in lines))
    paths = file.beside(glob.escape(named[0])) if named else []
    if not paths:
        raise InputError(
            f"{file.name} describes a study but holds no measurements. Download "
            f"{named[0] if named else 'its results file'} into the same folder first."
        )
    results = open_table(paths[0])
    reading = plain_table(results.cells(results.sheets[0]), results.name, "columns")
    return replace(reading, source=Source(_FORMAT, (str(paths[0]),)))
