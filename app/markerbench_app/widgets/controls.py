"""Buttons, tabs, tick boxes and counters, each with a name for screen readers."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QSpinBox,
    QTabBar,
)

from markerbench_app import theme
from markerbench_app.widgets.text import describe, literal, tooltip


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button in focus. Qt would press a dialog's default one, or none."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    text: str, action: Callable[[], object], look: str = "", *, icon: str = "", help: str = ""
) -> QPushButton:
    made = _Button(" " * bool(icon and text) + literal(text))
    made.setProperty("look", look)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if icon:
        made.setIcon(theme.icon(icon))
    describe(made, text or help, help)
    made.clicked.connect(lambda: action())
    return made


def icon_button(icon: str, name: str, action: Callable[[], object]) -> QPushButton:
    return button("", action, "quiet", icon=icon, help=name)


def give_menu(opener: QPushButton, entries: Mapping[str, Callable[[], object]]) -> None:
    """From now on the button opens a menu in place of acting."""
    menu = QMenu(opener)
    for text, action in entries.items():
        menu.addAction(literal(text)).triggered.connect(lambda *_, action=action: action())
    opener.setMenu(menu)


def tab_bar(name: str, tabs: Mapping[str, str], chosen: str) -> QTabBar:
    """`tabs` gives each title's tooltip."""
    made = QTabBar(drawBase=False, expanding=False)
    made.setAccessibleName(name)
    made.setStyleSheet("QTabBar::tab { padding: 4px 7px 6px; }")
    for title, help in tabs.items():
        made.setTabToolTip(made.addTab(title), tooltip(help))
    made.setCurrentIndex(list(tabs).index(chosen))
    return made


def tick_box(text: str, action: Callable[[bool], object], help: str = "") -> QCheckBox:
    """`action` hears only of the user's changes."""
    made = QCheckBox(literal(text))
    made.setMinimumWidth(1)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(made, text, help)
    made.clicked.connect(lambda: action(made.isChecked()))
    return made


def search_box(name: str, action: Callable[[str], object]) -> QLineEdit:
    made = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
    describe(made, name)
    made.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    made.textChanged.connect(action)
    return made


class Percentage(QDoubleSpinBox):
    """Between none and all."""

    def __init__(self, name: str, help: str) -> None:
        super().__init__(decimals=2, minimum=0.01, maximum=99.99, suffix=" %")
        describe(self, name, help)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Count(QSpinBox):
    def __init__(self, name: str, least: int, most: int, unit: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRange(least, most)
        self.setSuffix(unit)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
