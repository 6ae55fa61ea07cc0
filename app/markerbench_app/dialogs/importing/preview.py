"""A file's cells, with each row and column in the colour of its role."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from markerbench.dataset import SampleKind
from markerbench.reading import ROLE_LABELS, Axis, Grid, Layout, Role, column_letters
from markerbench_app import theme
from markerbench_app.widgets.table_view import Index
from markerbench_app.widgets.text import describe, tooltip

ROLE_COLOURS: dict[Role, str] = {
    "sample": "#8a93a6",
    "feature": "#8a93a6",
    "sample_name": "#0072b2",
    "group": "#d55e00",
    "subject": "#cc79a7",
    "batch": "#e69f00",
    "order": "#8e6bd6",
    "annotation": "#56b4e9",
    "feature_name": "#009e73",
    "feature_id": "#5aa02c",
    "feature_annotation": "#b5b520",
    "ignored": "#d0d5e0",
}
_KINDS: dict[SampleKind, str] = {
    "study": "Study sample",
    "qc": "QC",
    "blank": "Blank",
    "standard": "Standard",
}
_MEASURED = ("sample", "feature")
_ROOT = QModelIndex()
_TEXT = Qt.ItemDataRole.DisplayRole
_AXES: dict[Qt.Orientation, Axis] = {
    Qt.Orientation.Vertical: "rows",
    Qt.Orientation.Horizontal: "columns",
}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_MOST_LETTERS = 200  # of a cell; no more could be seen


def line_name(axis: Axis, line: int) -> str:
    """As a spreadsheet has it."""
    return str(line + 1) if axis == "rows" else column_letters(line)


class _Cells(QAbstractTableModel):
    def __init__(self, grid: Grid, layout: Layout) -> None:
        super().__init__()
        self.grid, self.roles = grid, layout
        self.kinds: Mapping[int, SampleKind] = {}  # by line

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.grid.height

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.grid.width

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role not in (_TEXT, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self.grid.text(index.row(), index.column())[:_MOST_LETTERS]
        return text if role == _TEXT else tooltip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role != _TEXT:
            return None
        axis = _AXES[orientation]
        use = self.roles.roles(axis)[section]
        kind = self.kinds.get(section, "study") if use == "sample" else "study"
        name = ROLE_LABELS[use] if kind == "study" else _KINDS[kind]
        return f"{line_name(axis, section)}  {name}"


def _tint(role: Role, opacity: float) -> QColor:
    colour = QColor(ROLE_COLOURS[role])
    colour.setAlphaF(0 if role in (*_MEASURED, "ignored") else opacity)
    return colour


def _paint_cell(painter: QPainter, area: QRect, text: str, ink: str, *fills: QColor) -> None:
    colours = theme.colours()
    painter.fillRect(area, QColor(colours.line))
    for fill in (QColor(colours.surface), *fills):
        painter.fillRect(area.adjusted(0, 0, -1, -1), fill)
    room = area.adjusted(7, 0, -4, 0)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
    painter.setPen(QColor(getattr(colours, ink)))
    painter.drawText(room, _LEFT | Qt.TextFlag.TextSingleLine, shown)


class _Header(QHeaderView):
    """Painted here because Qt's own looks at every cell of a line to see if it is selected."""

    def __init__(self, orientation: Qt.Orientation, preview: "Preview") -> None:
        super().__init__(orientation, preview)
        self._preview = preview
        self.setSectionsClickable(True)
        self.setDefaultSectionSize(26 if orientation == Qt.Orientation.Vertical else 146)

    def sizeHint(self) -> QSize:
        return QSize(170, 28)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        cells = self._preview.cells
        role = cells.roles.roles(_AXES[self.orientation()])[logicalIndex]
        text = cells.headerData(logicalIndex, self.orientation())
        ink = "muted" if role == "ignored" else "ink"
        _paint_cell(painter, rect, text, ink, QColor(theme.colours().hover), _tint(role, 0.42))


