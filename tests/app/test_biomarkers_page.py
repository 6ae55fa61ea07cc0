import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from scipy import stats

from markerbench_app.figures.biomarkers import NO_SIGNAL, biomarker_figures
from markerbench_app.pages.biomarkers import Explorer
from markerbench_app.widgets.cards import TableCard
from markerbench_app.widgets.marker_filters import MarkerFilters
from tests.app.driving import choose, click, named, press, settle, type_into, visible, words_on
from tests.app.marker_studies import (
    MARKERS,
    NAMES,
    click_point,
    drawn_words,
    from_menu,
    page_for,
    study,
)


@pytest.fixture
def page(qtbot, window):
    return page_for(qtbot, window, "Biomarkers", study())


def listed(page, rows=None):
    content = visible(page, Explorer)[0].list.view.content
    return [
        content.table["feature"].values[row] for row in (content.rows if rows is None else rows)
    ]


def turn(tabs, title):
    titles = list(map(tabs.tabText, range(tabs.count())))
    click(tabs, tabs.tabRect(titles.index(title)).center())
    QApplication.processEvents()


def test_filters_give_the_graded_features_and_chens_selections(page, window):
    results = window.session.workspace.results
    assert results.biomarkers.rule in words_on(page)
    logs, names = np.log(results.dataset.values), np.array(NAMES)
    p_values = stats.ttest_ind(logs[:30], logs[30:], equal_var=False).pvalue
    importances = results.biomarkers.importances
    strong = set(names[stats.false_discovery_control(p_values) < 0.05])
    choose(named(page, "Show"), "Strong only")
    assert set(listed(page)) == strong >= set(MARKERS)
    choose(named(page, "Show"), "Chen: p < 0.05 and VIP > 1")
    assert set(listed(page)) == set(names[(p_values < 0.05) & (importances["pls"] > 1)])
    choose(named(page, "Show"), "Chen: forest importance > 50")
    assert set(listed(page)) == set(names[importances["rf"] > 50])

    choose(named(page, "Show"), "All features")
    click(named(page, "Filters"))
    click(visible(page, MarkerFilters)[0].editors["identified_only"])
    type_into(visible(page, MarkerFilters)[0].editors["top"], "5")
    assert len(listed(page)) == 5 and set(MARKERS) < set(listed(page)) < set(NAMES[:10])
    assert f"5 of 30 features, {5 - len(strong)} without evidence" in words_on(page)


def test_a_filter_without_its_method_is_refused(qtbot, window):
    page = page_for(qtbot, window, "Biomarkers", study(), methods=["pls"])
    choose(named(page, "Show"), "Chen: forest importance > 50")
    assert "needs the random forest" in words_on(page)
    assert named(page, "Show").currentText() == "All features" and len(listed(page)) == 30


def test_a_selection_in_any_view_reaches_the_others(qtbot, window, page):
    explorer, found = visible(page, Explorer)[0], window.session.workspace.results.biomarkers

    def selected():
        assert listed(page, explorer.list.view.chosen) == [explorer.plot.figure.title]
        return explorer.plot.figure.title

    turn(explorer.overviews, "Volcano")
    click_point(explorer.overview.canvas, found.log2_fold_changes[1], -np.log10(found.p_values[1]))
    assert selected() == NAMES[1]
    turn(explorer.overviews, "Frequency")
    click_point(explorer.overview.canvas, 0.5, 5)
    assert selected() == explorer.overview.figure.numbers()["feature"].values[5]
    turn(explorer.overviews, "Heat map")
    rows = [column.key for column in explorer.overview.figure.numbers().columns[2:]]
    click_point(explorer.overview.canvas, 20, 1 + rows.index(NAMES[0]))
    assert selected() == NAMES[0]
    turn(explorer.close_ups, "Correlated")
    settle(qtbot, window)
    click_point(explorer.plot.canvas, 0.4, 0)
    settle(qtbot, window)
    assert selected() == "Adduct"

    turn(explorer.close_ups, "ROC")
    false, true = (column.values for column in explorer.plot.figure.numbers().columns)
    assert np.trapezoid(true, false) == pytest.approx(found.aucs[3])


