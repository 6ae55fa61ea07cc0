"""Starting Qt and opening the window."""

import signal
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from markerbench import __version__
from markerbench_app import theme
from markerbench_app.window import Window


def ensure_application(offscreen: bool = False) -> QApplication:
    """The one application, with the app's font and look. Figures need it, but no screen."""
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_Use96Dpi)  # for sizes in points
        application = QApplication(["markerbench", *(["-platform", "offscreen"] * offscreen)])
    _set_up(application)
    return application


@cache
def _set_up(application: QApplication) -> object:
    application.setApplicationName("Markerbench")
    application.setApplicationVersion(__version__)
    theme.install(application)
    # A collection on a worker thread would destroy plots there, which crashes Qt.
    # The cache keeps the collector alive.
    return GarbageCollector()


def open_window(paths: Sequence[Path] = (), example: bool = False) -> int:
    """Return the exit code once the user has closed the window."""
    application = ensure_application()
    window = Window()
    sys.excepthook = lambda _kind, error, _trace: window.report(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C in a terminal quits
    window.show()
    application.processEvents()
    window.session.warm_up()
    window.session.open(paths)
    if example:
        window.session.open_example("urine")
    return application.exec()
