"""The main window: the start page until a data set is open, and then the workbench."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from markerbench.notices import InputError
from markerbench_app.dialogs.messages import FaultDialog
from markerbench_app.menus import add_menus
from markerbench_app.session import Session
from markerbench_app.start import StartPage
from markerbench_app.status import StatusBar
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.basics import column, frame, icon_button

if TYPE_CHECKING:
    from markerbench_app.workbench import Workbench


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.problem = Banner("problem", "", icon_button("close", "Dismiss", self._dismiss))
        self.problem.setProperty("flush", True)
        self.fault = FaultDialog(self)
        self.start = StartPage(self.session)
        self.workbench: Workbench | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(self.start)
        self.setCentralWidget(frame(column(self.problem, self._stack, spacing=0)))
        self.status = StatusBar(self.session.jobs)
        self.setStatusBar(self.status)
        add_menus(self)
        self.setAcceptDrops(True)
        self.setMinimumSize(1024, 560)
        self.resize(self.screen().availableSize().boundedTo(QSize(1500, 940)))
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
        if self.workbench is not None:
            for side in self.workbench.sides:
                side.setVisible(side.isHidden())

    def _dismiss(self) -> None:
        self.problem.say("")

    def _refresh(self) -> None:
        entry = self.session.workspace.current
        self.setWindowTitle(f"{entry.dataset.name} – Markerbench" if entry else "Markerbench")
        if entry and self.workbench is None:
            # It imports the analysis, which the start page does not wait for.
            from markerbench_app.workbench import Workbench

            self.workbench = Workbench(self.session)
            self._stack.addWidget(self.workbench)
        self._stack.setCurrentIndex(1 if entry else 0)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.session.open(_files(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self.session.jobs.close()


def _files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
