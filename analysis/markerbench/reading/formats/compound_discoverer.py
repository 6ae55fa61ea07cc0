"""The Compounds table of Thermo's Compound Discoverer."""

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_all,
    find_header,
    with_samples_headed,
)
from markerbench.reading.layout import Reading

_FILE = r" (.+?)(?:\.raw)?(?: \(F\d+\))?"
_QUANTITIES = {"areas": "Area:" + _FILE, "normalised areas": r"Norm\. Area:" + _FILE}


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, r"(Norm\. )?Area: .+")
    if found is None:
        return None
    row, header = found
    per_sample = find_all(header, r".*\(F\d+\)|(Norm\. |Group )?Area: .*")
    name = find(header, "Name")
    reading = features_in_rows(cells, "Compound Discoverer", row, [], name=name, ignored=per_sample)
    return with_samples_headed(reading, header, _QUANTITIES)
