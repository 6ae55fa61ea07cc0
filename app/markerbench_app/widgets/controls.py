"""Buttons, tabs, tick boxes and counters, each with a name for screen readers."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QSpinBox, QTabBar

from markerbench_app import theme
from markerbench_app.widgets.text import describe, literal, tooltip


def button(
    text: str, action: Callable[[], object], look: str = "", *, icon: str = "", help: str = ""
) -> QPushButton:
    made = QPushButton(" " * bool(icon and text) + literal(text))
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


class Count(QSpinBox):
    def __init__(self, name: str, least: int, most: int, unit: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRange(least, most)
        self.setSuffix(unit)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
