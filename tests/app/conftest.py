import gc

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog

from markerbench_app import theme
from markerbench_app.launch import ensure_application
from markerbench_app.window import Window


@pytest.fixture(scope="session")
def qapp():
    return ensure_application(offscreen=True)


@pytest.fixture(autouse=True)
def own_preferences(tmp_path, request, monkeypatch):
    monkeypatch.setattr(Window, "asks_before_closing", False)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "ini"))
    request.getfixturevalue("qapp")
    yield
    if theme.mode() != "system":
        theme.set_mode("system")
    gc.collect(1)


@pytest.fixture
def window(qtbot):
    window = Window()
    qtbot.addWidget(window)
    window.resize(1280, 720)
    window.show()
    yield window
    assert not window.fault.details.toPlainText()


@pytest.fixture
def answer(monkeypatch):
    """Set the path that the next file dialog returns; the system's dialogs cannot be clicked."""

    def with_path(path, *others):
        names = [str(each) for each in (path, *others)]
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (names, ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    return with_path
