"""Workbooks with a Data sheet and a Peak sheet that lists its features, as CIMCB's tools use."""

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import find, listed_features
from markerbench.reading.layout import Reading


def recognise(file: TableFile, sheet: str) -> Reading | None:
    peaks = find(file.sheets, "Peaks?( ?Table)?")
    if peaks is None:
        return None
    return listed_features(file, sheet, "Data and Peak sheets", file.sheets[peaks], "Name", "Label")
