"""The mwTab files of Metabolomics Workbench."""

import glob
import re
from dataclasses import replace

from markerbench.dataset import Source
from markerbench.notices import InputError, Notice
from markerbench.reading.files import TableFile, open_table
from markerbench.reading.formats.common import (
    features_in_rows,
    filled_lines,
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
_DATA = "(MS|NMR)_(METABOLITE|BINNED)_DATA"


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    if (
        find_header(cells, f"#METABOLOMICS WORKBENCH.*|SUBJECT_SAMPLE_FACTORS|{_DATA}_START")
        is None
    ):
        return None
    tags = cells.column(0)
    design = _design(cells, tags)
    data = _block(file, tags, _DATA)
    filled = filled_lines(cells, data or (), range(1, cells.width))
    if data is None or len(filled) < 2:
        return replace(_results_file(file, cells, tags), sheets=(design,))
    top = next((row for row in filled if find([tags[row]], "Samples|Bin range.*") == 0), filled[0])
    samples = numeric_columns(cells, top, range(1, cells.width), data.stop)
    rows = [row for row in range(top + 1, data.stop) if tags[row].lower() != "factors"]
    reading = features_in_rows(cells, _FORMAT, top, samples, name=0, rows=rows)
    if (count := len(find_all(tags, f"{_DATA}_START"))) > 1:
        message = f"The file holds {count} analyses, and only the first was read."
        remedy = "Download each analysis as a file of its own."
        notice = Notice("several-analyses", "warning", message, remedy)
        reading = replace(reading, notices=(*reading.notices, notice))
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
