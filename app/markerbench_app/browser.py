"""The list of open data sets and their runs."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from markerbench.notices import counted
from markerbench.output.unfinished import is_unfinished
from markerbench_app import theme
from markerbench_app.widgets.table_view import Index
from markerbench_app.widgets.text import tooltip
from markerbench_app.workspace import Entry, Run, Workspace

_IS_RUN = Qt.ItemDataRole.UserRole


class Browser(QListWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._rows: list[tuple[Entry, Run | None]] = []
        self.setAccessibleName("Data sets and runs")
        self.setItemDelegate(_TwoLines(self))
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(self._go_to, Qt.ConnectionType.QueuedConnection)
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _go_to(self, row: int) -> None:
        if 0 <= row < len(self._rows):
            entry, run = self._rows[row]
            self._workspace.show(entry.key, run)

    def _refresh(self) -> None:
        state, current = self._workspace.state, self._workspace.current
        before = [(entry.key, run) for entry, run in self._rows]
        self._rows = [(entry, run) for entry in state.entries for run in (None, *entry.runs)]
        places = [(entry.key, run) for entry, run in self._rows]
        with QSignalBlocker(self):
            # The data set's own row stays selected, or the arrow keys could not get past it.
            wanted = (current.key, current.run) if current else None
            if places == before and current and places[self.currentRow()] == (current.key, None):
                wanted = (current.key, None)
            while self.count() > len(places):  # the others stay, and so does the scroll position
                self.takeItem(len(places))
            for at, (entry, run) in enumerate(self._rows):
                text = _about_run(entry, run) if run else _about_dataset(entry)
                item = self.item(at) or QListWidgetItem(self)
                item.setText(text)
                item.setToolTip(tooltip(text))
                item.setData(_IS_RUN, run is not None)
            self.setCurrentRow(places.index(wanted) if wanted else -1)


def _about_dataset(entry: Entry) -> str:
    dataset = entry.dataset
    simulated = " · simulated" if dataset.source.simulated else ""
    return f"{dataset.name}\n{dataset.n_samples:,} × {dataset.n_features:,}{simulated}"


def _about_run(entry: Entry, run: Run) -> str:
    groups = run.results.cohort.groups
    compared = " vs ".join(groups[::-1]) if len(groups) == 2 else counted(len(groups), "group")
    unfinished = " · unfinished" * is_unfinished(run.results)
    stale = " · earlier settings" * entry.is_stale(run)
    return f"Run {run.number}{unfinished}{stale}\n{compared}"


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 48)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, flag = theme.colours(), QStyle.StateFlag
        is_run = index.data(_IS_RUN)
        box = option.rect.adjusted(12 * is_run + 1, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (flag.State_Selected | flag.State_MouseOver):
            fill = colours.tint if option.state & flag.State_Selected else colours.hover
            by_keyboard = flag.State_HasFocus | flag.State_KeyboardFocusChange
            focused = option.state & by_keyboard == by_keyboard
            painter.setPen(QColor(colours.accent_ink if focused else fill))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(box, 7, 7)
        icon = theme.icon("run" if is_run else "table")
        icon.paint(painter, box.left() + 8, box.top() + 7, 16, 16)
        name, _, detail = index.data().partition("\n")
        bold, small = QFont(option.font), QFont(option.font)
        bold.setWeight(QFont.Weight.Normal if is_run else QFont.Weight.DemiBold)
        small.setPixelSize(11)
        for text, font, ink, down in (
            (name, bold, colours.ink, 20),
            (detail, small, colours.muted, 36),
        ):
            painter.setFont(font)
            painter.setPen(QColor(ink))
            fits = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, box.width() - 34
            )
            painter.drawText(box.left() + 31, box.top() + down, fits)
        painter.restore()
