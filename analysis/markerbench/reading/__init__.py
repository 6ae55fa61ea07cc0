"""Open a table as the user's software wrote it.

`read_table` does it in one step. A dialog takes the steps apart: `open_table` or `paste_table`
reads the cells once, `propose` guesses their layout, and `build` makes the data set.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

from markerbench.dataset import Dataset
from markerbench.reading.assembly import build
from markerbench.reading.files import TableFile, open_table, paste_table
from markerbench.reading.grid import Grid, column_letters
from markerbench.reading.labels import (
    column_from_names,
    merge_similar_labels,
    name_parts,
    similar_labels,
)
from markerbench.reading.layout import ROLE_LABELS, Axis, Layout, Reading, Role, Sheet
from markerbench.reading.numbers import DecimalMark
from markerbench.reading.proposal import propose
from markerbench.reading.sheets import Match, join_sheet, match_names, read_sheet

__all__ = [
    "ROLE_LABELS",
    "Axis",
    "DecimalMark",
    "Grid",
    "Layout",
    "Match",
    "Reading",
    "Role",
    "Sheet",
    "TableFile",
    "build",
    "column_from_names",
    "column_letters",
    "join_sheet",
    "match_names",
    "merge_similar_labels",
    "name_parts",
    "open_table",
    "paste_table",
    "propose",
    "read_sheet",
    "read_table",
    "similar_labels",
]


def read_table(
    path: Path | str,
    metadata: Sequence[Path | str] = (),
    *,
    sheet: str | None = None,
    samples_in: Axis | None = None,
    decimal: DecimalMark | None = None,
    annotations: Collection[str] = (),
) -> Dataset:
    """`metadata` are sheets about the samples or the features, which are joined by name.

    `annotations` are headings known to describe the samples, such as the group's. They never
    stay among the features. Any that the table lacks are passed over, as a sheet may have them.
    """
    reading = propose(
        open_table(Path(path)),
        list(map(Path, metadata)),
        sheet=sheet,
        samples_in=samples_in,
        decimal=decimal,
        annotations=annotations,
    )
    return build(reading)
