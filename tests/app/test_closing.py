"""A data set that has been closed leaves the memory, whatever was done with it."""

import gc
import weakref

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog

from markerbench.settings import Settings
from markerbench_app import session
from markerbench_app.loading import import_analysis
from markerbench_app.pages import PAGES
from markerbench_app.widgets.cards import FigureCard
from tests.app.driving import choose, choose_action, click, named, press, settle, turn_to, visible
from tests.app.marker_studies import page_for, study
from tests.app.studies import view, view_names


def look_at_everything(qtbot, window):
    for kind in PAGES:
        page = turn_to(window, kind.title)
        settle(qtbot, window)
        for name in (names := view_names(page))[1:] + names[:1]:
            view(qtbot, window, name)
    click(visible(page, FigureCard)[0].export)
    choose(named(page, "Features in the panel"), "Pick by hand…")
    choose_action(window, "Make a column from the sample names…")
    for dialog in visible(window, QDialog):
        dialog.reject()


@pytest.mark.parametrize("another_stays", [False, True])
def test_nothing_keeps_a_closed_data_set(
    qtbot, window, monkeypatch, answer, tmp_path, another_stays
):
    monkeypatch.setattr(session, "confirmed", lambda *_: True)
    import_analysis()  # now, because it exempts all that exists from collection
    workspace = window.session.workspace
    if another_stays:
        workspace.add(study(seed=2), Settings())
    page = page_for(qtbot, window, "Panel", study(), panel={"enabled": True, "size": 2})
    answer(tmp_path / "model.mbmodel")
    press(page, "Lock…")
    settle(qtbot, window)
    look_at_everything(qtbot, window)
    press(page, "Apply…")  # this dialog stays open
    settle(qtbot, window)
    remains = weakref.ref(workspace.results), weakref.ref(workspace.current.dataset)

    choose_action(window, "Close data set")
    settle(qtbot, window)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert [each() is None for each in remains] == [True, True]
