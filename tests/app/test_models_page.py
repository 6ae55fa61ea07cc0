from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix

from markerbench.methods import METHODS
from markerbench.notices import InputError
from markerbench.study import compare
from markerbench.validation.directions import find_directions
from markerbench.validation.runner import Runner
from markerbench_app.figures.export import SINGLE_COLUMN, figure_bytes
from markerbench_app.figures.models import model_figures
from markerbench_app.widgets.banner import Banner
from tests.app.driving import choose, named, settle, visible
from tests.app.studies import (
    MISLABELLED,
    NAMES,
    figures,
    headline,
    show,
    simulated,
    tables,
    view,
    view_names,
)


def plane_of(results, features, case=1):
    runner = Runner(results.prepare(), results.cohort)
    blend = results.settings.options_of("ex-lda-pls")
    return find_directions(runner, np.array(features), case, blend)


@pytest.mark.parametrize(("groups", "case"), [(2, 1), (3, 0), (3, 2)])
def test_directions_agree_with_scikit_learn_and_with_tangs_identities(groups, case):
    results = simulated(groups, methods=["lda"])
    plane = plane_of(results, [1, 0], case)
    raw, is_case = results.dataset.values[:, [1, 0]], results.cohort.labels == case
    values = (raw - raw.mean(axis=0)) / raw.std(axis=0, ddof=1)
    assert plane.values == pytest.approx(values)
    lda, pls, one, two, mixed = plane.directions
    reference = LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(values, is_case)
    residuals = values - reference.means_[is_case.astype(int)]
    [difference] = np.diff(reference.means_, axis=0)
    fisher = np.linalg.solve(residuals.T @ residuals, difference)
    assert lda.unit == pytest.approx(fisher / np.linalg.norm(fisher))
    assert lda.boundary == pytest.approx(reference.means_.mean(axis=0) @ lda.unit)
    assert pls.unit == pytest.approx(difference / np.linalg.norm(difference))
    assert two.unit == pytest.approx(lda.unit)
    assert one.unit == pytest.approx(pls.unit)
    assert (np.linalg.solve(np.column_stack([lda.unit, pls.unit]), mixed.unit) > -1e-9).all()
    for each in plane.directions:
        assert each.training_accuracy == np.mean((values @ each.unit > each.boundary) == is_case)


def test_a_direction_needs_two_different_features():
    with pytest.raises(InputError, match="two different"):
        plane_of(simulated(methods=["lda"]), [2, 2])


def test_the_user_picks_the_two_features(qtbot, window):
    page = show(qtbot, window, simulated(methods=["lda"]), "Models")
    view(qtbot, window, "Projection directions")
    for name, feature in (("Vertical", "<b>x"), ("Horizontal", "=1+1")):
        choose(named(page, name), feature)
        settle(qtbot, window)
    keys = [column.key for column in figures(page)["directions"].numbers().columns]
    assert keys[3:5] == ["=1+1", "<b>x"]
    assert named(page, "Vertical").findText("=1+1") < 0


def test_a_mislabelled_sample_heads_the_mistakes(qtbot, window):
    results = simulated(shift=5, methods=["pls", "lda"])
    page = show(qtbot, window, results, "Models")
    choose(named(page, "Method"), "LDA")
    view(qtbot, window, "Mistakes")
    first = [column.values[0] for column in tables(page)["lda_misclassified"].columns]
    assert first == [MISLABELLED, "Control", "Disease", 1, 2, 2]
    expected = confusion_matrix(
        results.main.held_out.labels, results.main.performances["lda"].predicted
    )
    assert list(figures(page)["lda_confusion"].numbers()["count"].values) == list(expected.ravel())


def test_names_follow_their_features_past_a_filtered_one(qtbot, window):
    first = simulated(groups=3, methods=["pls"])
    values = first.dataset.values.copy()
    values[:, 0] = 1
    dataset = replace(first.dataset, values=values, axis=np.array([9.0, 8, 7, 6, 5, 4]))
    settings = first.settings.overlaid({"preprocessing": {"table_kind": "logged"}})
    page = show(qtbot, window, compare(dataset, settings), "Models")
    view(qtbot, window, "Features")
    assert tables(page)["pls_features"]["feature"].values[0] == NAMES[1]
    assert figures(page)["pls_vip"].numbers()["feature"].values[0] == NAMES[1]
    spectrum = figures(page)["pls_spectrum"].numbers()
    assert spectrum["position"].values[spectrum["importance"].values.argmax()] == 8
    assert spectrum["mean_Treated"].values == pytest.approx(values[36:, 1:].mean(axis=0))


def test_a_model_of_noise_carries_a_warning(qtbot, window):
    for shift, warned in ((0, True), (5, False)):
        page = show(qtbot, window, simulated(shift=shift, scheme="5x10", methods=["pls"]), "Models")
        said = [each.message.text() for each in visible(page, Banner)]
        assert any("no better than chance" in text for text in said) == warned


@pytest.mark.parametrize(
    ("design", "methods"),
    [
        ({"paired": True, "scheme": "loo"}, list(METHODS)),
        ({"groups": 3, "scheme": "column:Set"}, ["rf", "pls", "ex-lda-pls"]),
    ],
    ids=["paired", "three groups"],
)
def test_every_exported_figure_is_on_the_page(qtbot, window, design, methods):
    results = simulated(**design, methods=methods)
    page = show(qtbot, window, results, "Models")
    shown = {}
    for name in view_names(page):
        view(qtbot, window, name)
        for key in methods if name != "Projection directions" else ():
            choose(named(page, "Method"), METHODS[key].label)
            settle(qtbot, window)
            assert METHODS[key].label in headline(page)
            shown |= figures(page)
    shown |= figures(page)
    exported = [each.name for each in model_figures(results)]
    assert len(set(exported)) == len(exported)
    assert set(shown) == {*exported, *(f"{key}_sample_scores" for key in methods)}
    assert ("opls_s_plot" in shown) == (len(results.cohort.groups) == 2)
    assert all(len(figure.numbers()) for figure in shown.values())
    assert b"&lt;b&gt;x" in figure_bytes(shown["pls_vip"], "svg", SINGLE_COLUMN)
