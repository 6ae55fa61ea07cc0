"""A seeded walk through all that the real window offers, to find crashes, leaks and stale results.

    python -m benchmarks.random_walk [--actions 5000] [--seed 1]

It clicks, types, drags and triggers menu entries at random, in dialogs too, while work is running.
At the end of each round it checks every result against a fresh run, then closes all data sets and
measures memory. It exits with 1 at the first fault. The seed fixes the choices but not the timing.
"""

import argparse
import faulthandler
import gc
import os
import random
import sys
import threading
import traceback
from collections import Counter, deque
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PySide6.QtCore import QEvent, QPoint, QSettings, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QTabBar,
    QWidget,
)

from benchmarks.memory import memory_report
from markerbench import compare
from markerbench_app.figures.canvas import Canvas
from markerbench_app.launch import ensure_application
from markerbench_app.window import Window

ROUND = 250  # actions
TEXTS = ("", "1", "2", "3", "5", "0.3", "0,5", "-4", "12", "1e9", "f1", "<b>x", "β")
KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Down, Qt.Key.Key_Space, Qt.Key.Key_Escape, Qt.Key.Key_End)
CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QTabBar, QAbstractItemView, Canvas)
LEFT = Qt.MouseButton.LeftButton
# Menu entries that a user picks more often than the rest, or that are too slow to pick as often.
WEIGHTS = {
    "Run": 12,
    "Open…": 3,
    "Undo": 4,
    "Next page": 10,
    "Cancel": 3,
    "Export everything…": 0.2,
}


