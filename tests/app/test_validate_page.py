from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from markerbench import study
from markerbench.methods import METHODS
from markerbench.output.unfinished import marked_unfinished
from markerbench.presets import PRESETS
from markerbench_app.figures.export import SINGLE_COLUMN, figure_bytes
from markerbench_app.figures.validate import validation_figures
from markerbench_app.pages.validate import OfferCard
from tests.app.driving import choose, click, named, settle, visible
from tests.app.studies import figures, headline, show, simulated, tables, view, view_names

EVERYTHING = {"permutations": 20, "elimination": True, "sweeps": True}


def accept(qtbot, window, text):
    [card] = visible(window.workbench.page, OfferCard)
    assert "about" in card.buttons[text].text()
    click(card.buttons[text])
    settle(qtbot, window)
    return window.session.workspace.results


def test_one_click_runs_a_missing_part_and_nothing_that_is_finished(qtbot, window, monkeypatch):
    page = show(qtbot, window, simulated(methods=["pls", "lda"]), "Validate")
    window.session.run()
    settle(qtbot, window)
    validate = Mock(wraps=study.cross_validate)
    monkeypatch.setattr(study, "cross_validate", validate)

    view(qtbot, window, "Permutation test")
    assert not figures(page)
    results = accept(qtbot, window, "Run 100 shuffles")
    assert set(figures(page)) == {"permutation_auc", "permutation_r2_q2"}
    assert "100 shuffles" in headline(page)
    assert tables(page)["permutation"]["p_value"].values == pytest.approx([1 / 101] * 2)
    assert list(visible(page, OfferCard)[0].buttons) == ["Run 999 shuffles"]

    view(qtbot, window, "Number of features")
    later = accept(qtbot, window, "Run the elimination")
    assert later.permutation.methods["pls"] is results.permutation.methods["pls"]
    assert set(figures(page)) == {"elimination"}
    assert not visible(page, OfferCard)
    assert not any({"pls", "lda"} & set(call.args[2]) for call in validate.call_args_list)


def test_methods_without_components_are_offered_those_that_have_them(qtbot, window):
    page = show(qtbot, window, simulated(methods=["lda"]), "Validate")
    view(qtbot, window, "Components")
    assert list(visible(page, OfferCard)[0].buttons) == ["Tick all five and run"]
    accept(qtbot, window, "Tick all five and run")
    swept = {name: set(each.numbers()["method"].values) for name, each in figures(page).items()}
    assert swept == {
        "accuracy_by_components": {"pca-lda", "lda-pls", "ex-lda-pls"},
        "accuracy_by_latent_variables": {"pls", "pls-lda", "lda-pls", "ex-lda-pls"},
    }


def test_errors_by_scheme_are_those_of_the_held_out_predictions(qtbot, window):
    results = simulated(methods=["lda"], validation={"schemes": ["3x2", "loo", "column:Set"]})
    page = show(qtbot, window, results, "Validate")
    table = tables(page)["error_by_scheme"]
    for evaluation in results.evaluations:
        wrong = evaluation.performances["lda"].predicted != evaluation.held_out.labels
        expected = f"{100 * wrong.mean():.1f}"
        if evaluation.scheme.kind == "kfold":
            expected += f" ± {100 * np.std(wrong.reshape(6, -1).mean(axis=1), ddof=1):.1f}"
        assert table[evaluation.scheme.text].values[0] == expected
    view(qtbot, window, "Training and test")
    choose(named(page, "Validation"), "Test set named by “Set”")
    settle(qtbot, window)
    assert tables(page)["accuracy"]["accuracy"].values[0] == pytest.approx(1 - wrong.mean())


def test_no_size_is_recommended_on_noise(qtbot, window):
    results = simulated(shift=0, methods=["pls"], validation={"elimination": True})
    page = show(qtbot, window, results, "Validate")
    view(qtbot, window, "Number of features")
    assert headline(page).startswith("No method beats chance")


@pytest.mark.parametrize(
    "design",
    [{"paired": True}, {"groups": 3}, {"scheme": "loo"}, {"scheme": "column:Set"}],
    ids=str,
)
def test_every_view_and_export_works_in_every_design(qtbot, window, design):
    results = simulated(**design, methods=["pls", "pca-lda"], validation=EVERYTHING)
    page = show(qtbot, window, results, "Validate")
    shown = {}
    for name in view_names(page):
        view(qtbot, window, name)
        assert "nan" not in headline(page)
        shown |= figures(page)
    exported = list(validation_figures(results))
    assert set(shown) == {"error_rates", *(each.name for each in exported)}
    assert len(exported) == 5
    for figure in exported:
        assert len(figure.numbers())
        assert b"<text" in figure_bytes(figure, "svg", SINGLE_COLUMN)


def test_protocols_schemes_and_all_methods_are_reached_by_clicks(qtbot, window):
    show(qtbot, window, simulated(methods=["lda"]), "Validate")
    column, workspace = window.workbench.settings, window.session.workspace
    validation, methods = column.panels["Validation"], column.panels["Methods"]
    assert all(each.text().endswith((" s", " min")) for each in validation.depths.values())
    assert validation.protocol.isVisible()
    choose(validation.protocol, PRESETS["tang2014"].label)
    click(validation.more.toggle)
    settle(qtbot, window)
    click(validation.add)
    click(column.sections["Methods"].fold.toggle)
    for tick in methods.ticks.values():
        if not tick.isChecked():
            click(tick)
    settle(qtbot, window)
    settings = workspace.current.settings
    assert settings.methods == tuple(METHODS)
    assert settings.validation.schemes == ("holdout:0.3x20", "holdout:0.33x100")


@pytest.mark.parametrize(
    ("schemes", "expected"),
    [(("column:Set",), ("column:Set",)), (("column:Set", "3x2", "loo"), ("column:Set", "5x20"))],
)
def test_a_depth_keeps_a_named_test_set(qtbot, window, schemes, expected):
    results = simulated()
    settings = results.settings.overlaid({"validation": {"schemes": schemes}})
    window.session.workspace.add(results.dataset, settings)
    click(window.workbench.settings.panels["Validation"].depths["publication"])
    validation = window.session.workspace.current.settings.validation
    assert (validation.schemes, validation.permutations) == (expected, 999)


def test_a_stopped_stage_is_offered_again(qtbot, window):
    results = simulated()
    wanted = results.settings.overlaid({"validation": {"elimination": True}})
    show(qtbot, window, marked_unfinished(replace(results, settings=wanted)), "Validate")
    view(qtbot, window, "Number of features")
    assert accept(qtbot, window, "Run the elimination").elimination
    assert len(window.session.workspace.current.runs) == 1
