"""Starting Qt and opening the window."""

import signal
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from markerbench import __version__
from markerbench_app import log, theme
from markerbench_app.screen import is_wine
from markerbench_app.window import Window


class Application(QApplication):
    asked_to_open = Signal(list)  # of paths: macOS sends files as events, not as arguments

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.asked_to_open.emit([Path(event.file())])
            return True
        return super().event(event)


def ensure_application(offscreen: bool = False) -> QApplication:
    """The one application, with the app's font and look. Figures need it, but no screen."""
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_Use96Dpi)  # for sizes in points
        QApplication.setDesktopSettingsAware(not is_wine())  # Wine 8 aborts when asked for them
        # Windows always has a desktop, and without it Qt would find none of its fonts.
        platform = ["-platform", "offscreen"] if offscreen and sys.platform != "win32" else []
        # Given the arguments, Qt on macOS does not send those files again as events.
        arguments = sys.argv[1:] if sys.platform == "darwin" else []
        application = Application(["markerbench", *platform, *arguments])
    _set_up(application)
    return application


@cache
def _set_up(application: QApplication) -> object:
    application.setApplicationName("Markerbench")
    application.setApplicationVersion(__version__)
    theme.install(application)
    # Painting gives up the interpreter lock many times, and waits this long to get it back.
    sys.setswitchinterval(0.0005)
    # A collection on a worker thread would destroy plots there, which crashes Qt.
    # The cache keeps the collector alive.
    return GarbageCollector()


def attend(application: QApplication, window: Window) -> None:
    """Give the window the files that the system sends, and the faults that nothing caught."""
    if isinstance(application, Application):
        application.asked_to_open.connect(window.session.open)
    window.session.failed.connect(log.record)
    sys.excepthook = lambda _kind, error, _trace: window.session.failed.emit(error)


def open_window(paths: Sequence[Path] = (), example: bool = False) -> int:
    """Return the exit code once the user has closed the window."""
    application = ensure_application()
    window = Window()
    attend(application, window)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C in a terminal quits
    window.show()
    application.processEvents()
    window.session.warm_up()
    window.session.open(paths)
    if example:
        window.session.open_example("urine")
    return application.exec()