def write_tables(folder):
    rng = np.random.default_rng(0)
    for name, groups, features in [("two", 2, 24), ("three", 3, 8), ("spectra", 2, 40)]:
        labels = np.arange(30) % groups
        values = np.exp(
            rng.normal(6, 0.5, (30, features)) + np.outer(labels, np.arange(features) < 3)
        )
        headings = [f"{400 + 2 * i}" if name == "spectra" else f"f{i}" for i in range(features)]
        table = pd.DataFrame(
            np.where(rng.random(values.shape) < 0.03, np.nan, values), columns=headings
        )
        table.insert(0, "Sample", [f"s_{row // 2}_{row}" for row in range(30)])
        table.insert(1, "Group", ["QC"] * 4 + [("a", "<b>x", "β")[each] for each in labels[4:]])
        table.insert(2, "Batch", np.arange(30) // 15)
        table.insert(3, "Age", rng.integers(20, 70, 30))
        table.to_csv(folder / f"{name}.csv", index=False)
    table[["Sample", "Age"]].rename(columns={"Age": "BMI"}).to_csv(
        folder / "sheet.csv", index=False
    )
    (folder / "empty.csv").touch()


class Walk:
    def __init__(self, actions, seed, folder):
        self.left, self.random, self.folder = actions, random.Random(seed), folder
        self.done, self.trail = Counter(), deque(maxlen=25)
        self.acting_in, self.checked, self.round_left = [], 0, ROUND
        write_tables(folder)
        QSettings.setPath(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / "ini")
        )
        QFileDialog.getOpenFileNames = lambda *_: ([self.some_file()], "")
        QFileDialog.getSaveFileName = lambda *a: (str(folder / Path(a[2]).name), "")
        QFileDialog.getExistingDirectory = lambda *_: str(folder / "all")
        sys.excepthook = lambda _kind, error, _trace: self.fail(
            "".join(traceback.format_exception(error))
        )
        self.open_window()
        self.schedule()

    def open_window(self):
        self.window = Window()
        self.window.resize(1280, 720)
        self.window.show()

    def some_file(self):
        names = ["two.csv"] * 4 + ["three.csv", "spectra.csv", "sheet.csv", "empty.csv"]
        files = [*map(self.folder.joinpath, names), *sorted(self.folder.glob("[!.]*.mb*"))]
        return str(self.random.choice(files))

    def fail(self, why):
        print(*self.trail, why, sep="\n", flush=True)
        os._exit(1)

    def schedule(self):
        QTimer.singleShot(self.random.choice([0, 5, 35]), self.step)

    def step(self):
        """Scheduled before it acts, so that the walk goes on inside a dialog's own event loop."""
        self.schedule()
        faulthandler.dump_traceback_later(180, exit=True)
        if details := self.window.fault.details.toPlainText():
            self.fail(details)
        dialog = QApplication.activeModalWidget()
        if self.acting_in and self.acting_in[-1] is dialog:
            return
        self.acting_in.append(dialog)
        if popup := QApplication.activePopupWidget():
            self.use_menu(popup)
            popup.close()
        elif dialog and (self.round_left <= 0 or self.random.random() < 0.08):
            dialog.reject()
        elif not self.window.isVisible():
            self.replace_window()
        elif self.round_left <= 0:
            self.end_round()
        else:
            self.left, self.round_left = self.left - 1, self.round_left - 1
            self.act(dialog or self.window)
        self.acting_in.pop()

    def note(self, kind, name=""):
        self.done[kind] += 1
        self.done["of all these, during a run"] += self.window.session.is_comparing()
        self.trail.append(f"{kind}: {name}")

    def use_menu(self, menu):
        actions = [
            a for a in menu.findChildren(QAction) if a.isEnabled() and a.text() and not a.menu()
        ]
        names = [each.text().replace("&", "") for each in actions]
        if actions:
            (chosen,) = self.random.choices(range(len(names)), [WEIGHTS.get(n, 1) for n in names])
            self.note("menu", names[chosen])
            actions[chosen].trigger()

    def act(self, top):
        if top is self.window and self.random.random() < 0.2:
            return self.use_menu(top.menuBar())
        controls = [
            each
            for each in top.findChildren(QWidget)
            if isinstance(each, CONTROLS) and each.isVisible() and each.isEnabled()
        ]
        # The settings column holds most of the controls, and would get most of the attention.
        on_page = [
            each
            for each in controls
            if self.window.workbench and self.window.workbench.page.isAncestorOf(each)
        ]
        pick = self.random.choice
        control = pick(pick([controls, on_page or controls]))

        def somewhere(widget):
            return QPoint(
                *(self.random.randrange(max(1, side)) for side in widget.size().toTuple())
            )

        self.note(type(control).__name__, control.accessibleName() or control.property("text"))
        if self.random.random() < 0.08:
            QTest.keyClick(control, pick(KEYS))
        elif isinstance(control, QAbstractButton):
            control.click()
        elif isinstance(control, QComboBox):
            control.setCurrentIndex(self.random.randrange(max(1, control.count())))
        elif isinstance(control, QLineEdit):
            control.setText(pick(TEXTS))
            QTest.keyClick(control, Qt.Key.Key_Return)
        elif isinstance(control, Canvas):
            QTest.mousePress(control.viewport(), LEFT, pos=somewhere(control))
            QTest.mouseRelease(control.viewport(), LEFT, pos=somewhere(control))
        else:
            surface = control if isinstance(control, QTabBar) else control.viewport()
            QTest.mouseClick(surface, LEFT, pos=somewhere(surface))
        return None

    def replace_window(self):
        if leaked := [
            each.name for each in threading.enumerate() if each is not threading.main_thread()
        ]:
            self.fail(f"Threads outlived the window: {leaked}")
        self.done["windows closed"] += 1
        self.window.deleteLater()
        self.open_window()

    def end_round(self):
        session, workspace = self.window.session, self.window.session.workspace
        session.cancel_runs()
        if not session.jobs.idle:
            return
        if workspace.current:
            page = self.window.workbench.page
            if page._drawn != (workspace.current.key, page.depends_on(workspace.current)):
                self.fail(f"The page “{page.title}” shows something other than the current state.")
        for entry in workspace.state.entries:
            for run in entry.runs[-2:]:
                self.check_results(run.results)
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        workspace.restore([])
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        if orphans := [
            w for w in QApplication.allWidgets() if not w.parent() and w is not self.window
        ]:
            self.fail(f"Widgets that nothing will ever free: {orphans}")
        widgets = len(QApplication.allWidgets())
        print(f"{self.left} to go, {memory_report()}, {widgets} widgets", flush=True)
        self.round_left = min(ROUND, self.left)
        if self.left <= 0:
            self.window.close_without_asking()
            self.replace_window()
            QApplication.exit()
        else:
            session.open([self.folder / "two.csv"])

    def check_results(self, results):
        main_part = {"permutations": 0, "elimination": False, "sweeps": False}
        settings = results.settings.overlaid({"validation": main_part, "panel": {"enabled": False}})
        for key, fresh in compare(results.dataset, settings).main.performances.items():
            if not np.array_equal(fresh.scores, results.main.performances[key].scores):
                self.fail(f"The scores of {key} are not those that the run's settings give.")
        self.checked += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    faulthandler.enable()
    qInstallMessageHandler(
        lambda _kind, _where, text: "plugin does not support" in text or print(text)
    )
    application = ensure_application(offscreen=True)
    application.setQuitOnLastWindowClosed(False)
    with TemporaryDirectory() as folder:
        walk = Walk(options.actions, options.seed, Path(folder))
        application.exec()
    print(dict(walk.done.most_common()))
    print(f"No fault in {options.actions} actions. {walk.checked} runs were recomputed and agreed.")


if __name__ == "__main__":
    main()
