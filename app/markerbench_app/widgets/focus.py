"""The order in which the Tab key goes through controls."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def keep_tab_stops_together(container: QWidget) -> None:
    """Qt puts new controls last in the window, after all that lies beyond their container."""
    stops = list(_stops_after(container))
    outside = [each for each in stops if not container.isAncestorOf(each)]
    for first, second in pairwise([*outside[-1:], *filter(container.isAncestorOf, stops)]):
        QWidget.setTabOrder(first, second)


def _stops_after(start: QWidget) -> Iterator[QWidget]:
    """Once round the window."""
    widget = start.nextInFocusChain()
    while widget is not None and widget is not start:
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
            yield widget
        widget = widget.nextInFocusChain()
