import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.metrics import roc_auc_score

from markerbench.biomarkers import predict
from markerbench.output.model_file import load_model
from markerbench_app.dialogs.feature_picker import FeaturePicker
from markerbench_app.dialogs.importing.dialog import ImportDialog
from markerbench_app.dialogs.prediction import PredictionDialog
from markerbench_app.figures.panel import HAND_PICKED, panel_figures
from markerbench_app.pages.biomarkers import Explorer
from markerbench_app.predicting import apply_model
from markerbench_app.widgets.cards import FigureCard
from markerbench_app.widgets.trial_cards import PredictiveCard
from tests.app.driving import choose, click, named, press, settle, visible, words_on
from tests.app.marker_studies import (
    MARKERS,
    NAMES,
    as_frame,
    click_point,
    drawn_words,
    from_menu,
    page_for,
    study,
)

THREE = {"enabled": True, "size": 3}


def test_one_button_builds_a_panel_whose_options_can_be_changed(qtbot, window):
    page, workspace = page_for(qtbot, window, "Panel", study()), window.session.workspace
    press(page, "Build a panel")
    settle(qtbot, window)
    panel = workspace.results.panel
    assert panel.locked.formula in words_on(page)
    assert f"Suggested: {panel.suggested_size}" in drawn_words(visible(page, FigureCard)[0].figure)

    card = page.findChildren(PredictiveCard)[-1]
    card.prevalence.setValue(2)
    true, false = (panel.assessment.metrics[key].value for key in ("sensitivity", "specificity"))
    right = 2 * true / (2 * true + 98 * (1 - false))
    assert f"{right:.1%} of positive calls" in words_on(card)

    click_point(visible(page, FigureCard)[0].canvas, 6, panel.aucs[5].value)
    settle(qtbot, window)
    choose(named(page, "Threshold"), "Specificity of 95%")
    choose(named(page, "Model"), "Random forest")
    settle(qtbot, window)
    options = workspace.results.settings.panel
    assert (options.size, options.threshold, options.wanted) == (6, "specificity", 0.95)
    assert "Random forest has no formula" in words_on(page)
    assert [run.number for run in workspace.current.runs] == [1]
    assert page.findChildren(PredictiveCard)[-1].prevalence.value() == 2


def test_a_run_without_a_panel_does_not_replace_one_that_has_it(qtbot, window):
    page_for(qtbot, window, "Panel", study(), panel=THREE)
    workspace = window.session.workspace
    workspace.change_settings(panel=workspace.current.settings.panel.changed(enabled=False))
    window.session.run()
    settle(qtbot, window)
    assert [bool(run.results.panel) for run in workspace.current.runs] == [True, False]


def test_of_three_groups_two_are_chosen(qtbot, window):
    page = page_for(qtbot, window, "Panel", study(groups=("Control", "Disease", "Treated")))
    choose(named(page, "Control"), "Treated")
    press(page, "Build a panel")
    settle(qtbot, window)
    assert window.session.workspace.results.panel.locked.groups == ("Treated", "Control")
    assert "was not shown to tell" in words_on(page)
    for figure in panel_figures(window.session.workspace.results):
        assert "Not shown to beat chance" in drawn_words(figure)


def test_a_hand_picked_panel_is_marked_everywhere(qtbot, window):
    explorer = page_for(qtbot, window, "Biomarkers", study()).findChild(Explorer)
    explorer.select([0, 2])
    click(explorer.make_panel)
    settle(qtbot, window)
    page, workspace = window.workbench.page, window.session.workspace
    assert page.title == "Panel" and "Optimistic" in words_on(page)
    assert workspace.results.panel.locked.names == (NAMES[0], NAMES[2])
    for figure in panel_figures(workspace.results):
        assert HAND_PICKED in drawn_words(figure)
        assert HAND_PICKED in figure.numbers()["caveat"].values

    choose(named(page, "Features in the panel"), "Pick by hand…")
    picker = window.findChild(FeaturePicker)
    picker.search.setText("adduct")
    click(picker.view.viewport(), picker.view.visualRect(picker.view.model().index(0, 0)).center())
    picker.search.setText("")
    click(picker.build)
    settle(qtbot, window)
    assert set(workspace.results.panel.locked.names) == {NAMES[0], NAMES[2], "Adduct"}


def test_locking_asks_before_it_saves_training_rows(qtbot, window, answer, tmp_path):
    knn = {"imputation": "knn"}
    page = page_for(qtbot, window, "Panel", study(), panel=THREE, preprocessing=knn)
    answer(tmp_path / "model.mbmodel")
    for reply in ("Cancel", "Save anyway"):
        QTimer.singleShot(0, lambda reply=reply: press(QApplication.activeModalWidget(), reply))
        press(page, "Lock…")
        settle(qtbot, window)
        assert (tmp_path / "model.mbmodel").exists() == (reply != "Cancel")


