"""The window once a data set is open: the browser, the pages and the settings."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar, QWidget

from markerbench_app.browser import Browser
from markerbench_app.menus import exports
from markerbench_app.pages import PAGES
from markerbench_app.pages.compare import ComparePage
from markerbench_app.pages.page import Page, ResultsPage
from markerbench_app.panels.column import SettingsColumn
from markerbench_app.session import Session
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.layouts import column, frame, row
from markerbench_app.widgets.text import describe, label


class Workbench(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.settings = SettingsColumn(session)
        self.sides = (self._left(), self.settings)
        self.setLayout(row(self.sides[0], self._middle(), self.sides[1], spacing=0))
        session.workspace.changed.connect(self._refresh)
        session.opened.connect(lambda: self.tabs.setCurrentIndex(0))
        session.page_wanted.connect(self._turn_to)
        session.compared.connect(self._show_results)
        self._refresh()

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.currentIndex()]

    def _left(self) -> QWidget:
        self.browser = Browser(self._session.workspace)
        self.browser.addAction("Close data set").triggered.connect(self._session.close_current)
        self.browser.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        heading = row(label("DATA SETS", "section"), margins=(8, 0, 0, 0))
        opener = button("Open a table…", self._session.ask_to_open, icon="plus")
        side = frame(column(heading, self.browser, opener, margins=(8, 16, 9, 14)), "left")
        side.setFixedWidth(212)
        return side

    def _middle(self) -> QWidget:
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Pages")
        self.simulated = label("Simulated", "badge", wrap=False)
        describe(self.simulated, "Simulated data", "These data are invented, to try the app on.")
        self.export = button(
            "Biomarker list",
            self._session.save_biomarkers,
            icon="save",
            help="Save the whole list as CSV.",
        )
        menu = QMenu(self)
        for text, slot, _ in exports(self._session):
            menu.addAction(text).triggered.connect(lambda _=False, slot=slot: slot())
        self.more = button(
            "Export",
            lambda: menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft())),
            icon="down",
            help="The report, all tables, or everything.",
        )
        top = row(
            self.tabs,
            None,
            self.simulated,
            self.export,
            self.more,
            spacing=4,
            margins=(10, 0, 10, 1),
        )
        top.setAlignment(self.simulated, Qt.AlignmentFlag.AlignVCenter)
        stack = QStackedWidget()
        middle = frame(column(frame(top, "top"), stack, spacing=0))
        self.pages = [kind(self._session) for kind in PAGES]
        for page in self.pages:
            self.tabs.addTab(page.title)
            stack.addWidget(page)
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        return middle

    def _refresh(self) -> None:
        if entry := self._session.workspace.current:
            self.simulated.setVisible(entry.dataset.source.simulated)
            self.export.setVisible(entry.run is not None)
            self.more.setVisible(entry.run is not None)

    def _show_results(self) -> None:
        if not isinstance(self.page, ResultsPage):
            self._turn_to(ComparePage)

    def _turn_to(self, kind: type[Page]) -> None:
        self.tabs.setCurrentIndex(PAGES.index(kind))
