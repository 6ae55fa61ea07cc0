"""How a table is being read, with every guess open to change."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from markerbench.dataset import Dataset, SampleKind
from markerbench.design import group_sizes
from markerbench.notices import counted, listed
from markerbench.reading import ROLE_LABELS, Axis, Grid, Layout, Role
from markerbench.suffixes import TABLE_SUFFIXES
from markerbench_app.dialogs import files
from markerbench_app.dialogs.importing.adopting import adopt, columns_to_merge
from markerbench_app.dialogs.importing.names import NamesDialog
from markerbench_app.dialogs.importing.preview import Preview, lines_name
from markerbench_app.dialogs.importing.recipe import Draft, NewColumn
from markerbench_app.session import Session
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.controls import button, icon_button, tick_box
from markerbench_app.widgets.drop_downs import Choice, MenuButton
from markerbench_app.widgets.layouts import clear, column, field, frame, row, scrolling
from markerbench_app.widgets.text import label

_MARKS: dict[str | None, str] = {".": "Point (1.5)", ",": "Comma (1,5)"}
_DIFFERS = (
    "This reading differs from the open data set: its files have changed, or your earlier changes "
    "were made before the project was last opened. Check it before you apply it."
)
_AXES: tuple[Axis, ...] = ("columns", "rows")


class ImportDialog(QDialog):
    """The result goes into the workspace, in place of the data set with that `key` if any.

    If `use` is given, the result goes there instead.
    """

    def __init__(
        self,
        session: Session,
        draft: Draft,
        key: int | None = None,
        *,
        use: Callable[[Draft], object] | None = None,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent or session.window)
        self._session, self._recipe = session, draft.recipe
        self._use = use or partial(adopt, session, key=key)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Import {draft.file.name}")
        self.setAccessibleName("Import a table")
        self.headline, self.detail = label(look="headline"), label(look="muted")
        self.sheet = Choice("Sheet", lambda name: self._start_afresh(sheet=name, samples_in=None))
        self.samples_in = Choice("Samples are in", lambda to: self._start_afresh(samples_in=to))
        self.decimal = Choice("Decimal mark", self._set_decimal)
        self.controls = tick_box(
            "Recognise QCs and blanks",
            lambda on: self._set_layout(replace(self.preview.cells.roles, find_controls=on)),
            "By their type, group or name. They stay out of the models.",
        )
        self.preview = Preview()
        self.preview.role_chosen.connect(self._set_role)
        self.preview.kind_chosen.connect(self._set_kind)
        self.preview.selection_changed.connect(self._show_selection)
        self.role_buttons = {axis: self._role_button(axis) for axis in _AXES}
        self.names = button("Column from names…", self._make_column)
        self.accept_button = button("Import" if key is None else "Apply", self.accept, "primary")
        self._notes = column(spacing=6)
        entry = session.workspace.entry(key)
        self.differs = Banner(
            "warning", _DIFFERS if entry and not draft.gives(entry.dataset) else ""
        )
        self._lay_out(draft)
        self.finished.connect(self._finish)
        self._show(draft)
        self.preview.setFocus()

    def _lay_out(self, draft: Draft) -> None:
        choices = row(spacing=12)
        for choice in (self.sheet, self.samples_in, self.decimal):
            choice.setFixedWidth(190)
            # Hidden and not left out: a control with no parent would keep the whole table alive.
            choices.addWidget(labelled := field(choice.accessibleName(), choice))
            if choice is self.sheet and len(draft.file.sheets) < 2:
                labelled.hide()
        choices.addWidget(self.controls, alignment=Qt.AlignmentFlag.AlignBottom)
        choices.addStretch()
        hint = label("Select cells to set a role or mark QCs.", "caption")
        roles = row(*self.role_buttons.values(), hint)
        roles.setStretch(2, 1)
        cells = frame(column(roles, self.preview, margins=(10, 10, 10, 8)), "card")
        notes = scrolling(frame(column(self.differs, self._notes, None, spacing=6)))
        notes.setFixedWidth(320)
        foot = row(
            button("Add a sample sheet…", self._add_sheet, icon="plus"),
            self.names,
            None,
            button("Cancel", self.reject),
            self.accept_button,
        )
        words = column(self.headline, self.detail, spacing=4)
        layout = column(words, choices, row(cells, notes), foot, spacing=12, margins=(20,) * 4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.resize((self._session.window.size() - QSize(60, 60)).boundedTo(QSize(1320, 800)))

    def _role_button(self, axis: Axis) -> MenuButton:
        name = f"Role of the selected {axis}"
        made = MenuButton(name, partial(self.preview.list_roles, axis=axis))
        made.setFixedWidth(250)
        return made

    def _show(self, draft: Draft) -> None:
        self.draft, self._recipe = draft, draft.recipe
        recipe, reading, dataset = draft.recipe, draft.reading, draft.dataset
        layout = reading.layout if reading else Layout("rows", (), ())
        self.headline.setText(_headline(dataset) if dataset else "This table needs your help")
        self.detail.setText(_detail(dataset) if dataset else "Settle the problem on the right.")
        sheets = {name: name for name in draft.file.sheets}
        self.sheet.offer(sheets, reading.sheet if reading else recipe.sheet)
        way = f" ({layout.samples_in})" if reading and not recipe.samples_in else ""
        ways = {None: f"Automatic{way}", "rows": "Rows", "columns": "Columns"}
        self.samples_in.offer(ways, recipe.samples_in)
        marks = _MARKS if layout.decimal else {None: "Choose…", **_MARKS}
        self.decimal.offer(marks, recipe.decimal or layout.decimal)
        self.controls.setChecked(layout.find_controls)
        self.controls.setEnabled(reading is not None)
        kinds = zip(layout.having("sample"), dataset.sample_kinds if dataset else (), strict=False)
        self.preview.show_cells(reading.grid if reading else Grid([]), layout, dict(kinds))
        for control in (self.names, self.accept_button):
            control.setEnabled(dataset is not None)
        self._show_notes(draft)

    def _show_notes(self, draft: Draft) -> None:
        clear(self._notes)
        if draft.problem:
            self._notes.addWidget(Banner("problem", draft.problem))
        for path in draft.recipe.sheets:
            others = tuple(each for each in draft.recipe.sheets if each != path)
            self._list_addition(f"Sample sheet: {path.name}", sheets=others)
        for name in draft.dataset.source.paths[1:] if draft.dataset else ():
            if Path(name) not in draft.recipe.sheets:
                self._notes.addWidget(Banner("info", f"Found beside the table: {Path(name).name}"))
        for new in draft.recipe.columns:
            rest = tuple(each for each in draft.recipe.columns if each is not new)
            self._list_addition(f"New column: {new.heading}", columns=rest)
        notices = draft.dataset.notices if draft.dataset else ()
        for notice in sorted(notices, key=lambda notice: notice.severity != "warning"):
            self._notes.addWidget(Banner(notice.severity, notice.text))
        if draft.dataset and (columns := columns_to_merge(draft.dataset)):
            merge = partial(self._change, merged=(*draft.recipe.merged, *columns))
            self._notes.insertWidget(0, button("Merge the similar labels", merge))
        if not self._notes.count():
            self._notes.addWidget(Banner("info", "Nothing in this table needs your attention."))

    def _list_addition(self, text: str, **without: Any) -> None:
        remove = icon_button("close", f"Remove. {text}", partial(self._change, **without))
        self._notes.addWidget(Banner("info", text, remove))

    def _show_selection(self) -> None:
        for axis, control in self.role_buttons.items():
            lines, roles = self.preview.selected(axis), self.preview.cells.roles.roles(axis)
            present = {ROLE_LABELS[roles[line]] for line in lines}
            role = min(present) if len(present) == 1 else "Several roles"
            control.setEnabled(bool(lines))
            control.setText(
                f"{lines_name(axis, lines)}: {role}" if lines else f"No {axis[:-1]} selected"
            )

    def _change(self, **choices: Any) -> None:
        self._recipe = recipe = replace(self._recipe, **choices)
        file = self.draft.file
        self.accept_button.setEnabled(False)
        self.detail.setText("Reading…")
        self._session.jobs.start(self, "", lambda _: recipe.draft(file), self._show_change)

    def _show_change(self, draft: Draft) -> None:
        self.preview.setEnabled(True)
        self._show(draft)

    def _start_afresh(self, **choices: Any) -> None:
        """The cells on show are about to go, so their roles must not be edited meanwhile."""
        self.preview.clearSelection()
        for control in (self.preview, self.controls):
            control.setEnabled(False)
        self._change(layout=None, kinds={}, **choices)

    def _set_decimal(self, mark: Any) -> None:
        if layout := self._recipe.layout:
            self._change(decimal=mark, layout=replace(layout, decimal=mark))
        else:
            self._start_afresh(decimal=mark)

    def _set_layout(self, layout: Layout, **choices: Any) -> None:
        cells = self.preview.cells
        self.preview.show_cells(cells.grid, layout, cells.kinds)
        self._change(layout=layout, **choices)

    def _set_role(self, axis: Axis, lines: list[int], role: Role) -> None:
        """A column that was made from the names gives up the role."""
        columns = (replace(c, role=None) if c.role == role else c for c in self._recipe.columns)
        layout = self.preview.cells.roles.with_role(axis, lines, role)
        self._set_layout(layout, columns=tuple(columns))

    def _set_kind(self, lines: list[int], kind: SampleKind) -> None:
        self._change(kinds={**self._recipe.kinds, **dict.fromkeys(lines, kind)})

    def _add_sheet(self) -> None:
        paths: list[Path] = files.ask_to_open(self, TABLE_SUFFIXES)
        if paths:
            self._change(sheets=tuple(dict.fromkeys((*self._recipe.sheets, *paths))))

    def _make_column(self) -> None:
        def add(new: NewColumn) -> None:
            self._change(columns=(*self._recipe.columns, new))

        if self.draft.dataset:
            NamesDialog(self, self.draft.dataset, add).open()

    def _finish(self, result: int) -> None:
        self._session.jobs.cancel(self)
        if result == QDialog.DialogCode.Accepted:
            self._use(self.draft)


def _headline(dataset: Dataset) -> str:
    samples = counted(dataset.sample_kinds.count("study"), "sample")
    return f"{samples}, with {counted(dataset.n_features, 'feature')}"


def _detail(dataset: Dataset) -> str:
    groups = "No column holds the groups yet: give one that role, or add a sample sheet."
    if heading := dataset.roles.group:
        sizes = (f"{name} ({size:,})" for name, size in group_sizes(dataset, heading).items())
        groups = f"Groups by “{heading}”: {listed(sizes)}."
    return f"Read as: {dataset.source.format}. {groups}"
