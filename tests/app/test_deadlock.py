"""Run as a script, this exports on a worker while the GUI thread destroys connected widgets."""

import subprocess
import sys
from pathlib import Path


def test_exporting_while_widgets_are_destroyed_does_not_freeze():
    command = [sys.executable, "-m", "tests.app.test_deadlock"]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, timeout=200)


def export_amid_destruction():
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QAction
    from PySide6.QtWidgets import QWidget

    from markerbench_app.figures.export import Drawing, Paper
    from markerbench_app.jobs import Jobs
    from markerbench_app.launch import ensure_application
    from markerbench_app.printing import print_blocks
    from tests.app.test_figures import RED_LINE

    application, kept = ensure_application(offscreen=True), []
    drawing, jobs = Drawing(RED_LINE, Paper(dpi=30)), Jobs()

    def export(_):
        while len(kept) < 800:
            for format in ("svg", "pdf", "png", "tiff"):
                drawing.file(format)
            print_blocks(["<table><tr><td>a</td></tr></table><ul><li>b</ul>"], "Title")

    def destroy():
        parent, actions = QWidget(), [QAction() for _ in range(150)]
        for action in actions:
            action.changed.connect(QWidget(parent).update)
        parent.deleteLater()
        kept.append((parent, actions))

    timer = QTimer(interval=0, timeout=destroy)
    timer.start()
    jobs.failed.connect(lambda _: application.exit(1))
    jobs.start("export", "", export, lambda _: application.exit(0))
    return application.exec()


if __name__ == "__main__":
    sys.exit(export_amid_destruction())
