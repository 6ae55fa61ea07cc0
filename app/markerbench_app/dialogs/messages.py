"""A question, and the report of a fault in the app itself."""

import platform
import traceback

import PySide6
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from markerbench import __version__
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.layouts import Part, column, row
from markerbench_app.widgets.text import label

_WIDTH = 480


class Message(QDialog):
    """A heading, some text and further parts, over a row of buttons that callers add to."""

    def __init__(self, parent: QWidget | None, heading: str, text: str, *parts: Part) -> None:
        super().__init__(parent)
        self.setWindowTitle("Markerbench")
        self.setAccessibleName(heading)
        self.setMinimumWidth(_WIDTH)
        self.buttons = row(None)
        words = (label(heading, "headline"), label(text, "muted"))
        self.setLayout(column(*words, *parts, self.buttons, spacing=14, margins=(24, 22, 24, 20)))

    def sizeHint(self) -> QSize:
        """Qt's own is as tall as the text would be in a narrow column."""
        return QSize(_WIDTH, self.heightForWidth(_WIDTH))


def confirmed(parent: QWidget | None, question: str, detail: str, verb: str) -> bool:
    dialog = Message(parent, question, detail)
    dialog.buttons.addWidget(button("Cancel", dialog.reject))
    dialog.buttons.addWidget(button(verb, dialog.accept, "primary"))
    answer = dialog.exec()
    dialog.deleteLater()
    return answer == QDialog.DialogCode.Accepted


class FaultDialog(Message):
    """One for the window, so that a fault which repeats cannot bury the user in dialogs."""

    def __init__(self, parent: QWidget) -> None:
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("Details")
        self.details.setTabChangesFocus(True)
        super().__init__(
            parent,
            "Markerbench could not finish that step",
            "The fault is in the app, not in your file. Your data sets and results are still "
            "open. If you report it, please include these details.",
            self.details,
        )
        self.buttons.addWidget(button("Copy details", self._copy, icon="copy"))
        self.buttons.addWidget(button("Continue", self.accept, "primary"))
        self.resize(620, 420)

    def report(self, error: BaseException) -> None:
        if not self.isVisible():
            versions = f"Python {platform.python_version()}, PySide6 {PySide6.__version__}"
            lines = [f"Markerbench {__version__}, {versions}, {platform.platform()}\n\n"]
            self.details.setPlainText("".join(lines + traceback.format_exception(error)))
            self.open()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
