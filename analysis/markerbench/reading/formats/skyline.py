"""Skyline's pivoted reports, which give each replicate columns of its own."""

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_header,
    with_samples_headed,
)
from markerbench.reading.layout import Reading

_COMPOUND = ("molecule([ _.]?(name|id))?", "peptide( modified)?( sequence)?")
_QUANTITIES = {
    "total areas": "(.+) Total Area",
    "total MS1 areas": "(.+) Total Area MS1",
    "total fragment areas": "(.+) Total Area Fragment",
    "areas": "(.+?)(?<!Normalized) Area",
    "normalised areas": "(.+) Normalized Area",
}


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "|".join(_COMPOUND), ".+ Area( MS1| Fragment)?")
    if found is None:
        return None
    top, header = found
    reading = features_in_rows(cells, "Skyline", top, [], name=find(header, *_COMPOUND))
    return with_samples_headed(reading, header, _QUANTITIES)
