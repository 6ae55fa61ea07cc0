"""The main window: the start page until a data set is open, and then the workbench."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from markerbench.notices import InputError
from markerbench_app import preferences
from markerbench_app.dialogs.messages import FaultDialog, confirmed
from markerbench_app.manual import INDEX, TOPICS, Manual
from markerbench_app.menus import add_menus
from markerbench_app.session import Session
from markerbench_app.start import StartPage
from markerbench_app.status import StatusBar
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.controls import button, icon_button
from markerbench_app.widgets.layouts import column, frame

if TYPE_CHECKING:
    from markerbench_app.workbench import Workbench

_FRAME = QSize(4, 40)  # room for the title bar, which would push the status bar off a small screen


class Window(QMainWindow):
    asks_before_closing = True  # about unsaved work; tests switch it off

    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.problem = Banner("problem", "", icon_button("close", "Dismiss", self._dismiss))
        self.problem.setProperty("flush", True)
        autosave = self.session.autosave
        choices = button("Recover", autosave.recover, "primary"), button("Discard", self._discard)
        self.recovery = Banner("info", autosave.offer, *choices)
        self.recovery.setProperty("flush", True)
        autosave.offer_changed.connect(lambda: self.recovery.say(autosave.offer))
        self.fault = FaultDialog(self)
        self.start = StartPage(self.session)
        self.workbench: Workbench | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(self.start)
        self.setCentralWidget(frame(column(self.problem, self.recovery, self._stack, spacing=0)))
        self.status = StatusBar(self.session.jobs)
        self.setStatusBar(self.status)
        add_menus(self)
        self.setAcceptDrops(True)
        self.setMinimumSize(1024, 560)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1500, 940)))
        geometry, self._sides_shown = preferences.layout()
        self.restoreGeometry(geometry)
        self.session.project.changed.connect(self._refresh)
        self.session.warmed_up.connect(self._build_workbench)
        self.session.said.connect(self.status.say)
        self.session.began.connect(self._dismiss)
        self.session.failed.connect(self.report)
        self.session.workspace.changed.connect(self._refresh)
        self._refresh()

    def report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.problem.say(str(error))
        else:
            self.fault.report(error)

    def turn_page(self, step: int) -> None:
        if self.workbench is not None:
            tabs = self.workbench.tabs
            tabs.setCurrentIndex((tabs.currentIndex() + step) % tabs.count())

    def flip_sides(self) -> None:
        self._sides_shown = not self._sides_shown
        self._refresh()

    @cached_property
    def manual(self) -> Manual:
        return Manual(self)

    def show_manual(self) -> None:
        working = self.workbench if self.session.workspace.current else None
        title = working.page.title if working else ""
        self.manual.turn_to(TOPICS.get(title, INDEX), title)

    def close_without_asking(self) -> None:
        self.asks_before_closing = False
        self.close()

    def _discard(self) -> None:
        if confirmed(self, "Discard the unsaved work?", "It cannot be brought back.", "Discard"):
            self.session.autosave.decline()

    def _dismiss(self) -> None:
        self.problem.say("")

    def _refresh(self) -> None:
        entry, project = self.session.workspace.current, self.session.project
        name = project.path.name if project.path else entry.dataset.name if entry else ""
        # Qt puts the mark of unsaved changes at [*], and reads a doubled one as text.
        title = f"{name.replace('[*]', '[*][*]')}[*] – Markerbench" if name else "Markerbench[*]"
        self.setWindowTitle(title)
        self.setWindowModified(project.modified)
        if entry:
            self._build_workbench()
        for side in self.workbench.sides if self.workbench else ():
            side.setVisible(self._sides_shown)
        self._stack.setCurrentIndex(1 if entry else 0)

    def _build_workbench(self) -> None:
        if self.workbench is None:
            # It imports the analysis, which the start page does not wait for.
            from markerbench_app.workbench import Workbench

            self.workbench = Workbench(self.session)
            self._stack.addWidget(self.workbench)
            self.workbench.ensurePolished()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.session.open(_files(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.asks_before_closing and self.session.project.modified:
            event.ignore()
            self.session.project.after_asking_to_save(self.close_without_asking)
            return
        preferences.remember_layout(self.saveGeometry(), self._sides_shown)
        self.hide()
        self.session.jobs.close()
        self.session.autosave.close()


def _files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
