"""How quickly the window starts and answers, and how long each feature takes through it.

    python -m benchmarks.window [start] [small] [large]

A timer asks to tick every 5 ms. A gap is the time between two of its ticks.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QFileDialog

from benchmarks.workloads import print_heading, print_row, simulated_frame, timed
from markerbench.biomarkers import MarkerFilter
from markerbench_app.launch import ensure_application
from markerbench_app.pages.biomarkers import Explorer
from markerbench_app.widgets.table_view import TableView
from markerbench_app.window import Window

SHAPES = {"small": (132, 187), "large": (500, 20_000)}
_SHOW = "window.show(); application.processEvents(); import os; os._exit(0)"
BARE = f"import pyqtgraph as pg; application = pg.mkQApp(); window = pg.PlotWidget(); {_SHOW}"
OURS = (
    "import markerbench_app.main; from markerbench_app.launch import *; "
    f"application = ensure_application(); window = Window(); {_SHOW}"
)


def start():
    bare, ours = (
        timed(lambda c=code: subprocess.run([sys.executable, "-c", c], check=True), enough=9)[0]
        for code in (BARE, OURS)
    )
    print_heading("Start", "Bare PySide6 + pyqtgraph", "Ours", "Ratio")
    print_row("To a usable window", f"{bare:.2f} s", f"{ours:.2f} s", f"{ours / bare:.2f}")


def watch(window, action, until=None):
    """Seconds until the work is done and painted, and the gaps in the event loop meanwhile."""
    loop, ticks, idle = QEventLoop(), [time.perf_counter()], []

    def tick():
        ticks.append(time.perf_counter())
        idle.append(until() if until else window.session.jobs.idle)
        if idle[-2:] == [True, True]:
            loop.quit()

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    QTimer.singleShot(0, action)
    timer.start()
    loop.exec()
    timer.stop()
    if problem := window.fault.details.toPlainText() or window.problem.isVisible():
        raise SystemExit(f"The window reported a problem: {problem}")
    return ticks[-1] - ticks[0], np.diff(ticks)


def tour(shape, folder):
    simulated_frame(*shape).to_csv(folder / "table.csv")
    QFileDialog.getSaveFileName = lambda *a: (str(folder / Path(a[2]).name), "")
    QFileDialog.getExistingDirectory = lambda *_: str(folder / "everything")
    window = Window()
    window.resize(1280, 720)
    window.show()
    session = window.session
    watch(window, session.warm_up)
    print_heading(f"{shape[0]:,} × {shape[1]:,}", "Time", "Gaps within 50 ms", "Longest gap")

    def measure(name, action):
        seconds, gaps = watch(window, action)
        print_row(
            name, f"{seconds:.2f} s", f"{np.mean(gaps <= 0.05):.1%}", f"{1000 * gaps.max():.0f} ms"
        )

    def change(**changes):
        session.workspace.edit(settings=session.workspace.current.settings.overlaid(changes))

    measure("Open the table", lambda: session.open([folder / "table.csv"]))
    measure("Run the default comparison", session.run)
    change(panel={"enabled": True})
    measure("Add a panel", session.run)
    tabs = window.workbench.tabs
    for index in reversed(range(tabs.count())):
        measure(f"Show the {tabs.tabText(index)} page", lambda i=index: tabs.setCurrentIndex(i))
        if explorer := window.workbench.page.findChild(Explorer):
            view = explorer.findChild(TableView)
            measure("Sort the list", lambda v=view: v.sort_by(2))
            measure("Search it", lambda v=view: v.search("F1"))
            measure("Filter it", lambda e=explorer: e.filter(MarkerFilter(top=50)))
    measure("Export the list", session.save_biomarkers)
    measure("Export the report", session.save_report)
    measure("Export everything", session.save_everything)
    measure("Save the project", session.project.save_as)
    measure("Open the project", lambda: session.open([session.project.path]))
    change(validation={"permutations": 999}, seed=2)
    watch(window, lambda: None)  # or estimating the run's time would count as cancelling it
    deadline = time.perf_counter() + 3
    watch(window, session.run, until=lambda: time.perf_counter() > deadline)
    measure("Cancel a run", session.cancel_runs)
    window.close_without_asking()


def main(names):
    if "start" in names:
        start()
    ensure_application()
    for name in filter(SHAPES.__contains__, names):
        with TemporaryDirectory() as folder:
            QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
            tour(SHAPES[name], Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:] or ["start", *SHAPES])
