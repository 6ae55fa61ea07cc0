import csv
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
)

from markerbench import study
from markerbench.notices import Notice, SubjectFix
from markerbench.output.biomarker_tables import biomarkers_table
from markerbench.output.table import write_csv
from markerbench.presets import PRESETS
from markerbench_app import preferences, theme
from markerbench_app.dialogs.export_figure import ExportDialog
from markerbench_app.figures.catalogue import all_figures
from markerbench_app.pages.biomarkers import Explorer
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.cards import FigureCard, TableCard
from markerbench_app.widgets.drop_downs import Choice
from tests.app.driving import (
    choose,
    click,
    press,
    settle,
    turn_to,
    type_into,
    visible,
    words_on,
)
from tests.app.studies import show, simulated

MARKER = "PC 18:1 <LOD β"


@pytest.fixture
def workbook(tmp_path):
    """Simulated: 48 samples in three groups, and one feature that is higher in the diseased."""
    groups = np.repeat(["Control", "Disease", "Treated"], 16)
    values = np.exp(np.random.default_rng(1).normal(10, 0.5, (48, 12)))
    values[groups == "Disease", 4] *= 6
    names = [MARKER if number == 4 else f"Compound {number}" for number in range(12)]
    table = pd.DataFrame(values, columns=names)
    table.insert(0, "Group", groups)
    table.insert(0, "Sample", [f"S{number}" for number in range(48)])
    table.to_excel(tmp_path / "study.xlsx", index=False)
    return tmp_path / "study.xlsx"


@pytest.fixture
def opened(qtbot, window, workbook):
    window.session.open([workbook])
    settle(qtbot, window)
    click(panel(window, "Validation").depths["quick"])
    return window


@pytest.fixture
def compared(qtbot, opened):
    click(opened.workbench.settings.run)
    settle(qtbot, opened)
    return opened


def panel(window, title):
    return window.workbench.settings.panels[title]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_from_a_workbook_to_the_biomarker_list(qtbot, window, workbook, answer, tmp_path):
    answer(workbook)
    click(window.start.open)
    settle(qtbot, window)
    assert "48 samples in 3 groups, with 12 features" in words_on(window.workbench.page)
    click(window.workbench.settings.run)
    settle(qtbot, window)
    assert "separate the 3 groups" in words_on(window.workbench.page)
    answer(tmp_path / "biomarkers.csv")
    click(window.workbench.export)
    settle(qtbot, window)

    best = rows_of(tmp_path / "biomarkers.csv")[0]
    assert (best["feature"], best["evidence"]) == (MARKER, "strong")
    entry = window.session.workspace.current
    direct = study.compare(entry.dataset, entry.settings, threads=1)
    write_csv(
        biomarkers_table(entry.dataset, direct.biomarkers, direct.notices), tmp_path / "direct.csv"
    )
    assert (tmp_path / "direct.csv").read_bytes() == (tmp_path / "biomarkers.csv").read_bytes()
    assert preferences.recent_files() == [workbook]


def test_the_start_page_does_not_wait_for_the_analysis():
    script = (
        "import sys; from markerbench_app import launch;"
        "launch.ensure_application(offscreen=True); launch.Window().show();"
        "print(*{'numba', 'pandas', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert run.stdout.strip() == b""


def test_an_unreadable_file_gives_a_message(qtbot, window, tmp_path):
    (tmp_path / "empty.csv").touch()
    window.session.open([tmp_path / "empty.csv"])
    settle(qtbot, window)
    assert "is empty" in window.problem.message.text()
    assert window.start.isVisible() and preferences.recent_files() == []


def test_a_notice_sets_the_subject_in_one_click(qtbot, opened):
    workspace, people = opened.session.workspace, tuple(f"P{row // 2}" for row in range(48))
    notice = Notice("replicates", "warning", "Replicates?", fix=SubjectFix("Person", people))
    workspace.edit(dataset=replace(workspace.current.dataset, notices=(notice,)))
    settle(qtbot, opened)
    press(opened.workbench.page, "Set the subject")
    assert workspace.current.dataset.annotation(workspace.current.settings.design.subject) == people


def test_suspected_replicates_come_before_any_score(qtbot, window):
    results = simulated()  # its subjects have two rows each
    for title in ("Validate", "Models", "Biomarkers", "Panel", "Compare"):
        page = show(qtbot, window, results, title)
        settle(qtbot, window)
        assert "replicates" in visible(page, Banner)[0].message.text()
        assert page.body.indexOf(visible(page, Banner)[0]) == 0
    press(page, "Set the subject and run")
    settle(qtbot, window)
    assert window.session.workspace.results.settings.design.subject == "Subject"
    assert not any("replicates" in each.message.text() for each in visible(page, Banner))


def test_a_dropped_file_opens(qtbot, window, workbook):
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(workbook)])
    keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, files, *keys))
    settle(qtbot, window)
    assert window.session.workspace.current.dataset.n_samples == 48


