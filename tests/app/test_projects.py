"""Saving, recovering and undoing in the window."""

import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication

from markerbench.output.project_file import load_project
from markerbench.output.unfinished import is_unfinished
from markerbench_app import manual, preferences
from markerbench_app.dialogs.prediction import PredictionDialog
from markerbench_app.window import Window
from tests.app.driving import choose_action, press, settle, turn_to
from tests.fixtures.make_format_1 import MODEL, PROJECT

CRASHES_AFTER_AUTOSAVING = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QSettings
from markerbench_app.launch import Window, ensure_application

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[2])
application = ensure_application(offscreen=True)
session = Window().session
session.autosave.timer.setInterval(0)
session.open([Path(sys.argv[1])])
while not session.workspace.current:
    application.processEvents()
session.workspace.change_settings(seed=77)
while not list(Path(sys.argv[2]).rglob("unsaved.mbench")):
    application.processEvents()
os._exit(1)
"""


@pytest.fixture
def path(tmp_path):
    return shutil.copyfile(PROJECT, tmp_path / "study.mbench")


@pytest.fixture
def opened(qtbot, window, path):
    window.session.open([path])
    settle(qtbot, window)
    return window


@pytest.fixture
def another(qtbot):
    def make():
        qtbot.addWidget(window := Window())
        window.show()
        return window

    return make


def seed_in(path):
    return load_project(path).studies[0].settings.seed


def autosave(qtbot, window):
    assert window.session.autosave.timer.isActive()
    window.session.autosave.timer.timeout.emit()
    settle(qtbot, window)


def autosaves():
    return list(preferences.autosave_folder().rglob("*.mbench"))


def test_a_project_opens_on_its_results_and_every_page_shows(qtbot, opened, path):
    entry, workbench = opened.session.workspace.current, opened.workbench
    assert [entry.is_stale(run) for run in entry.runs] == [True, False]
    assert workbench.page.title == "Compare" and preferences.recent_files() == [path]
    for page in workbench.pages:
        assert turn_to(opened, page.title) is page
        settle(qtbot, opened)
    assert not opened.isWindowModified()
    assert opened.width() == 1280 and workbench.tabs.width() >= workbench.tabs.sizeHint().width()


def test_a_model_opens_as_a_model(qtbot, window):
    window.session.open([MODEL])
    settle(qtbot, window)
    assert window.findChild(PredictionDialog).isVisible()


def test_undo_redo_and_the_modified_mark(qtbot, opened, path):
    workspace = opened.session.workspace
    first = workspace.current
    workspace.change_settings(seed=2)
    workspace.edit(dataset=first.dataset.with_annotation("New", ["a"] * 24))
    choose_action(opened, "Undo")
    assert workspace.current.dataset is first.dataset and opened.isWindowModified()
    choose_action(opened, "Undo")
    assert not workspace.current.is_stale(first.run) and not opened.isWindowModified()
    choose_action(opened, "Redo")
    choose_action(opened, "Save project")
    workspace.change_settings(seed=3)  # while it saves
    settle(qtbot, opened)
    assert seed_in(path) == 2 and opened.isWindowModified() and not workspace.current.future


@pytest.mark.parametrize(
    ("reply", "stays", "seed"), [("Cancel", True, 1), ("Don’t save", False, 1), ("Save", False, 2)]
)
def test_closing_asks_first(qtbot, opened, path, reply, stays, seed):
    opened.session.workspace.change_settings(seed=2)
    autosave(qtbot, opened)
    opened.asks_before_closing = True
    opened.close()
    press(QApplication.activeModalWidget(), reply)
    settle(qtbot, opened)
    opened.asks_before_closing = False
    assert (opened.isVisible(), bool(autosaves()), seed_in(path)) == (stays, stays, seed)


def test_a_failed_save_keeps_the_window_open(qtbot, opened, path):
    opened.session.workspace.change_settings(seed=2)
    path.unlink()
    path.mkdir()
    opened.asks_before_closing = True
    opened.close()
    press(QApplication.activeModalWidget(), "Save")
    settle(qtbot, opened)
    opened.asks_before_closing = False
    assert opened.isVisible() and opened.isWindowModified()
    assert "Could not save" in opened.problem.message.text()


def test_a_damaged_project_costs_nothing_that_is_open(qtbot, opened, tmp_path):
    before = opened.session.workspace.state
    (tmp_path / "bad.mbench").write_text("nonsense")
    opened.session.open([tmp_path / "bad.mbench"])
    settle(qtbot, opened)
    assert "damaged" in opened.problem.message.text() and opened.session.workspace.state is before


def test_closing_the_last_data_set_lets_go_of_the_file(opened):
    opened.session.workspace.remove(opened.session.workspace.current.key)
    assert opened.session.project.path is None


def test_work_comes_back_after_a_crash(qtbot, another, path, tmp_path, answer):
    script = [sys.executable, "-c", CRASHES_AFTER_AUTOSAVING, path, tmp_path / "ini"]
    subprocess.run(script, timeout=300)
    first, second = another(), another()
    assert first.recovery.isVisible() and not second.recovery.isVisible()
    first.close()  # undecided, so it is offered again
    third = another()
    press(third.recovery, "Recover")
    settle(qtbot, third)
    assert third.session.workspace.current.settings.seed == 77 and third.isWindowModified()
    assert len(autosaves()) == 1 and not third.recovery.isVisible()
    answer(tmp_path / "recovered")
    choose_action(third, "Save project")
    settle(qtbot, third)
    assert (seed_in(tmp_path / "recovered.mbench"), seed_in(path), autosaves()) == (77, 1, [])


def test_a_running_window_keeps_its_autosave(qtbot, opened, another):
    opened.session.workspace.change_settings(seed=2)
    autosave(qtbot, opened)
    other = another()
    assert not other.recovery.isVisible()
    other.close()
    assert list(map(seed_in, autosaves())) == [2]


def test_cancelling_a_later_stage_keeps_what_has_finished(qtbot, opened, path):
    session, workspace = opened.session, opened.session.workspace
    endless = {"panel": {"enabled": False}, "validation": {"permutations": 20_000}}
    workspace.edit(settings=workspace.current.settings.overlaid(endless))
    with qtbot.waitSignal(session.compared, timeout=300_000):
        session.run()
    session.cancel_runs()
    session.project.save()
    settle(qtbot, opened)
    kept = load_project(path).studies[0].runs[2]
    assert kept.permutation is None and "lacks the permutation test" in kept.notices[0].text
    assert "unfinished" in opened.workbench.browser.currentItem().text()


def test_a_run_of_several_stages_ends_as_one_finished_run(qtbot, opened):
    opened.session.workspace.change_settings(seed=2)
    opened.session.run()
    settle(qtbot, opened)
    entry = opened.session.workspace.current
    assert entry.run.number == len(entry.runs) == 3
    assert entry.run.results.sweeps and not is_unfinished(entry.run.results)


def test_the_layout_is_remembered(qtbot, opened, another, path):
    opened.flip_sides()
    opened.resize(1100, 600)
    opened.close()
    later = another()
    later.session.open([path])
    settle(qtbot, later)
    assert later.height() == 600 and not later.workbench.settings.isVisible()


def test_the_manual_opens_at_the_topic_and_stays_inside_itself(opened, tmp_path):
    assert {page.title for page in opened.workbench.pages} <= set(manual.TOPICS)
    turn_to(opened, "Data")
    choose_action(opened, "Manual")
    (tmp_path / "outside.md").write_text("Outside")
    for link in (QUrl("https://example.org/a.md"), QUrl.fromLocalFile(tmp_path / "outside.md")):
        opened.manual.text.anchorClicked.emit(link)
        assert opened.manual.text.source().fileName() == "importing.md"
    opened.manual.text.anchorClicked.emit(QUrl("projects.md#limits"))
    assert opened.manual.text.toPlainText().startswith("Projects")
    assert opened.manual.text.verticalScrollBar().value() > 0