def test_agreement_is_shown_over_all_and_over_identified_features(window, page):
    turn(visible(page, Explorer)[0].overviews, "Agreement")
    ranks = window.session.workspace.results.biomarkers.ranks
    cards = [card for card in page.findChildren(TableCard) if card.isVisible()]
    for card, count in zip(cards, (30, 10), strict=True):
        expected = stats.spearmanr(ranks["test"][:count], ranks["rf"][:count]).statistic
        assert card.view.content.table["rf"].values[0] == pytest.approx(expected)


def test_exports_and_copies_follow_the_filter(qtbot, window, page, answer, tmp_path):
    card = visible(page, Explorer)[0].list
    choose(named(page, "Show"), "Strong only")
    for entry, name in (("Rows shown, for Excel…", "a.xlsx"), ("All rows, as CSV…", "b.csv")):
        answer(tmp_path / name)
        from_menu(card.export, entry)
        settle(qtbot, window)
    some = pd.read_excel(tmp_path / "a.xlsx", engine="openpyxl")
    assert list(some["feature"]) == listed(page) and {"HMDB", "evidence_rule"} < set(some)
    whole = pd.read_csv(tmp_path / "b.csv")
    assert (
        len(whole) == 30 and whole["methods_agreeing"][0] == "3 of 3: Test, Random forest, PLS-DA"
    )
    agreeing = whole["methods_agreeing"].str.contains("PLS-DA", na=False)
    assert list(agreeing) == list(whole["rank_pls"] <= 10)
    from_menu(card.copy, "Copy “HMDB”")
    assert QApplication.clipboard().text().split("\n") == list(some["HMDB"].dropna())


def test_adjusting_runs_again_and_keeps_the_users_place(qtbot, window, page):
    choose(named(page, "Show"), "Strong only")
    visible(page, Explorer)[0].select([2])
    from_menu(named(page, "Adjust for"), "Age")
    settle(qtbot, window)
    assert "adjusted for “Age”" in words_on(page)
    assert visible(page, Explorer)[0].plot.figure.title == NAMES[2]
    assert named(page, "Show").currentText() == "Strong only" and len(listed(page)) < 30


def test_noise_is_never_drawn_as_a_finding(qtbot, window):
    page = page_for(qtbot, window, "Biomarkers", study(shift=0))
    explorer = visible(page, Explorer)[0]
    assert "No feature differs" in words_on(page) and "all without evidence" in words_on(page)
    assert "No evidence (q" in drawn_words(explorer.plot.figure)
    for view in ("Volcano", "Heat map", "Ranks", "Frequency"):
        turn(explorer.overviews, view)
        assert NO_SIGNAL in drawn_words(explorer.overview.figure)
    exported = [figure.name for figure in biomarker_figures(window.session.workspace.results)]
    assert exported == ["volcano", "agreement_with_test"]
    choose(named(page, "Show"), "Strong or supported")
    QApplication.processEvents()
    assert "No feature passes" in words_on(page)


def test_the_q_value_is_in_view_in_a_small_window(qtbot, window):
    page = page_for(qtbot, window, "Biomarkers", study(groups=("Control", "Disease", "Treated")))
    view = visible(page, Explorer)[0].list.view
    at = [column.key for column in view.content.table.columns].index("q_value")
    assert view.columnViewportPosition(at) + view.columnWidth(at) <= view.viewport().width()


def test_exporting_a_run_with_earlier_settings_asks_first(qtbot, window, page, answer, tmp_path):
    window.session.workspace.change_settings(seed=2)
    answer(tmp_path / "list.csv")
    for reply in ("Cancel", "Export"):
        QTimer.singleShot(0, lambda reply=reply: press(QApplication.activeModalWidget(), reply))
        press(window, "Biomarker list")
        settle(qtbot, window)
        assert (tmp_path / "list.csv").exists() == (reply == "Export")
