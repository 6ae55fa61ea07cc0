"""Tables with one row for each sample and compound, such as Skyline's reports."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from markerbench.notices import InputError, Notice, listed
from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_all,
    find_header,
    noting,
    with_samples_headed,
)
from markerbench.reading.grid import Cells, Grid, joined, require_within_limits
from markerbench.reading.layout import Reading
from markerbench.reading.numbers import NUMBER, STORED_NUMBER

_NAME = "([ _.]?(name|id))?"
_SAMPLE = (f"replicate{_NAME}", f"sample{_NAME}", f"file{_NAME}")
_SUBJECT = f"(subject|patient|animal|mouse){_NAME}|id"
_COMPOUND = (
    f"molecule{_NAME}",
    "peptide( modified)?( sequence)?",
    f"(compound|metabolite|analyte|component|feature|lipid|variable){_NAME}",
    "name",
)
_VALUE = (
    "(peak[ _.]?)?area",
    "total[ _.]?area",
    "normalized[ _.]?area",
    r"(calculated )?(concentration|conc\.?|intensity|abundance|amount|value|height|level)"
    r"( ?[(\[].*)?",
)
_TRANSITION = "(product|precursor)[ _.]?(mz|m/z|adduct|charge)|fragment[ _.]?ion|transition.*"
_PIVOTED = {"total areas": "(.+) Total Area", "areas": "(.+?)(?<!Normalized) Area"}


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, *map("|".join, (_COMPOUND, (*_SAMPLE, _SUBJECT), _VALUE)))
    if found is None:
        return _pivoted_report(cells)
    top, header = found
    lines = cells.columns(column for column, heading in enumerate(header) if heading)
    compound, value = (find(header, *patterns) or 0 for patterns in (_COMPOUND, _VALUE))
    # “Replicate” names the sample in Skyline, but only counts repeats beside a “Sample” column.
    candidates = find_all(header, "|".join(_SAMPLE)) or find_all(header, _SUBJECT)
    sample = max(candidates, key=lambda column: len(set(lines[column])))
    rows = [r for r in range(top + 1, cells.height) if lines[sample][r] and lines[compound][r]]
    samples = [lines[sample][row] for row in rows]
    compounds = [lines[compound][row] for row in rows]
    if len(rows) in (len(set(samples)), len(set(compounds))):
        return None
    if (label := find(header, "isotope[ _.]?label[ _.]?type")) is not None:
        types = (lines[label][row] for row in rows)
        compounds = [
            c if t in ("light", "") else f"{c} ({t})" for c, t in zip(compounds, types, strict=True)
        ]
    sample_names, compound_names = list(dict.fromkeys(samples)), list(dict.fromkeys(compounds))
    require_within_limits(len(compound_names), len(sample_names))
    pairs = defaultdict(list)
    for row, pair in zip(rows, zip(compounds, samples, strict=True), strict=True):
        pairs[pair].append(row)
    if len(pairs) == len(sample_names) and compound_names[1:]:  # such as a patient's own name
        return None
    are_transitions = find(header, _TRANSITION) is not None and "total" not in header[value].lower()
    written = cells.grid.written_columns([value])[0]
    values = {
        pair: _combined(cells, repeats, value, are_transitions)
        if repeats[1:]
        else written[repeats[0]]
        for pair, repeats in pairs.items()
    }
    others = {
        header[column]: [line[row] for row in rows]
        for column, line in lines.items()
        if column not in (sample, compound, value)
    }
    about_samples, about_compounds = _fixed_by(samples, others), _fixed_by(compounds, others)
    about_samples = {h: facts for h, facts in about_samples.items() if h not in about_compounds}
    gap = [""] * len(about_compounds)
    table = [
        [header[compound], *about_compounds, *sample_names],
        *([heading, *gap, *facts.values()] for heading, facts in about_samples.items()),
        *(
            [name, *(facts[name] for facts in about_compounds.values())]
            + [values.get((name, each), "") for each in sample_names]
            for name in compound_names
        ),
    ]
    grid = Grid(map(joined, table))
    reading = features_in_rows(
        Cells(grid, cells.decimal),
        "Long table",
        0,
        range(1 + len(gap), grid.width),
        name=0,
        rows=range(1 + len(about_samples), grid.height),
        about_samples=dict.fromkeys(range(1, 1 + len(about_samples)), "annotation"),
    )
    summed = dict.fromkeys(name for (name, _), repeats in pairs.items() if repeats[1:])
    if summed and are_transitions:
        message = f"Transitions were summed for {listed(summed)}."
        reading = replace(reading, notices=(Notice("summed-transitions", "info", message),))
    return noting(reading, f"“{header[value]}” column")


def _combined(cells: Cells, rows: list[int], column: int, are_transitions: bool) -> str:
    """One cell for a sample and compound that have several rows."""
    measured = [row for row in rows if cells.kinds[row, column] == NUMBER]
    if not measured:
        return cells.text(rows[0], column)
    numbers = cells.numbers[measured, column]
    if not are_transitions and np.ptp(numbers):
        raise InputError(
            f"Rows {listed(str(row + 1) for row in measured)} give different values for the same "
            "sample and compound. Give each injection its own name, or keep one of the rows."
        )
    return STORED_NUMBER + repr(float(numbers.sum() if are_transitions else numbers[0]))


def _fixed_by(keys: Sequence[str], columns: dict[str, list[str]]) -> dict[str, dict[str, str]]:
    """The columns that have one value for each key, with those values."""
    size = len(set(keys))
    return {
        heading: dict(zip(keys, line, strict=True))
        for heading, line in columns.items()
        if len(set(zip(keys, line, strict=True))) == size
    }


def _pivoted_report(cells: Cells) -> Reading | None:
    """Skyline can also put each replicate in columns of its own."""
    found = find_header(cells, "|".join(_COMPOUND[:2]), ".+ Area")
    if found is None:
        return None
    top, header = found
    reading = features_in_rows(cells, "Skyline", top, [], name=find(header, *_COMPOUND))
    return with_samples_headed(reading, header, _PIVOTED)
