"""MZmine's feature table for GNPS, and its full export."""

from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import (
    features_in_rows,
    find,
    find_all,
    find_header,
    likely_samples,
    with_samples_headed,
)
from markerbench.reading.layout import Reading

_QUANTITIES = {
    "peak areas": r"(?:datafile:)?(.+?)(?:(?: filtered)? Peak area|(?<=\w):area)",
    "peak heights": r"(?:datafile:)?(.+?)(?:(?: filtered)? Peak height|(?<=\w):height)",
}
_PER_SAMPLE = (
    r"datafile:.*"
    r"|.+ (Peak|Feature) (area|height|status|m/z|RT|name|charge|duration|FWHM|#|tail|asym).*"
)
_OWN = (
    "row .*|.*(group|network) (ID|number)|best ion|partners|neutral M.*|auto MS2 verify"
    "|identified by n="
)
_COMPOUND = (
    r"row identity \(main ID\)",
    "row identity.*",
    ".*compound_name",
    "compound_db_identity",
)


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, "row m/z|row retention time|datafile:.+:.+")
    if found is None:
        return None
    row, header = found
    per_sample = find_all(header, _PER_SAMPLE)
    # A table that was tidied by hand has plain sample names.
    own = set(find_all(header, _OWN))
    others = likely_samples(cells, row, (c for c in range(cells.width) if c not in own))
    reading = features_in_rows(
        cells,
        "MZmine",
        row,
        [] if per_sample else others,
        name=find(header, *_COMPOUND),
        identifier=find(header, "row ID", "id"),
        ignored=per_sample,
    )
    if not per_sample:
        return reading
    chosen = set(per_sample)
    headings = [heading if column in chosen else "" for column, heading in enumerate(header)]
    return with_samples_headed(reading, headings, _QUANTITIES)