class _Painter(QStyledItemDelegate):
    def __init__(self, preview: "Preview") -> None:
        super().__init__(preview)
        self._preview = preview

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells, colours = self._preview.cells, theme.colours()
        roles = cells.roles.rows[index.row()], cells.roles.columns[index.column()]
        is_ignored = "ignored" in roles
        fills = [QColor(colours.ground)] if is_ignored else [_tint(role, 0.15) for role in roles]
        if option.state & QStyle.StateFlag.State_Selected:
            fills.append(QColor(colours.accent))
            fills[-1].setAlphaF(0.22)
        _paint_cell(
            painter, option.rect, cells.data(index), "faint" if is_ignored else "ink", *fills
        )
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(colours.accent_ink))
            painter.drawRect(option.rect.adjusted(0, 0, -2, -2))


class Preview(QTableView):
    selection_changed = Signal()
    role_chosen = Signal(str, list, str)  # the axis, its lines and their new role
    kind_chosen = Signal(list, str)  # lines of samples, and their new kind

    def __init__(self) -> None:
        super().__init__()
        describe(self, "Preview of the file")
        self.setAccessibleDescription("Select rows or columns, then press Enter for their roles.")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        self.setItemDelegate(_Painter(self))
        self.menu = QMenu(self)
        self.cells = _Cells(Grid([]), Layout("rows", (), ()))

    def show_cells(self, grid: Grid, layout: Layout, kinds: Mapping[int, SampleKind]) -> None:
        """The selection and the scroll position stay for as long as the grid keeps its shape."""
        if (grid.height, grid.width) != (self.cells.grid.height, self.cells.grid.width):
            if isinstance(open_menu := QApplication.activePopupWidget(), QMenu):
                open_menu.close()  # its entries are for lines that are now gone
            cells = _Cells(grid, layout)
            self.setModel(cells)
            self.cells = cells
            self.selectionModel().selectionChanged.connect(self.selection_changed)
        self.cells.grid, self.cells.roles, self.cells.kinds = grid, layout, kinds
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()
        self.selection_changed.emit()

    def selected(self, axis: Axis) -> list[int]:
        """Selecting whole columns does not select the rows, nor the other way round."""
        spans = self.selectionModel().selection().toList() if self.model() else []
        lines: set[int] = set()
        for span in spans:
            ends = (span.top(), span.bottom()) if axis == "rows" else (span.left(), span.right())
            lines.update(range(ends[0], ends[1] + 1))
        return sorted(lines) if len(lines) < len(self.cells.roles.roles(axis)) else []

    def list_roles(self, menu: QMenu, axis: Axis) -> None:
        lines, layout = self.selected(axis), self.cells.roles
        present = {layout.roles(axis)[line] for line in lines}
        for role in layout.choices(axis):
            entry = menu.addAction(theme.swatch(ROLE_COLOURS[role]), ROLE_LABELS[role])
            entry.triggered.connect(lambda *_, role=role: self.role_chosen.emit(axis, lines, role))
            if present == {role}:
                menu.setDefaultAction(entry)
        if present == {"sample"}:
            menu.addSeparator()
            for kind, name in _KINDS.items():
                entry = menu.addAction(f"Mark as: {name}")
                entry.triggered.connect(lambda *_, kind=kind: self.kind_chosen.emit(lines, kind))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._fill_menu():
            self.menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._fill_menu():
            corner = self.visualRect(self.currentIndex()).bottomLeft()
            self.menu.popup(self.viewport().mapToGlobal(corner))
        else:
            super().keyPressEvent(event)

    def _fill_menu(self) -> bool:
        self.menu.clear()
        for axis in reversed(_AXES.values()):
            if lines := self.selected(axis):
                self.menu.addSeparator()
                self.menu.addAction(lines_name(axis, lines)).setEnabled(False)
                self.list_roles(self.menu, axis)
        return not self.menu.isEmpty()


def lines_name(axis: Axis, lines: list[int]) -> str:
    if len(lines) == 1:
        return f"{axis[:-1].capitalize()} {line_name(axis, lines[0])}"
    return f"{len(lines):,} {axis}"
