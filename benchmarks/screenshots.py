"""Follow the tutorial with clicks, and save its pictures in docs/images.

python -m benchmarks.screenshots
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QFileDialog, QPushButton, QWidget

from markerbench_app import theme
from markerbench_app.launch import ensure_application
from markerbench_app.window import Window

IMAGES = Path(__file__).parents[1] / "docs" / "images"


class Reader:
    def __init__(self, window: Window) -> None:
        self.window = window

    def wait(self) -> None:
        QTest.qWait(50)
        while not self.window.session.jobs.idle:
            QTest.qWait(1)
            time.sleep(0.02)  # qWait keeps the other threads from running
        QTest.qWait(50)

    def press(self, name: str) -> None:
        buttons = self.window.findChildren(QPushButton)
        button = next(b for b in buttons if b.isVisible() and b.accessibleName().startswith(name))
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        self.wait()

    def choose(self, name: str, text: str) -> None:
        choices = self.window.findChildren(QComboBox)
        choice = next(c for c in choices if c.isVisible() and c.accessibleName() == name)
        QTest.keyClicks(choice, text.split()[0])
        assert choice.currentText() == text

    def turn_to(self, title: str) -> None:
        assert self.window.workbench
        tabs = self.window.workbench.tabs
        place = [page.title for page in self.window.workbench.pages].index(title)
        QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(place).center())
        self.wait()

    def photograph(self, name: str, whole: bool = False) -> None:
        assert self.window.workbench
        self.window.setFocus()
        subject: QWidget = self.window if whole else self.window.workbench.page
        subject.grab().save(str(IMAGES / f"{name}.png"))


def follow(reader: Reader, folder: Path) -> None:
    reader.press("Urine study")
    reader.window.resize(1280, 940)
    reader.wait()
    reader.photograph("compare", whole=True)
    reader.window.resize(1280, 720)
    reader.turn_to("Data")
    reader.turn_to("Quality")
    reader.photograph("quality")
    reader.press("Correct with the QCs")
    reader.press("Run")
    reader.turn_to("Validate")
    reader.press("Permutation test")
    reader.press("Run 100 shuffles")
    reader.turn_to("Biomarkers")
    reader.photograph("biomarkers")
    reader.choose("Show", "Strong or supported")
    reader.turn_to("Panel")
    reader.press("Build a panel")
    reader.photograph("panel")
    with patch.object(QFileDialog, "getSaveFileName", return_value=(str(folder / "saved"), "")):
        reader.press("Biomarker list")
        reader.window.session.save_report()
        reader.wait()
    assert {"saved.csv", "saved.pdf"} <= {path.name for path in folder.iterdir()}


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        ensure_application(offscreen=True)
        theme.set_mode("light")
        window = Window()
        window.show()
        follow(Reader(window), Path(folder))
        window.close_without_asking()


if __name__ == "__main__":
    main()
