"""Small widgets and layouts. Each shows text as it is given, never as markup.

A `look` is one of the names that window.qss styles.
"""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStyleOptionComboBox,
    QStylePainter,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from markerbench.notices import listed
from markerbench_app import theme

Part = QWidget | QLayout | None  # None takes up the spare room
Margins = tuple[int, int, int, int]
Box = TypeVar("Box", bound=QBoxLayout)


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


def row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def _filled(box: Box, parts: tuple[Part, ...], spacing: int, margins: Margins) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def frame(layout: QLayout, look: str = "plain") -> QFrame:
    made = QFrame()
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def field(name: str, editor: QWidget, *, inline: bool = False) -> QFrame:
    """A control under its name, or beside a short one."""
    caption = label(name, "caption")
    caption.setToolTip(editor.toolTip())
    if inline:
        caption.setFixedWidth(58)
        return frame(row(caption, editor, spacing=4))
    return frame(column(caption, editor, spacing=3))


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    # Always there, though unseen when idle, so that nothing shifts when it is needed.
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    area.verticalScrollBar().rangeChanged.connect(
        lambda _, most: area.verticalScrollBar().setEnabled(most > 0)
    )
    area.verticalScrollBar().setEnabled(False)
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)


class Choice(QComboBox):
    """A drop-down of values with labels. `action` hears only of the user's changes."""

    def __init__(self, name: str, action: Callable[[Any], object], help: str = "") -> None:
        super().__init__()
        self._choices: list[tuple[Any, str]] = []
        describe(self, name, help)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores style sheets
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(16)
        self.currentIndexChanged.connect(lambda: action(self.value))

    @property
    def value(self) -> Any:
        return self._choices[self.currentIndex()][0]

    def offer(self, choices: Mapping[Any, str], chosen: object) -> None:
        with QSignalBlocker(self):
            if list(choices.items()) != self._choices:
                self._choices = list(choices.items())
                self.clear()
                self.addItems(list(choices.values()))
            self.setCurrentIndex(list(choices).index(chosen) if chosen in choices else -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt does, but a long text ends in an ellipsis."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = shortened(self.currentText(), self.width() - 36)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        longest = max((text for _, text in self._choices), key=len, default="")
        self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(longest) + 48, 520))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a setting must not change it


class MenuButton(QPushButton):
    """It looks like a drop-down. `fill` lists its entries each time that it opens."""

    def __init__(self, name: str, fill: Callable[[QMenu], object], help: str = "") -> None:
        super().__init__()
        self.setProperty("look", "drop-down")
        self.setAutoDefault(False)
        describe(self, name, help)
        menu = QMenu(self)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        self.setMenu(menu)

    def paintEvent(self, event: QPaintEvent) -> None:
        """With its own arrow, Qt drops the padding before the text."""
        option = QStyleOptionButton()
        self.initStyleOption(option)
        option.features &= ~QStyleOptionButton.ButtonFeature.HasMenu
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButton, option)
            theme.icon("down").paint(painter, self.width() - 19, self.height() // 2 - 7, 14, 14)


class Several(MenuButton):
    """A drop-down in which any number of names can be ticked."""

    def __init__(
        self, name: str, action: Callable[[tuple[str, ...]], object], help: str = ""
    ) -> None:
        super().__init__(name, self._list, help)
        self._action = action
        self._offered: tuple[Sequence[str], tuple[str, ...]] = ((), ())
        self.setMinimumWidth(1)

    def offer(self, names: Sequence[str], chosen: tuple[str, ...]) -> None:
        self._offered = names, chosen
        self.setText(literal(shortened(listed(chosen, most=3), self.maximumWidth() - 36)) or "None")

    def _list(self, menu: QMenu) -> None:
        names, chosen = self._offered
        for name in names:
            after = tuple(each for each in names if (each in chosen) != (each == name))
            entry = menu.addAction(literal(name))
            entry.setCheckable(True)
            entry.setChecked(name in chosen)
            entry.triggered.connect(lambda *_, after=after: self._action(after))


class Count(QSpinBox):
    def __init__(self, name: str, least: int, most: int, unit: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRange(least, most)
        self.setSuffix(unit)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Card(QFrame):
    """A titled surface. Put controls in `tools` and content in `body`."""

    def __init__(self, title: str, *parts: Part) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.setAccessibleName(title)
        self.heading = label(title, "title")
        self.heading.setMinimumHeight(26)
        self.tools = row(spacing=4)
        top = row(self.heading, self.tools)
        top.setStretch(0, 1)
        self.body = column(top, *parts, margins=(16, 10, 16, 14))
        self.setLayout(self.body)


class Fold(QWidget):
    """Content that is folded away behind its name, or behind an arrow beside a control."""

    toggled = Signal(bool)  # whether it is now open

    def __init__(self, name: str, content: QWidget, beside: Part = None) -> None:
        super().__init__()
        self.content = content
        self.toggle = button("" if beside else name, self._flip, "quiet", icon="right")
        self.toggle.setAccessibleName(name)
        self.toggle.setProperty("folds", not beside)
        top = row(beside, self.toggle, spacing=4) if beside else row(self.toggle)
        top.setStretch(0, 1)
        self.setLayout(column(top, content, spacing=6))
        content.hide()

    def set_open(self, opened: bool) -> None:
        self.content.setVisible(opened)
        self.toggle.setIcon(theme.icon("down" if opened else "right"))
        self.toggle.setAccessibleDescription("Expanded" if opened else "Collapsed")
        self.toggled.emit(opened)

    def _flip(self) -> None:
        self.set_open(self.content.isHidden())
