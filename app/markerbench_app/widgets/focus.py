"""The order in which the Tab key goes through controls."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def keep_tab_stops_together(container: QWidget) -> None:
    """Qt puts new controls last in the window, after all that lies beyond their container."""
    # Not by nextInFocusChain: PySide6 6.9 takes what it returns for a child, and later frees it.
    stops = [
        each
        for each in container.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and each.focusProxy() is None
        and each.window() is container.window()
    ]
    policy = container.focusPolicy()
    container.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or Qt would not put anything after it
    for first, second in pairwise([container, *stops]):
        QWidget.setTabOrder(first, second)
    container.setFocusPolicy(policy)
