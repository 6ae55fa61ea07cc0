"""Making a group, subject or batch column from part of the sample names."""

from collections import Counter
from collections.abc import Callable
from itertools import compress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from markerbench.dataset import Dataset
from markerbench.notices import counted, listed
from markerbench.output.table import Column, Table
from markerbench.reading import column_from_names, name_parts
from markerbench.reading.grid import distinct_headings
from markerbench_app.dialogs.importing.recipe import NewColumn
from markerbench_app.dialogs.messages import Message
from markerbench_app.widgets.controls import button, tick_box
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.layouts import clear, column, field, row
from markerbench_app.widgets.table_view import TableView
from markerbench_app.widgets.text import describe, label, shortened

_USES = {"group": "Group", "subject": "Subject", "batch": "Batch", None: "Other annotation"}
_MOST_PARTS = 10


class NamesDialog(Message):
    def __init__(
        self, parent: QWidget, dataset: Dataset, made: Callable[[NewColumn], object]
    ) -> None:
        super().__init__(
            parent,
            "Make a column from the sample names",
            "Tick the parts that samples of the same group, or the same subject, have in common.",
        )
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._dataset = dataset
        self.ticks: list[QCheckBox] = []
        self._tick_list = column(spacing=0)
        self.digits = tick_box("Also cut between letters and digits", self._list_parts)
        self.use = Choice("Use as", self._refresh)
        self.use.offer(_USES, "subject" if dataset.roles.group else "group")
        self.heading = QLineEdit()
        describe(self.heading, "Heading")
        self.view = TableView(self._table(("",) * dataset.n_samples))
        self.outcome = label(look="caption")
        self.add = button("Add the column", self.accept, "primary")
        self.add.setDefault(True)
        choices = column(
            self._tick_list,
            self.digits,
            None,
            field("Use as", self.use),
            field("Heading", self.heading),
        )
        middle = row(choices, self.view, spacing=18)
        middle.setStretch(0, 1)
        middle.setStretch(1, 1)
        self.layout().insertLayout(2, column(middle, self.outcome), 1)  # type: ignore[union-attr]
        self.buttons.addWidget(button("Cancel", self.reject))
        self.buttons.addWidget(self.add)
        self.accepted.connect(lambda: made(self._column()))
        self.digits.setChecked(len(name_parts(dataset.sample_names)) < 2)
        self._list_parts()
        self.use.setFocus()
        self.resize(760, 500)

    def _list_parts(self, _: object = None) -> None:
        clear(self._tick_list)
        self.ticks = []
        parts = name_parts(self._dataset.sample_names, self.digits.isChecked())[:_MOST_PARTS]
        is_study = self._dataset.is_kind("study")
        values = [list(dict.fromkeys(filter(None, compress(part, is_study)))) for part in parts]
        # Groups come first in a name. Subjects are many, and some of them come back.
        sizes = [len(found) if len(found) < is_study.sum() else 0 for found in values]
        first = next((at for at, found in enumerate(values) if len(found) > 1), 0)
        if self.use.value == "subject" and max(sizes, default=0) > 1:
            first = sizes.index(max(sizes))
        for at, found in enumerate(values):
            text = f"Part {at + 1}: {listed(found, most=4)}"
            self.ticks.append(tick_box(shortened(text, 310), self._refresh, text))
            self.ticks[at].setChecked(at == first)
            self._tick_list.addWidget(self.ticks[at])
        self._refresh()

    def _column(self) -> NewColumn:
        """QCs and blanks belong to a batch, but to no group or subject."""
        dataset, role = self._dataset, self.use.value
        parts = [at for at, tick in enumerate(self.ticks) if tick.isChecked()]
        cells = column_from_names(dataset.sample_names, parts, self.digits.isChecked())
        if role in ("group", "subject"):
            pairs = zip(cells, dataset.sample_kinds, strict=True)
            cells = tuple(cell if kind == "study" else "" for cell, kind in pairs)
        wanted = self.heading.text().strip() or _USES[role]
        (heading,) = distinct_headings([wanted], taken=dataset.sample_annotations)
        return NewColumn(heading, dataset.sample_names, cells, role)

    def _table(self, cells: tuple[str, ...]) -> Table:
        columns = Column("Sample", self._dataset.sample_names), Column("New column", cells)
        return Table("new_column", "The new column", columns)

    def _refresh(self, _: object = None) -> None:
        new = self._column()
        sizes = Counter(filter(None, new.cells))
        self.view.show_table(self._table(new.cells))
        self.heading.setPlaceholderText(new.heading)
        self.add.setEnabled(len(sizes) > 1)
        found = listed(f"{name} ({size:,})" for name, size in sizes.items())
        self.outcome.setText(
            f"{counted(len(sizes), 'value')}: {found}."
            if len(sizes) > 1
            else "Tick a part that differs between the samples."
        )