def test_an_example_opens_on_its_results_and_says_that_it_is_simulated(qtbot, window):
    window.session.warm_up()
    click(window.start.examples["urine"])
    settle(qtbot, window)
    assert window.workbench.page.title == "Compare"
    assert window.workbench.simulated.isVisible()
    assert all(figure.simulated for figure in all_figures(window.session.workspace.results))


def test_the_selected_feature_is_shown_across_all_groups(qtbot, opened, answer, tmp_path):
    click(panel(opened, "Comparison").ticks["Treated"])
    choose(panel(opened, "Comparison").case, "Control")
    click(opened.workbench.settings.run)
    page = turn_to(opened, "Biomarkers")
    settle(qtbot, opened)
    page = visible(page, Explorer)[0]
    assert opened.session.workspace.results.cohort.groups == ("Disease", "Control")
    assert page.plot.figure.title == MARKER

    page.list.view.sort_by(0)
    page.list.view.search("compound 1")
    QTest.keyClick(page.list.view, Qt.Key.Key_Down)
    assert page.plot.figure.title == "Compound 10"
    numbers, dataset = page.plot.figure.numbers(), opened.session.workspace.current.dataset
    assert set(numbers["group"].values) == {"Control", "Disease", "Treated"}
    assert numbers["value"].values == pytest.approx(dataset.values[:, 10])

    answer(tmp_path / "some")
    page.list.export.menu().actions()[0].trigger()
    settle(qtbot, opened)
    features = [row["feature"] for row in rows_of(tmp_path / "some.csv")]
    assert features == ["Compound 1", "Compound 10", "Compound 11"]


@pytest.fixture
def held(monkeypatch):
    """Comparisons wait until this event is set."""
    release, real = threading.Event(), study.compare
    monkeypatch.setattr(study, "compare", lambda *a, **k: release.wait() and real(*a, **k))
    yield release
    release.set()


def test_a_cancelled_run_leaves_no_results(qtbot, opened, held):
    click(opened.workbench.settings.run)
    assert not opened.workbench.settings.run.isEnabled()
    click(opened.status.cancel)
    held.set()
    settle(qtbot, opened)
    assert opened.session.workspace.results is None
    assert opened.workbench.settings.run.isEnabled()
    page = turn_to(opened, "Compare")
    qtbot.waitUntil(lambda: "No results yet" in words_on(page))


def test_results_are_marked_when_the_settings_changed_during_the_run(qtbot, opened, held):
    click(opened.workbench.settings.run)
    click(panel(opened, "Comparison").ticks["Treated"])
    held.set()
    settle(qtbot, opened)
    page = opened.workbench.page
    assert page.stale.isVisible()
    press(page, "Restore its settings")
    assert not page.stale.isVisible()
    assert panel(opened, "Comparison").ticks["Treated"].isChecked()


def test_closing_a_data_set_drops_its_run(qtbot, opened, held):
    click(opened.workbench.settings.run)
    opened.session.close_current()
    held.set()
    settle(qtbot, opened)
    assert opened.start.isVisible()
    assert opened.session.workspace.state.entries == ()


def test_the_browser_goes_back_to_an_earlier_run(qtbot, compared):
    click(panel(compared, "Comparison").ticks["Treated"])
    click(compared.workbench.settings.run)
    settle(qtbot, compared)
    assert "Disease from Control" in words_on(compared.workbench.page)
    browser = compared.workbench.browser
    click(browser.viewport(), browser.visualItemRect(browser.item(1)).center())
    qtbot.waitUntil(lambda: "the 3 groups" in words_on(compared.workbench.page))
    assert compared.workbench.page.stale.isVisible()


