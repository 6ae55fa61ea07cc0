"""Peak tables and difference reports of XCMS, with or without CAMERA's annotations."""

import numpy as np

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_all,
    find_header,
    likely_samples,
)
from markerbench.reading.layout import Reading

_NOT_SAMPLES = (
    r"(mz|rt)(med|min|max)?|npeaks|ms_?level|peakidx|isotopes|adduct|pcgroup|metlin|fold|tstat"
    r"|[pq]value|anova|log2fold|updown|maxint|(mean|sd)\d|featureidx|peakgroup|usernotes"
)


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "mzmin", "rtmin") or find_header(cells, "mz(med)?", "npeaks")
    if found is None:
        return None
    row, header = found
    own = find_all(header, _NOT_SAMPLES)
    start = max(find_all(header, "(mz|rt)(min|max)|npeaks")) + 1
    # Then comes, for each class, the number of its samples with a peak.
    npeaks = find(header, "npeaks")
    values = cells.numbers[row + 1 :]
    most = np.nan_to_num(values[:, npeaks]) if npeaks else np.full(len(values), cells.width)
    counted = (most > 0) & np.isfinite(values[:, start - 1])
    while start < cells.width:
        counts = values[counted, start]
        if not ((counts % 1 == 0) & (counts <= most[counted])).all():
            break
        start += 1
    identifier = find(header, "name")
    if identifier is None:
        identifier = find(header[: own[0]], r"row\.names|feature.*|id", "")
    others = [c for c in range(cells.width) if c not in (*own, identifier)]
    samples = likely_samples(cells, row, (c for c in others if c >= start))
    moved_ahead = likely_samples(cells, row, (c for c in others if c < own[0]))
    return features_in_rows(cells, "XCMS", row, samples or moved_ahead, identifier=identifier)