@pytest.fixture
def dialog(qtbot, window, answer, tmp_path):
    """For a model that was locked in the window, with its data set closed since."""
    page = page_for(qtbot, window, "Panel", study(), panel=THREE)
    answer(tmp_path / "model.mbmodel")
    press(page, "Lock…")
    settle(qtbot, window)
    window.session.workspace.remove(window.session.workspace.current.key)
    apply_model(window.session)
    settle(qtbot, window)
    return window.findChild(PredictionDialog)


def test_a_locked_model_predicts_a_new_table(qtbot, window, dialog, answer, tmp_path):
    new = study(seed=2)
    as_frame(new).to_csv(tmp_path / "new.csv", index=False)
    answer(tmp_path / "new.csv")
    click(dialog.open_table)
    settle(qtbot, window)
    expected = predict(load_model(tmp_path / "model.mbmodel"), new).probabilities
    assert f"AUC {roc_auc_score(np.arange(60) >= 30, expected):.2f} (95%" in words_on(dialog)

    original = (tmp_path / "new.csv").read_bytes()
    click(dialog.predictions.export)
    settle(qtbot, window)
    assert "the file that your data came from" in words_on(dialog)
    assert (tmp_path / "new.csv").read_bytes() == original

    answer(tmp_path / "out.xlsx")
    click(dialog.export)
    settle(qtbot, window)
    saved, performance, _ = pd.read_excel(tmp_path / "out.xlsx", None, engine="openpyxl").values()
    assert list(saved["probability"]) == pytest.approx(expected)
    assert performance["auc_low"][0] < performance["auc"][0]

    choose(dialog.groups, "Not known")
    settle(qtbot, window)
    assert "AUC" not in words_on(dialog) and "of 60 samples" in words_on(dialog)


def test_missing_features_and_strange_samples_are_named(qtbot, window, dialog, answer, tmp_path):
    frame = as_frame(study(seed=2))
    frame.loc[7, MARKERS[0]] *= 1000
    answer(tmp_path / "new.csv")
    for table, expected in (
        (frame.drop(columns=MARKERS[0]), f"lacks 1 feature of the panel (“{MARKERS[0]}”)"),
        (frame, "Unlike the training samples: 1 sample (S7)"),
    ):
        table.to_csv(tmp_path / "new.csv", index=False)
        click(dialog.open_table)
        settle(qtbot, window)
        assert expected in words_on(dialog)


def test_a_misread_table_is_corrected_without_opening_it(qtbot, window, dialog, answer, tmp_path):
    """A column that is nearly all words is not taken for a feature."""
    frame = as_frame(study(seed=2)).astype({MARKERS[0]: object})
    frame.loc[5:, MARKERS[0]] = [f"note {letter}" for letter in "abcde" * 11]
    frame.to_csv(tmp_path / "new.csv", index=False)
    answer(tmp_path / "new.csv")
    click(dialog.open_table)
    settle(qtbot, window)
    assert "lacks 1 feature of the panel" in words_on(dialog)

    press(dialog, "Review the import…")
    review = dialog.findChild(ImportDialog)
    review.preview.selectColumn(frame.columns.get_loc(MARKERS[0]))
    from_menu(review.role_buttons["columns"], "Feature")
    settle(qtbot, window)
    press(review, "Import")
    settle(qtbot, window)
    assert "AUC" in words_on(dialog)
    assert not window.session.workspace.state.entries


def test_a_new_table_takes_its_groups_from_a_sample_sheet(qtbot, window, dialog, answer, tmp_path):
    new, paths = study(seed=2), (tmp_path / "new.csv", tmp_path / "sheet.csv")
    as_frame(new).drop(columns="Group").to_csv(paths[0], index=False)
    as_frame(new)[["Sample", "Group"]][::-1].to_csv(paths[1], index=False)
    answer(*paths)
    click(dialog.open_table)
    settle(qtbot, window)
    expected = predict(load_model(tmp_path / "model.mbmodel"), new).probabilities
    assert f"AUC {roc_auc_score(np.arange(60) >= 30, expected):.2f} (95%" in words_on(dialog)


def test_the_keyboard_stays_on_an_option_while_the_panel_is_rebuilt(qtbot, window):
    page = page_for(qtbot, window, "Panel", study(), panel=THREE)
    window.activateWindow()
    named(page, "Features in the panel").setFocus()
    for size in (4, 5):
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Down)
        settle(qtbot, window)
        assert len(window.session.workspace.results.panel.locked.names) == size
