"""Every control has a name for screen readers, and the Tab key reaches it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

from markerbench_app.pages import PAGES
from markerbench_app.widgets.cards import FigureCard
from markerbench_app.widgets.layouts import Fold
from tests.app.driving import (
    choose,
    choose_action,
    click,
    named,
    press,
    settle,
    turn_to,
    visible,
)
from tests.app.marker_studies import as_frame, study
from tests.app.studies import show, simulated, view, view_names

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
)


def check(window):
    """Qt's own parts of a control, such as a spin box's text, go by its name."""
    controls = [
        each
        for each in visible(window, QWidget)
        if isinstance(each, CONTROLS)
        and each.window() is window
        and not isinstance(each.parent(), CONTROLS)
        and not isinstance(each, QHeaderView)
    ]
    assert controls
    assert [each for each in controls if not each.accessibleName().strip()] == []

    window.activateWindow()
    QApplication.processEvents()
    reached = []
    for _ in range(3 * len(controls)):
        QTest.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
        reached.append(window.focusWidget())
    missed = [each for each in controls if each.isEnabled() and each not in reached]
    assert [each.accessibleName() for each in missed] == []


def check_dialog(qtbot, window):
    settle(qtbot, window)
    (dialog,) = visible(window, QDialog)
    check(dialog)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert not visible(window, QDialog)


@pytest.fixture(scope="module")
def results():
    return simulated(paired=True, panel={"enabled": True, "size": 2})


def test_the_start_page(window):
    check(window)


def test_every_page_and_view(qtbot, window, results):
    show(qtbot, window, results, "Data")
    for kind in PAGES:
        page = turn_to(window, kind.title)
        settle(qtbot, window)
        check(window)
        for name in view_names(page)[1:]:
            view(qtbot, window, name)
            check(window)


def test_the_page_comes_between_its_tabs_and_the_settings(qtbot, window, results):
    show(qtbot, window, results, "Models")
    for title in ("Compare", "Models"):
        page = turn_to(window, title)
        window.activateWindow()
        window.workbench.more.setFocus()
        settle(qtbot, window)
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        assert page.isAncestorOf(window.focusWidget())


def test_every_setting_and_filter(qtbot, window, results):
    page = show(qtbot, window, results, "Biomarkers")
    settle(qtbot, window)
    click(named(page, "Filters"))
    for fold in window.findChildren(Fold):
        fold.set_open(True)
    settle(qtbot, window)
    check(window)


def test_the_dialogs_of_a_run(qtbot, window, results, answer, tmp_path):
    page = show(qtbot, window, results, "Panel")
    click(visible(page, FigureCard)[0].export)
    check_dialog(qtbot, window)
    choose(named(page, "Features in the panel"), "Pick by hand…")
    check_dialog(qtbot, window)
    answer(tmp_path / "model.mbmodel")
    press(page, "Lock…")
    settle(qtbot, window)
    for action in ("Apply a model to a new table…", "Manual", "About Markerbench"):
        choose_action(window, action)
        check_dialog(qtbot, window)


def test_the_dialogs_of_an_import(qtbot, window, tmp_path):
    as_frame(study()).to_csv(tmp_path / "study.csv", index=False)
    window.session.open([tmp_path / "study.csv"])
    settle(qtbot, window)
    choose_action(window, "Review the import…")
    check_dialog(qtbot, window)
    choose_action(window, "Make a column from the sample names…")
    check_dialog(qtbot, window)


def test_enter_presses_the_button_in_focus_and_not_the_default(qtbot, window, results):
    page = show(qtbot, window, results, "Compare")
    click(visible(page, FigureCard)[0].export)
    (dialog,) = visible(window, QDialog)
    with qtbot.waitSignal(dialog.rejected):
        QTest.keyClick(named(dialog, "Close"), Qt.Key.Key_Return)
