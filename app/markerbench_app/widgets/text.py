"""Words and icons on screen. Text is shown as it is given, never as markup.

A `look`, here and in the other widgets, is one of the names that window.qss styles.
"""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from markerbench_app import theme


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def literal(text: str) -> str:
    """For buttons and menus, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def shortened(text: str, pixels: int) -> str:
    metrics = QFontMetrics(QApplication.font())
    return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, pixels)


def describe(widget: QWidget, name: str, help: str = "") -> None:
    """Name a control for screen readers, and explain it to everyone."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tooltip(help))


def label(text: str = "", look: str = "", *, wrap: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("look", look)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # or one long name would widen the window
    return made


def picture(icon: str, size: int) -> QLabel:
    made = QLabel()
    made.setPixmap(theme.icon(icon).pixmap(size, size))
    made.setFixedSize(size, size)
    return made
