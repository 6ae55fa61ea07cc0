"""Arranging widgets: in rows and columns, on cards, and folded away."""

from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from markerbench_app import theme
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.text import label, picture

Part = QWidget | QLayout | None  # None takes up the spare room
Margins = tuple[int, int, int, int]
Box = TypeVar("Box", bound=QBoxLayout)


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


def empty_state(sentence: str, advice: str, *actions: QWidget) -> QVBoxLayout:
    """For the middle of an empty area: why there is nothing to show, and what to do."""
    texts = (label(sentence, "headline"), label(advice, "muted"))
    for text in texts:
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    icon, buttons = row(None, picture("run", 44), None), row(None, *actions, None)
    for action in actions:
        buttons.setAlignment(action, Qt.AlignmentFlag.AlignBottom)
    return column(None, icon, *texts, buttons, None, spacing=12, margins=(100, 0, 100, 40))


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
