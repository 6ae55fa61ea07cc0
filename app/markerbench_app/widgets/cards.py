"""A table or a figure on a card, with its ways out of the app."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication

from markerbench.notices import counted
from markerbench.output.table import Table
from markerbench_app import theme
from markerbench_app.dialogs.export_figure import ExportDialog
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.export import Paper, figure_image
from markerbench_app.figures.figure import Figure, Style
from markerbench_app.session import Session
from markerbench_app.widgets.controls import button, icon_button, search_box
from markerbench_app.widgets.layouts import Card
from markerbench_app.widgets.saving import save_csv
from markerbench_app.widgets.table_view import ROW_HEIGHT, TableView
from markerbench_app.widgets.text import label

_SHORT_TABLE = 15  # rows; a longer one gets a search box and scrolls
_TALLEST_PLOT = 230


class TableCard(Card):
    """Export saves the rows that match the search, in the order shown.

    `exported` is a fuller table with the same rows, to be saved in place of the one on screen.
    """

    def __init__(
        self,
        session: Session,
        table: Table,
        caption: str = "",
        exported: Table | None = None,
        in_view: int = 0,
    ) -> None:
        self._exported = exported or table
        self.view = TableView(table, in_view)
        super().__init__(table.title, self.view)
        self._session, self._caption = session, caption
        self.save: Callable[[Table], object] = partial(save_csv, session)
        self.body.setStretchFactor(self.view, 1)
        self.search = search_box(f"Search {table.title}", self._search)
        self.search.setFixedWidth(150)
        self.export = button("Export CSV", self._export, icon="save")
        self.copy = icon_button("copy", "Copy rows", self.view.copy)
        for tool in (self.search, self.copy, self.export):
            self.tools.addWidget(tool)
        self.note = label(caption, "caption")
        self.body.addWidget(self.note)
        self.note.setVisible(bool(caption))
        self.search.setVisible(len(table) > _SHORT_TABLE)
        if len(table) > _SHORT_TABLE:
            self.view.setMinimumHeight(7 * ROW_HEIGHT)
        else:
            self.view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.view.setFixedHeight((len(table) + 1) * ROW_HEIGHT + 10)
            self.body.addStretch()

    def _search(self, text: str) -> None:
        self.view.search(text)
        self._count()

    def _count(self) -> None:
        shown, rows = len(self.view.content.rows), counted(len(self.view.content.table), "row")
        found = f"Showing {shown:,} of {rows}. Only these are copied or exported."
        self.note.setText(found if self.search.text().strip() else self._caption)
        self.note.setVisible(bool(self.note.text()))

    def _export(self) -> None:
        self.save(self._exported.take(self.view.content.rows))


class FigureCard(Card):
    def __init__(self, session: Session, figure: Figure) -> None:
        self._colours: theme.Colours | None = None
        self.canvas = Canvas()
        self._caption = label(look="caption")
        super().__init__(figure.title, self.canvas, self._caption)
        self._session = session
        self.body.setStretchFactor(self.canvas, 1)
        self.export = icon_button("save", "Export figure…", self._export)
        self.tools.addWidget(icon_button("table", "Save the numbers…", self._save_numbers))
        self.tools.addWidget(icon_button("copy", "Copy figure", self._copy))
        self.tools.addWidget(self.export)
        self.show_figure(figure)

    def show_figure(self, figure: Figure) -> None:
        self.figure, self._colours = figure, theme.colours()
        self.heading.setText(figure.title)
        self._caption.setText(figure.caption)
        self.canvas.show_figure(figure, Style(self._colours, font_size=8.25))
        self._make_room()

    def _make_room(self) -> None:
        if self.isVisible():
            self.canvas.setMinimumHeight(self.canvas.height_for(self.canvas.width(), _TALLEST_PLOT))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def showEvent(self, event: QShowEvent) -> None:
        self._make_room()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._colours not in (None, theme.colours()):
            self.show_figure(self.figure)

    def _export(self) -> None:
        ExportDialog(self._session, self.figure, self.window()).open()

    def _copy(self) -> None:
        QApplication.clipboard().setImage(figure_image(self.figure, self._session.paper or Paper()))
        self._session.said.emit(f"Copied “{self.figure.title}” to the clipboard.")

    def _save_numbers(self) -> None:
        save_csv(self._session, self.figure.numbers())
