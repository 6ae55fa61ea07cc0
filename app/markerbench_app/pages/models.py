"""Inside one method at a time."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QBoxLayout

from markerbench.methods import METHODS
from markerbench.output.labels import method_label
from markerbench.output.model_tables import (
    averaging_note,
    features_sentence,
    features_table,
    kinship_notices,
    misclassified_table,
    mistakes_sentence,
    tuning_sentence,
)
from markerbench.output.verdict import beats_chance
from markerbench.results import Results
from markerbench_app.figures.compare import scores_figure
from markerbench_app.figures.directions import directions_figure
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.importances import importance_figures, spectrum_figures
from markerbench_app.figures.models import confusion_figure, fitted_score_figures, tuning_figures
from markerbench_app.pages.page import ResultsPage
from markerbench_app.widgets.banner import Banner


class ModelsPage(ResultsPage):
    title = "Models"
    promise = "This page will look inside each method."

    def fill_results(self, results: Results) -> None:
        views = {
            "Scores": self._scores,
            "Features": self._features,
            "Tuning": self._tuning,
            "Mistakes": self._mistakes,
            "Projection directions": self._directions,
        }
        views[self.pick_view(list(views))](results)

    def _pick_method(self, results: Results, within: QBoxLayout | None = None) -> str:
        return self.pick("Method", {key: method_label(key) for key in results.models}, within)

    def _warn_of_chance(self, results: Results, key: str) -> None:
        if not beats_chance(results, results.main, key):
            warning = "This method may be no better than chance, so any pattern here may be noise."
            self.body.addWidget(Banner("warning", warning))

    def _scores(self, results: Results) -> None:
        key = self._pick_method(results)
        auc = results.main.performances[key].metrics["auc"]
        self.headline(
            f"{method_label(key)} reaches an AUC of {auc.value:.2f} on held-out samples "
            f"(95% interval {auc.low:.2f}–{auc.high:.2f}).",
            METHODS[key].summary,
        )
        self._warn_of_chance(results, key)
        held_out = scores_figure(results, results.main, key)
        self.in_pairs([*fitted_score_figures(results, key), held_out])
        if "pls" in key:
            self.notices(kinship_notices(results))

    def _features(self, results: Results) -> None:
        key = self._pick_method(results)
        self.headline(
            features_sentence(results, key),
            "This is one model, fitted on all samples. The Biomarkers page weighs the evidence.",
        )
        self._warn_of_chance(results, key)

        def fill_rest(*spectrum: Figure) -> None:
            self.in_pairs(spectrum)
            self.in_pairs(importance_figures(results, key))
            self.cards(self.table(features_table(results, key), "Fitted on all samples."))

        if results.dataset.axis is None:
            fill_rest()
        else:
            self.later(lambda: spectrum_figures(results)(key), fill_rest)

    def _tuning(self, results: Results) -> None:
        key = self._pick_method(results)
        self.headline(
            tuning_sentence(results, key),
            "In validation, settings are tuned inside each training set and never on test samples."
            + averaging_note(results, key),
        )
        for figure in tuning_figures(results, results.main, key):
            self.cards(self.figure(figure))

    def _mistakes(self, results: Results) -> None:
        choices = self.choices()
        key, evaluation = self._pick_method(results, choices), self.pick_scheme(results, choices)
        self.headline(
            mistakes_sentence(evaluation, key),
            "If every method gets a sample wrong, check its label and its measurement. Do not "
            "exclude it only for being misclassified: that would flatter the result.",
        )
        self.cards(self.figure(confusion_figure(results, evaluation, key)))
        if len(table := misclassified_table(results, evaluation, key)):
            self.cards(self.table(table, "Those that failed at least half of their tests."))

    def _directions(self, results: Results) -> None:
        self.headline(
            "With only two features, you can see how each method draws its line.",
            "This explains the methods and does not judge them. Features are listed best first.",
        )
        names, groups = results.dataset.feature_names, results.cohort.groups
        features = {each: names[each] for each in results.biomarkers.order.tolist()}
        if len(features) < 2:
            self.body.addWidget(Banner("info", "Only one feature was analysed."))
            return
        choices = self.choices()
        first = self.pick("Horizontal", features, choices)
        del features[first]
        pair = np.array([first, self.pick("Vertical", features, choices)])
        case = self.pick("Against the rest", dict(enumerate(groups))) if len(groups) > 2 else 1
        self.later(
            partial(directions_figure, results, pair, case),
            lambda figure: self.cards(self.figure(figure)),
        )
