"""What each row and column of a sheet is for, as data that a dialog can show and change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from markerbench.dataset import Annotations, Source
from markerbench.notices import Notice
from markerbench.reading.grid import Cells, Grid
from markerbench.reading.numbers import DecimalMark

Axis = Literal["rows", "columns"]
Role = Literal[
    "sample",
    "feature_name",
    "feature_id",
    "feature_annotation",
    "feature",
    "sample_name",
    "group",
    "subject",
    "batch",
    "order",
    "annotation",
    "ignored",
]
ROLE_LABELS: dict[Role, str] = {
    "sample": "Sample",
    "feature_name": "Feature name",
    "feature_id": "Feature ID",  # names the features that have no name
    "feature_annotation": "Feature annotation",
    "feature": "Feature",
    "sample_name": "Sample name",
    "group": "Group",
    "subject": "Subject",
    "batch": "Batch",
    "order": "Run order",
    "annotation": "Other annotation",
    "ignored": "Ignored",
}
DESIGN_ROLES: tuple[Role, ...] = ("group", "subject", "batch", "order")
ABOUT_SAMPLES: tuple[Role, ...] = ("sample_name", *DESIGN_ROLES, "annotation")
ABOUT_FEATURES: tuple[Role, ...] = ("feature_name", "feature_id", "feature_annotation")
# One line at most has each of these roles; this is what the line that loses it becomes.
_SUCCEEDED: dict[Role, Role] = {
    **dict.fromkeys(ABOUT_SAMPLES[:-1], "annotation"),
    **dict.fromkeys(ABOUT_FEATURES[:-1], "feature_annotation"),
}


@dataclass(frozen=True)
class Layout:
    samples_in: Axis
    rows: tuple[Role, ...]
    columns: tuple[Role, ...]
    decimal: DecimalMark | None = "."  # None: the cells leave it open, so the user must say
    # Headings for the annotation lines that have none of their own.
    headings: Mapping[tuple[Axis, int], str] = field(default_factory=dict)
    carried: frozenset[int] = frozenset()  # sample annotations written once for a run of samples
    name_pattern: str = ""  # where it fits a sample's heading, its first group is the name
    names_annotate: bool = False  # whether the sample names are an annotation as well
    find_controls: bool = True  # whether QCs, blanks and standards are told from study samples

    @property
    def features_in(self) -> Axis:
        return "columns" if self.samples_in == "rows" else "rows"

    def roles(self, axis: Axis) -> tuple[Role, ...]:
        return self.rows if axis == "rows" else self.columns

    def choices(self, axis: Axis) -> tuple[Role, ...]:
        """The roles that a row, or a column, can have this way round."""
        if axis == self.samples_in:
            return ("sample", *ABOUT_FEATURES, "ignored")
        return ("feature", *ABOUT_SAMPLES, "ignored")

    def having(self, *roles: Role) -> list[int]:
        """The rows or columns with these roles, which must belong to one axis."""
        axis: Axis = "rows" if roles[0] in self.choices("rows") else "columns"
        return [index for index, role in enumerate(self.roles(axis)) if role in roles]

    def with_role(self, axis: Axis, indices: Iterable[int], role: Role) -> Self:
        """A role that only one line can have goes to the first line given."""
        if role not in self.choices(axis):
            raise ValueError(f"With samples in {self.samples_in}, {axis} cannot be {role}.")
        roles = list(self.roles(axis))
        chosen = list(indices)
        if role in _SUCCEEDED and chosen:
            roles = [_SUCCEEDED[role] if each == role else each for each in roles]
            chosen = chosen[:1]
        for index in chosen:
            roles[index] = role
        if axis == "rows":
            return replace(self, rows=tuple(roles))
        return replace(self, columns=tuple(roles))


@dataclass(frozen=True)
class Sheet:
    """A table about samples or features, to be joined by name."""

    name: str
    columns: Annotations
    path: str = ""  # empty if it is part of the table's own file
    label: str = ""  # the column, if any, with better names for the features


@dataclass(frozen=True, eq=False)
class Reading:
    """All that `build` needs. To change it, `dataclasses.replace` its layout or its sheets."""

    grid: Grid
    layout: Layout
    source: Source = field(default_factory=Source)
    sheets: tuple[Sheet, ...] = ()
    notices: tuple[Notice, ...] = ()
    name: str = ""
    sheet: str = ""  # of the workbook

    @property
    def cells(self) -> Cells:
        """Turned so that samples are in rows."""
        return Cells(self.grid, self.layout.decimal, self.layout.samples_in == "columns")
