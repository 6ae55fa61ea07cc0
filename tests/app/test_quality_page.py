"""Every table here is simulated, other than those of the reference data."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QToolTip

from markerbench.design import Design, Exclusion
from markerbench.quality import assess_quality
from markerbench.settings import Settings
from markerbench.study import compare
from markerbench_app.figures.export import Paper, figure_image
from markerbench_app.figures.quality import quality_figures
from markerbench_app.widgets.table_view import TableView
from tests.app.driving import choose, click, named, settle, turn_to, type_into, visible, words_on
from tests.app.studies import figures
from tests.simulation import dataset_of, settings_for

VIEWS = ("Overview", "Before and after", "Components", "Missing values", "Heat map")
ODD = 7


def with_an_odd_sample(features=30):
    rng = np.random.default_rng(0)
    values = rng.lognormal(8, 0.3, (40, features))
    values[ODD] *= 8
    values[3, 0] = np.nan
    labels = np.tile(["Control", "Disease"], 20)
    return dataset_of(values, labels, age=rng.integers(20, 80, 40))


@pytest.fixture
def show(qtbot, window):
    def on_the_page(dataset, design=None):
        window.session.workspace.add(dataset, Settings(design=design or Design.suggested(dataset)))
        page = turn_to(window, "Quality")
        settle(qtbot, window)
        return page

    return on_the_page


@pytest.fixture
def press(qtbot, window):
    def button_named(name, within=None):
        click(named(within or window.workbench.page, name, QPushButton))
        settle(qtbot, window)

    return button_named


def exclusions(window):
    return window.session.workspace.current.settings.design.exclusions


def preprocessing_panel(window):
    window.workbench.settings.sections["Preprocessing"].fold.set_open(True)
    return window.workbench.settings.panels["Preprocessing"]


def place_of(page, row):
    """In the plot of scores."""
    scores = named(page, "PCA scores").figure.numbers()
    plot = named(page, "PCA scores").canvas._plots[0]
    return plot.pixel(scores["pc1"].values[row], scores["pc2"].values[row]).toPoint()


@pytest.mark.parametrize(("features", "design"), [(30, None), (30, Design()), (1, None)])
def test_every_view_draws_before_a_run(show, press, features, design):
    page = show(with_an_odd_sample(features), design)
    assert ("waiting for groups" in words_on(page)) == (design is not None)
    for view in VIEWS:
        press(view)
        assert figures(page) and not page.grab().isNull()
        assert all(len(figure.numbers()) for figure in figures(page).values())


def test_scores_are_coloured_by_any_column(show):
    page = show(with_an_odd_sample())
    assert list(figures(page)["pca_scores"].groups) == ["Control", "Disease"]
    choose(named(page, "Colour by"), "age")
    labels = figures(page)["pca_scores"].numbers()["label"].values
    assert len(set(labels)) == 5
    for label, age in zip(labels, with_an_odd_sample().annotation("age"), strict=True):
        low, high = map(int, re.findall(r"\d+", label))
        assert low <= int(age) <= high


def test_a_sample_is_named_excluded_and_brought_back(qtbot, window, show, press):
    page = show(with_an_odd_sample())
    surface, at = named(page, "PCA scores").canvas.viewport(), place_of(page, ODD)
    QTest.mousePress(surface, Qt.MouseButton.LeftButton, pos=at - QPoint(12, 12))
    QTest.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=at + QPoint(12, 12))
    QTest.mouseMove(surface, place_of(page, ODD))
    assert f"s{ODD}<br>group: Disease" in QToolTip.text()
    assert not named(page, "Exclude").isEnabled()
    QTest.keyClicks(named(page, "Reason for excluding"), "double injection")
    press("Exclude")
    assert exclusions(window) == (Exclusion(row=ODD, reason="double injection"),)
    assert f"s{ODD}" not in figures(page)["pca_scores"].numbers()["sample"].values
    press("Bring back all")
    assert exclusions(window) == () and len(figures(page)["pca_scores"].numbers()) == 40


def test_the_oddest_sample_is_excluded_from_the_keyboard(qtbot, window, show):
    page = show(with_an_odd_sample())
    visible(page, TableView)[0].setFocus()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Return):
        QTest.keyClick(visible(page, TableView)[0], key)
    assert window.focusWidget() is named(page, "Reason for excluding")
    type_into(named(page, "Reason for excluding"), "haemolysed")
    assert exclusions(window) == (Exclusion(row=ODD, reason="haemolysed"),)


def test_samples_can_be_brought_back_when_none_is_left(window, show, press):
    everyone = tuple(Exclusion(row=row) for row in range(40))
    page = show(with_an_odd_sample(), Design(group="group", exclusions=everyone))
    visible(page, TableView)[0].choose(*range(1, 40))
    press("Bring back 39 samples")
    assert exclusions(window) == everyone[:1] and figures(page)


def test_the_figures_follow_the_panel_without_moving(qtbot, window, show, press):
    page = show(with_an_odd_sample())
    press("Before and after")
    page.area.verticalScrollBar().setValue(150)
    panel = preprocessing_panel(window)
    assert not any(panel.forms[key].isVisible() for key in ("baseline", "qc_correction"))
    choose(panel.forms["normalisation"].editors["normalisation"], "Total intensity")
    assert figures(page)  # the old ones, for now
    settle(qtbot, window)
    totals = figures(page)["total_intensity"].numbers()
    np.testing.assert_allclose(totals["after"].values, np.median(totals["before"].values))
    assert page.area.verticalScrollBar().value() == 150


def test_the_processed_table_is_exported(show, press, answer, tmp_path):
    dataset = with_an_odd_sample()
    page = show(dataset)
    press("Before and after")
    choose(named(page, "Stage to export"), "Before scaling")
    answer(tmp_path / "processed.csv")
    press("Export CSV")
    saved = pd.read_csv(tmp_path / "processed.csv")
    np.testing.assert_allclose(saved["f1"], np.log2(dataset.values[:, 1]))


def test_the_figures_of_a_run_can_be_exported():
    dataset = replace(with_an_odd_sample(4), feature_names=("β", "<b>x", "=1+1", "PC 18:1 <LOD"))
    settings = settings_for(dataset, ("lda",), schemes=("2x1",))
    made = {each.name: each for each in quality_figures(compare(dataset, settings, threads=1))}
    quality = assess_quality(dataset, settings.design, settings.preprocessing)
    np.testing.assert_array_equal(
        made["pca_scores"].numbers()["pc1"].values, quality.components.scores[:, 0]
    )
    assert {"missing_map", "clustered_heat_map", "total_intensity"} < set(made)
    assert not any(figure_image(each, Paper()).isNull() for each in made.values())


def simulated_spectra(folder):
    rng, axis, rows = np.random.default_rng(0), np.arange(400.0, 1000, 4), []
    for culture in range(9):
        phase = culture % 3
        peak = 60 * np.exp(-(((axis - 550 - 120 * phase) / 12) ** 2))
        for cell in range(4):
            values = 500 + rng.uniform(0.2, 1) * axis + peak + rng.normal(0, 2, len(axis))
            rows.append(
                [f"c{culture}_{cell}", ("lag", "log", "stat")[phase], f"c{culture}", *values]
            )
    table = pd.DataFrame(rows, columns=["cell", "phase", "culture", *axis + 0.5])
    table.to_csv(folder / "raman.csv", index=False)
    return folder / "raman.csv"


def simulated_drift(folder):
    rng, order = np.random.default_rng(0), np.arange(1, 50)
    is_qc, names = order % 4 == 1, [f"inj{each}" for each in order]
    noise = rng.lognormal(0, np.where(is_qc, 0.03, 0.3), (20, 49))
    values = rng.lognormal(10, 1, (20, 1)) * np.exp(-order / 40) * noise
    features = pd.Index([f"M{number}" for number in range(20)], name="dataMatrix")
    pd.DataFrame(values, features, names).to_csv(folder / "dataMatrix.tsv", sep="\t")
    columns = {
        "sampleType": np.where(is_qc, "pool", "sample"),
        "injectionOrder": order,
        "group": np.where(is_qc, "", rng.choice(["Control", "Disease"], 49)),
    }
    sheet = pd.DataFrame(columns, pd.Index(names, name="sampleMetadata"))
    sheet.to_csv(folder / "sampleMetadata.tsv", sep="\t")
    return folder / "dataMatrix.tsv"


@pytest.fixture
def open_study(qtbot, window, request, tmp_path):
    def opened(source):
        is_real = isinstance(source, str)
        path = request.getfixturevalue("reference_data") / source if is_real else source(tmp_path)
        window.session.open([path])
        settle(qtbot, window)

    return opened


@pytest.mark.parametrize("source", [simulated_spectra, "studies/raman_ecoli.csv"])
def test_raw_spectra_are_compared_by_culture_with_clicks(qtbot, window, open_study, press, source):
    open_study(source)
    press("Use the spectra preset")
    spectra = figures(window.workbench.page)["spectra"].numbers()
    after = spectra.columns[2].values[np.array(spectra["stage"].values) == "after"]
    assert (after.mean(), after.std()) == pytest.approx((0, 1), abs=0.01)
    turn_to(window, "Quality")
    settle(qtbot, window)
    press("Set the subject")
    assert "replicates" not in words_on(window.workbench.page)
    click(window.workbench.settings.panels["Validation"].depths["quick"])
    window.workbench.settings.sections["Methods"].fold.set_open(True)
    for key, tick in window.workbench.settings.panels["Methods"].ticks.items():
        if tick.isChecked() != (key == "lda"):
            click(tick)
    settle(qtbot, window)
    click(window.workbench.settings.run)
    settle(qtbot, window)
    results = window.session.workspace.results
    assert results.settings.design.subject == "culture" and len(results.cohort.membership) == 9
    assert results.preprocessing.baseline and window.workbench.page.title == "Compare"


@pytest.mark.parametrize("source", [simulated_drift, "formats/w4m/Galaxy1_dataMatrix.tabular"])
def test_drift_is_corrected_in_one_click(qtbot, window, open_study, press, source):
    open_study(source)
    page = turn_to(window, "Quality")
    settle(qtbot, window)
    press("Correct with the QCs")
    press("Before and after")
    rsd = figures(page)["qc_rsd"].numbers()
    assert np.median(rsd["rsd_after"].values) < np.median(rsd["rsd_before"].values) / 3
    assert (
        preprocessing_panel(window).forms["qc_correction"].editors["qc_correction"].value == "drift"
    )
