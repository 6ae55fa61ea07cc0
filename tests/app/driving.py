"""What a user does with the mouse and keyboard."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton


def click(widget, at=None):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or QPoint(8, widget.height() // 2))


def press(parent, text):
    (button,) = [b for b in parent.findChildren(QPushButton) if b.text().strip() == text]
    click(button)


def choose_action(window, text):
    """From the menu bar."""
    actions = window.menuBar().findChildren(QAction)
    (action,) = [each for each in actions if each.text().replace("&", "") == text]
    assert action.isEnabled()
    action.trigger()


def choose(drop_down, text):
    assert drop_down.findText(text) >= 0
    drop_down.setCurrentText(text)


def type_into(line, text):
    line.selectAll()
    QTest.keyClick(line, Qt.Key.Key_Delete)
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)


def turn_to(window, title):
    tabs = window.workbench.tabs
    titles = [tabs.tabText(index) for index in range(tabs.count())]
    click(tabs, tabs.tabRect(titles.index(title)).center())
    return window.workbench.page


def settle(qtbot, window):
    """Wait for all background work. The first comparison may have kernels to compile."""
    qtbot.waitUntil(lambda: window.session.jobs.idle, timeout=300_000)
    QApplication.processEvents()  # layouts show their new widgets a moment later
