"""Choosing one thing, or several, from a list that drops down."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QMenu,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStyleOptionComboBox,
    QStylePainter,
)

from markerbench.notices import listed
from markerbench_app import theme
from markerbench_app.widgets.text import describe, literal, shortened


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
        text = self.currentText() or self.placeholderText()
        option.currentText = shortened(text, self.width() - 36)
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
