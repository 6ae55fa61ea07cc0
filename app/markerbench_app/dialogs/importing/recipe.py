"""The user's choices about how to read a table, and what comes of them. None of this needs Qt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from markerbench.dataset import Dataset, SampleKind
from markerbench.notices import InputError
from markerbench.reading import (
    Axis,
    DecimalMark,
    Layout,
    Reading,
    TableFile,
    build,
    merge_similar_labels,
    open_table,
    paste_table,
    propose,
)
from markerbench.reading.labels import with_label_notices
from markerbench.reading.numbers import NUMBER

DOUBT = "orientation-guessed"


@dataclass(frozen=True)
class NewColumn:
    """A sample column that is in no file. It follows the samples by name."""

    heading: str
    names: tuple[str, ...]
    cells: tuple[str, ...]
    role: str | None = None  # a field of `Roles`

    def added_to(self, dataset: Dataset) -> Dataset:
        cells = self.cells
        if dataset.sample_names != self.names:
            by_name = dict(zip(self.names, cells, strict=True))
            cells = tuple(by_name.get(name, "") for name in dataset.sample_names)
        if not any(cells):
            return dataset
        dataset = dataset.with_annotation(self.heading, cells)
        if self.role is None:
            return dataset
        settled = "group-from-names" if self.role == "group" else None
        notices = tuple(notice for notice in dataset.notices if notice.code != settled)
        roles = replace(dataset.roles, **{self.role: self.heading})
        return with_label_notices(replace(dataset, roles=roles, notices=notices))


@dataclass(frozen=True)
class Recipe:
    """Enough to read a table again, without the memory that its cells take. None means a guess."""

    origin: Path | str  # a file, or pasted text
    sheets: tuple[Path, ...] = ()  # about the samples or the features
    sheet: str | None = None  # of the workbook
    samples_in: Axis | None = None
    decimal: DecimalMark | None = None
    layout: Layout | None = None
    sha256: str = ""  # of the table that the layout is for
    columns: tuple[NewColumn, ...] = ()
    merged: tuple[str, ...] = ()  # the columns whose similar labels count as one
    kinds: Mapping[int, SampleKind] = field(default_factory=dict)  # set by hand, by line

    def open(self) -> TableFile:
        return (
            open_table(self.origin) if isinstance(self.origin, Path) else paste_table(self.origin)
        )

    def draft(self, file: TableFile | None = None) -> "Draft":
        """Only a file that cannot be opened at all raises an error."""
        file = file or self.open()
        recipe = self
        if self.sha256 != file.sha256:  # it has been saved anew, and its cells may have moved
            recipe = replace(self, layout=None, kinds={}, sha256=file.sha256)
        reading = None
        try:
            reading = propose(
                file,
                self.sheets,
                sheet=self.sheet,
                samples_in=self.samples_in,
                decimal=self.decimal,
            )
            reading = replace(reading, layout=recipe.layout or reading.layout)
            return Draft(recipe, file, reading, recipe._amended(build(reading), reading.layout))
        except InputError as error:
            return Draft(recipe, file, reading, problem=str(error))

    def _amended(self, dataset: Dataset, layout: Layout) -> Dataset:
        if self.kinds:
            found = zip(layout.having("sample"), dataset.sample_kinds, strict=True)
            kinds = tuple(self.kinds.get(line, kind) for line, kind in found)
            dataset = with_label_notices(replace(dataset, sample_kinds=kinds))
        for column in self.columns:
            dataset = column.added_to(dataset)
        for heading in self.merged:
            if heading in dataset.sample_annotations:
                dataset = merge_similar_labels(dataset, heading)
        return dataset


@dataclass(frozen=True, eq=False)
class Draft:
    """As far as a recipe got: to a data set, or to a problem."""

    recipe: Recipe
    file: TableFile
    reading: Reading | None
    dataset: Dataset | None = None
    problem: str = ""

    @property
    def is_clear(self) -> bool:
        return bool(self.dataset and all(each.code != DOUBT for each in self.dataset.notices))

    def gives(self, dataset: Dataset) -> bool:
        def outline(each: Dataset) -> object:
            return (
                each.source.sha256,
                each.sample_names,
                each.sample_kinds,
                each.feature_names,
                each.sample_annotations,
            )

        return self.dataset is not None and outline(self.dataset) == outline(dataset)

    @property
    def n_numbers(self) -> int:
        return int((self.reading.cells.kinds == NUMBER).sum()) if self.reading else 0

    @property
    def can_be_mended(self) -> bool:
        """Whether another choice in the dialog might make a data set of it."""
        return self.n_numbers > 0 or len(self.file.sheets) > 1 or bool(self.recipe.sheets)
