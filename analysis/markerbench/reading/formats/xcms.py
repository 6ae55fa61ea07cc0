"""Peak tables and difference reports of XCMS, with or without CAMERA's annotations."""

import numpy as np

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_all,
    find_header,
    numeric_columns,
)
from markerbench.reading.layout import Reading

_NOT_SAMPLES = (
    r"(mz|rt)(med|min|max)?|npeaks|ms_?level|peakidx|isotopes|adduct|pcgroup|metlin|fold|tstat"
    r"|[pq]value|anova|log2fold|updown|maxint|(mean|sd)\d|featureidx"
)


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "mzmin", "mzmax", "rtmin", "rtmax")
    if found is None:
        return None
    row, header = found
    own = find_all(header, _NOT_SAMPLES)
    npeaks = find(header, "npeaks")
    start = max(find_all(header, "(mz|rt)(min|max)|npeaks")) + 1
    if npeaks is not None:
        # Then comes, for each class, the number of its samples with a peak.
        peaks = np.nan_to_num(cells.numbers[row + 1 :, npeaks])
        while start < cells.width:
            counts = cells.numbers[row + 1 :, start][peaks > 0]
            if not ((counts % 1 == 0) & (counts <= peaks[peaks > 0])).all():
                break
            start += 1
    samples = numeric_columns(cells, row, (c for c in range(start, cells.width) if c not in own))
    identifier = find(header[: own[0]], "name", r"row\.names|feature.*|id", "")
    return features_in_rows(cells, "XCMS", row, samples, identifier=identifier)
