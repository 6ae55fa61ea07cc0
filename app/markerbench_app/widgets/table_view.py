"""A `Table` on screen. Only the visible cells are ever formatted."""

import csv
import io
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QTableView

from markerbench.arrays import Indices, Mask, Vector
from markerbench.output.table import Column, Table, spreadsheet_cells, spreadsheet_text
from markerbench_app.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
ROW_HEIGHT = 30
_MEASURED_COLUMNS, _MEASURED_ROWS = 60, 40
_NARROWEST, _WIDEST = 90, 260
_TEXT, _TIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROOT = QModelIndex()


def _is_numeric(column: Column) -> bool:
    return isinstance(column.values, np.ndarray) and column.values.dtype.kind in "fiub"


def _texts(column: Column) -> list[str]:
    names = column.names
    return [names.get(value, value) for value in column.values]


def _sort_keys(column: Column) -> Vector:
    """Text that holds only numbers, such as m/z, sorts by value. Empty cells give NaN."""
    if _is_numeric(column):
        return np.asarray(column.values, dtype=float)
    texts = _texts(column)
    try:
        return np.array([float(text or "nan") for text in texts])
    except ValueError:
        places = {text: at for at, text in enumerate(sorted(set(texts), key=str.casefold))}
        return np.array([places[text] if text else np.nan for text in texts])


class TableModel(QAbstractTableModel):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table
        self.rows: Indices = np.arange(len(table))  # of the table, as they are shown
        self.sorted_by: tuple[int, bool] | None = None  # column, descending
        self._order = self.rows
        self._matching = self._allowed = np.ones(len(table), dtype=bool)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT if _is_numeric(self.table.columns[index.column()]) else _LEFT
        if role not in (_TEXT, _TIP):
            return None
        column = self.table.columns[index.column()]
        text = column.shown(self.rows[index.row()])
        return text if role == _TEXT else tooltip(f"{text}\n{column.help}".strip())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _TIP, _ALIGNMENT) or orientation != Qt.Orientation.Horizontal:
            return None
        column = self.table.columns[section]
        if role == _ALIGNMENT:
            return _RIGHT if _is_numeric(column) else _LEFT
        if role == _TIP:
            return tooltip(f"{column.heading}\n{column.help}".strip())
        arrows = {(section, False): "↑ ", (section, True): "↓ "}
        return arrows.get(self.sorted_by or (-1, False), "") + column.heading

    def sort_by(self, section: int) -> None:
        """Ascending, then descending if asked again. Empty cells stay last."""
        descending = self.sorted_by == (section, False)
        keys = _sort_keys(self.table.columns[section])
        self.sorted_by = (section, descending)
        self._order = np.argsort(-keys if descending else keys, kind="stable")
        self._rearrange()

    def search(self, text: str) -> None:
        """Keep the rows that hold the phrase or, if none does, every word of it.

        Word by word, “Peak 1” would find each peak with a 1 in any other cell.
        """
        words = text.casefold().split()
        self._matching = np.ones(len(self.table), dtype=bool)
        if words:
            phrase = self._holding(" ".join(words))
            self._matching = (
                phrase if phrase.any() else np.all([*map(self._holding, words)], axis=0)
            )
        self._rearrange()

    def restrict(self, rows: Indices) -> None:
        """Show no rows of the table but these, whatever the search."""
        self._allowed = np.isin(np.arange(len(self.table)), rows)
        self._rearrange()

    def _holding(self, text: str) -> Mask:
        return np.array([text in line for line in self._lines], dtype=bool)

    @cached_property
    def _lines(self) -> list[str]:
        texts = [_texts(column) for column in self.table.columns if not _is_numeric(column)]
        lines = ["\t".join(cells).casefold() for cells in zip(*texts, strict=True)]
        return lines or [""] * len(self.table)

    def _rearrange(self) -> None:
        self.beginResetModel()
        self.rows = self._order[(self._matching & self._allowed)[self._order]]
        self.endResetModel()


class TableView(QTableView):
    """Click a heading to sort."""

    def __init__(self, table: Table, in_view: int = 0) -> None:
        """The first `in_view` columns show whole, at the expense of the very first."""
        super().__init__()
        self._in_view = in_view
        self.setAccessibleName(table.title)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setFixedHeight(ROW_HEIGHT)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.sectionClicked.connect(self.sort_by)
        self._offer("Copy rows", QKeySequence(QKeySequence.StandardKey.Copy), self.copy)
        self._offer("Sort by this column", QKeySequence("S"), self._sort_by_current)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.show_table(table)

    def show_table(self, table: Table) -> None:
        self.content = TableModel(table)
        self.content.setParent(self)  # or what is connected to it would outlive the view
        self.setModel(self.content)
        self._widths = [self._width_of(column) for column in table.columns[:_MEASURED_COLUMNS]]
        self._share_width()

    @property
    def chosen(self) -> Indices:
        """The selected rows of the table, in the order shown."""
        selected = np.zeros(len(self.content.rows), dtype=bool)
        for span in self.selectionModel().selection().toList():
            selected[span.top() : span.bottom() + 1] = True
        return self.content.rows[selected]

    def choose(self, *rows: int) -> None:
        """Select those of these rows of the table that are shown, and no others."""
        model, flags = self.content, QItemSelectionModel.SelectionFlag
        wanted = np.isin(model.rows, rows)
        runs = np.flatnonzero(np.diff(wanted, prepend=False, append=False)).reshape(-1, 2)
        selection = QItemSelection()
        for start, stop in runs.tolist():
            selection.select(model.index(start, 0), model.index(stop - 1, model.columnCount() - 1))
        if len(runs):
            self.selectionModel().setCurrentIndex(model.index(int(runs[0, 0]), 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)

    def sort_by(self, section: int) -> None:
        self.content.sort_by(section)
        self._choose_first(section)

    def search(self, text: str) -> None:
        self.content.search(text)
        self._choose_first(0)

    def copy(self) -> None:
        """The selected rows, or all, under their headings, ready to paste into a spreadsheet."""
        rows = self.chosen if len(self.chosen) else self.content.rows
        columns = self.content.table.take(rows).columns
        text = io.StringIO()
        writer = csv.writer(text, dialect="excel-tab", lineterminator="\n")
        writer.writerow(spreadsheet_text(column.key) for column in columns)
        writer.writerows(zip(*map(spreadsheet_cells, columns), strict=True))
        QApplication.clipboard().setText(text.getvalue())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._share_width()

    def _offer(self, text: str, keys: QKeySequence, slot: object) -> None:
        action = QAction(text, self)
        action.setShortcut(keys)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(slot)
        self.addAction(action)

    def _sort_by_current(self) -> None:
        self.sort_by(max(self.currentIndex().column(), 0))

    def _choose_first(self, section: int) -> None:
        self.setCurrentIndex(self.content.index(0, section))

    def _width_of(self, column: Column) -> int:
        cells = (column.shown(row) for row in range(min(len(column.values), _MEASURED_ROWS)))
        texts = [column.heading, *cells]
        return min(max(map(self.fontMetrics().horizontalAdvance, texts)) + 22, _WIDEST)

    def _share_width(self) -> None:
        room, widths = self.viewport().width(), list(self._widths)
        if self._in_view and sum(widths) > room:
            # A number that is cut off at the edge can be misread, so the view ends between columns.
            whole = max(self._in_view, int(np.searchsorted(np.cumsum(widths), room, "right")))
            widths[0] = max(room - sum(widths[1:whole]), min(widths[0], _NARROWEST))
        spare = max(room - sum(widths), 0) // len(widths)
        for section, width in enumerate(widths):
            self.setColumnWidth(section, width + spare)
