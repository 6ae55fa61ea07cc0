"""What a user does with the mouse and keyboard, and what they see."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QWidget


def click(widget, at=None):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or QPoint(8, widget.height() // 2))


def visible(parent, kind):
    return [each for each in parent.findChildren(kind) if each.isVisible()]


def named(parent, name, kind=QWidget):
    """The first that is on show, by the name that a screen reader gives it."""
    return next(each for each in visible(parent, kind) if each.accessibleName() == name)


def words_on(parent):
    return " ".join(each.text() for each in visible(parent, QLabel))


def press(parent, name):
    click(named(parent, name, QPushButton))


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