def test_several_schemes_can_be_run_and_picked(qtbot, opened):
    validation = panel(opened, "Validation")
    click(validation.more.toggle)
    click(validation.add)
    choose(validation.schemes[1].kind, "Leave one out")
    assert opened.session.workspace.current.settings.validation.schemes == ("5x2", "loo")
    click(opened.workbench.settings.run)
    settle(qtbot, opened)
    page = opened.workbench.page
    choose(visible(page, Choice)[0], "Leave one out")
    qtbot.waitUntil(lambda: "Performance: Leave one out" in words_on(page))


@pytest.mark.parametrize("key", PRESETS)
def test_the_panels_show_a_protocol_without_changing_it(opened, key):
    opened.session.workspace.change_settings(methods=("pls",))
    before = opened.session.workspace.current.settings
    choose(panel(opened, "Validation").protocol, PRESETS[key].label)
    assert opened.session.workspace.current.settings == PRESETS[key].apply(before)
    assert panel(opened, "Validation").protocol.value == key


def test_method_options_reach_the_settings(opened):
    type_into(panel(opened, "Methods").forms["rf"].editors["trees"], "50")
    assert opened.session.workspace.current.settings.options_of("rf").trees == 50


def test_what_would_stop_a_run_is_said_beside_the_button(qtbot, opened):
    for group in ("Treated", "Disease"):
        click(panel(opened, "Comparison").ticks[group])
    settle(qtbot, opened)
    assert "1 group" in opened.workbench.settings.problem.message.text()
    assert not opened.workbench.settings.run.isEnabled()


def test_a_fault_in_the_app_is_reported_and_keeps_the_work(qtbot, compared, monkeypatch):
    monkeypatch.setattr(study, "compare", lambda *_, **__: 1 / 0)
    click(compared.workbench.settings.run)
    settle(qtbot, compared)
    press(compared.fault, "Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert compared.session.workspace.results is not None
    compared.fault.details.clear()


def test_no_export_replaces_the_input(qtbot, window, workbook, answer, tmp_path):
    source = tmp_path / "biomarkers.csv"
    pd.read_excel(workbook, engine="openpyxl").to_csv(source, index=False)
    original = source.read_bytes()
    window.session.open([source])
    settle(qtbot, window)
    window.session.run()
    settle(qtbot, window)
    for path, save in [
        (source, window.session.save_biomarkers),
        (source.with_suffix(""), window.session.save_biomarkers),
        (tmp_path, window.session.save_everything),
    ]:
        answer(path)
        save()
        settle(qtbot, window)
        assert "the file that your data came from" in window.problem.message.text()
    assert source.read_bytes() == original


def test_a_failed_save_is_reported(qtbot, compared, workbook, answer):
    answer(workbook / "not a folder" / "performance.csv")
    click(visible(compared.workbench.page, TableCard)[0].export)
    settle(qtbot, compared)
    assert "Could not save" in compared.problem.message.text()


def test_the_export_dialog_writes_what_was_chosen(qtbot, compared, answer, tmp_path):
    click(visible(compared.workbench.page, FigureCard)[0].export)
    dialog = compared.findChild(ExportDialog)
    qtbot.waitUntil(lambda: not dialog.preview.pixmap().isNull())
    choose(dialog.format, "TIFF")
    choose(dialog.dpi, "300 dpi")
    choose(dialog.columns, "Double column")
    answer(tmp_path / "roc.tiff")
    click(dialog.save)
    settle(qtbot, compared)
    assert QImage(tmp_path / "roc.tiff").width() == round(174 / 25.4 * 300)


def test_every_figure_has_its_own_name_and_its_numbers(compared, tmp_path):
    results = compared.session.workspace.results
    figures = list(all_figures(results))
    assert len({figure.name for figure in figures}) == len(figures)
    for figure in figures:
        write_csv(figure.numbers(), tmp_path / "numbers.csv")
        assert rows_of(tmp_path / "numbers.csv")


def test_figures_follow_the_theme(compared):
    theme.set_mode("dark")
    cards = visible(compared.workbench.page, FigureCard)
    assert {card.canvas.backgroundBrush().color().name() for card in cards} == {theme.DARK.surface}


def test_every_page_fits(qtbot, compared):
    for title in [page.title for page in compared.workbench.pages]:
        page = turn_to(compared, title)
        settle(qtbot, compared)
        assert page.area.horizontalScrollBar().maximum() == 0
    assert compared.size().toTuple() == (1280, 720)
