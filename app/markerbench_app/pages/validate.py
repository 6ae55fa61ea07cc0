"""Whether the result holds: under other schemes, against chance, and with less to go on."""

from collections.abc import Callable, Mapping
from functools import partial

from markerbench.dataset import Dataset
from markerbench.output.model_tables import (
    accuracy_sentence,
    accuracy_table,
    criteria_table,
    error_by_scheme_table,
    error_sentences,
    good_sizes_sentence,
    good_sizes_table,
)
from markerbench.output.unfinished import is_unfinished
from markerbench.output.verdict import permutation_verdict
from markerbench.presets import PRESETS
from markerbench.results import Results
from markerbench.settings import Settings
from markerbench.study import estimate_seconds
from markerbench.validation.curves import sweep_entrants
from markerbench.validation.progress import Monitor
from markerbench_app.figures.compare import errors_figure
from markerbench_app.figures.validate import (
    elimination_figure,
    r2_q2_figure,
    shuffled_aucs_figure,
    sweep_figures,
)
from markerbench_app.jobs import Job
from markerbench_app.pages.page import ResultsPage
from markerbench_app.session import Session
from markerbench_app.status import duration
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.layouts import Card, row
from markerbench_app.widgets.text import label
from markerbench_app.workspace import Entry

Addition = Callable[[Settings], Settings]
_PERMUTATIONS = (100, 999)
_SWEPT_BY_TANG = ("pca-lda", "pls", "pls-lda", "lda-pls", "ex-lda-pls")


class ValidatePage(ResultsPage):
    title = "Validate"
    promise = "This page will show how far the result can be trusted."

    def depends_on(self, entry: Entry) -> object:
        """The expected times follow the settings."""
        return super().depends_on(entry), entry.dataset, entry.settings, self._is_under_way()

    def _is_under_way(self) -> bool:
        results = self.session.workspace.results
        return results is not None and is_unfinished(results) and self.session.is_comparing()

    def _untested(self, question: str, is_wanted: bool) -> None:
        is_coming = is_wanted and self._is_under_way()
        answer = "That is being tested now." if is_coming else "That has not been tested yet."
        self.headline(f"{question} {answer}")

    def fill_results(self, results: Results) -> None:
        views = {
            "Error by scheme": self._errors,
            "Training and test": self._accuracies,
            "Permutation test": self._permutations,
            "Number of features": self._elimination,
            "Components": self._sweeps,
        }
        views[self.pick_view(list(views))](results)

    def _errors(self, results: Results) -> None:
        self.headline(*error_sentences(results))
        caption = "The mean and, where there are several test sets, their standard deviation."
        self.cards(self.table(error_by_scheme_table(results), caption))
        self.cards(self.figure(errors_figure(results, *results.evaluations)))
        self._offer(
            results,
            "Try other ways of splitting",
            "A sound result does not depend on how the samples were split. This adds the schemes "
            "of Chen et al. (2013): 7-fold, 10-fold, and 100 holdouts each of 10, 15 and 33%.",
            {"Add the schemes": _with_chens_schemes},
        )

    def _accuracies(self, results: Results) -> None:
        evaluation = self.pick_scheme(results)
        self.headline(
            accuracy_sentence(results, evaluation),
            "Quote the test accuracy. The gap is how much a model learns that holds only for its "
            "training samples. A forest always fits those, and so may any method on a wide table.",
        )
        caption = "G-mean and F-value are on held-out samples, like the test accuracy."
        self.cards(self.table(accuracy_table(results, evaluation), caption))

    def _permutations(self, results: Results) -> None:
        if test := results.permutation:
            self.headline(permutation_verdict(results))
            self.cards(self.figure(shuffled_aucs_figure(results, test)))
            self.cards(self.figure(r2_q2_figure(results, test)))
            caption = (
                "The verdict rests on p. The criteria are those of Chen et al.: (1) every shuffled "
                "R² and Q² is below the true one; (2) the Q² intercept is below zero. A flexible "
                "model fits shuffled groups too, so it can fail the first and still be sound."
            )
            self.cards(self.table(criteria_table(results), caption))
        else:
            self._untested(
                "Could chance have done as well?", results.settings.validation.permutations > 0
            )
        self._offer(
            results,
            "Run more shuffles" if test else "Run the permutation test",
            "It shuffles the groups and reruns the whole analysis, again and again. You get a p "
            "value for each method, and the R² and Q² plots. 999 shuffles are usual for a paper.",
            {
                f"Run {count} shuffles": partial(_with_validation, permutations=count)
                for count in _PERMUTATIONS
                if count > _finished(results).validation.permutations
            },
        )

    def _elimination(self, results: Results) -> None:
        if results.elimination:
            self.headline(good_sizes_sentence(results))
            self.cards(self.figure(elimination_figure(results)))
            caption = "Each training set keeps its own features. For one fixed set, build a panel."
            self.cards(self.table(good_sizes_table(results), caption))
        else:
            self._untested("How few features are enough?", results.settings.validation.elimination)
        self._offer(
            results,
            "Run feature elimination",
            "Each method drops its weakest features again and again, and is tested at every size. "
            "You get the error against the number of features, with the smallest good size marked.",
            {"Run the elimination": partial(_with_validation, elimination=True)},
        )

    def _sweeps(self, results: Results) -> None:
        if results.sweeps:
            self.headline(
                "Where test accuracy stops rising, further components only fit noise.",
                "Leave the choice to tuning: a number that is read off these curves flatters.",
            )
            for figure in sweep_figures(results):
                self.cards(self.figure(figure))
        else:
            self._untested("How many components are enough?", results.settings.validation.sweeps)
        additions: dict[str, Addition] = {}
        if sweep_entrants(results.settings.contestants(), len(results.features)):
            additions["Run for the ticked methods"] = partial(_with_validation, sweeps=True)
        if not set(_SWEPT_BY_TANG) <= set(results.models):
            additions["Tick all five and run"] = _with_tangs_sweeps
        self._offer(
            results,
            "Try each number of components",
            "You get training and test accuracy against components and against latent variables, "
            "as in Tang et al. Five methods have them: PLS-DA, PLS-LDA, LDA-PLS, ex-LDA-PLS and "
            "PCA + Bayes.",
            additions,
        )

    def _offer(
        self, results: Results, title: str, about: str, additions: Mapping[str, Addition]
    ) -> None:
        """A card for those additions that the run on show lacks."""
        entry, ran = self.session.workspace.current, _finished(results)
        assert entry and entry.run
        offers = {text: add(entry.settings) for text, add in additions.items() if add(ran) != ran}
        if offers:
            card = OfferCard(self.session, title, about, offers)
            self.cards(card)
            reusable = None if entry.is_stale(entry.run) else ran
            work = partial(_expected_seconds, entry.dataset, offers, reusable)
            # A fault in the settings is already shown beside the Run button.
            self.session.jobs.start(self, "", work, card.show_times, lambda _: None)


class OfferCard(Card):
    """Says what a further analysis tells, and runs it in one click."""

    def __init__(
        self, session: Session, title: str, about: str, offers: Mapping[str, Settings]
    ) -> None:
        self.buttons = {
            text: button(text, partial(self._run, settings), "" if place else "primary")
            for place, (text, settings) in enumerate(offers.items())
        }
        super().__init__(title, label(about, "muted"), row(*self.buttons.values(), None))
        self._session = session
        session.jobs.changed.connect(self._refresh)
        self._refresh()

    def show_times(self, seconds: Mapping[str, float]) -> None:
        for text, each in self.buttons.items():
            each.setText(f"{text}  ·  about {duration(seconds[text])}")

    def _run(self, settings: Settings) -> None:
        self._session.workspace.edit(settings=settings)
        self._session.run()

    def _refresh(self) -> None:
        for each in self.buttons.values():
            each.setEnabled(not self._session.is_comparing())


def _expected_seconds(
    dataset: Dataset, offers: Mapping[str, Settings], reusable: Settings | None, job: Job
) -> dict[str, float]:
    monitor = Monitor()
    job.when_cancelled(monitor.cancel)
    seconds = {}
    for text, settings in offers.items():
        done = reusable or settings
        if settings.validation.permutations != done.validation.permutations:
            done = _with_validation(done, permutations=0)  # earlier shuffles are not reused
        whole, known = estimate_seconds(dataset, settings, done, monitor=monitor)
        seconds[text] = whole - known if reusable else whole
    return seconds


def _finished(results: Results) -> Settings:
    """Its settings, less the stages that it was stopped before."""
    if not is_unfinished(results):
        return results.settings
    return _with_validation(
        results.settings,
        permutations=results.settings.validation.permutations if results.permutation else 0,
        elimination=bool(results.elimination),
        sweeps=bool(results.sweeps),
    )


def _with_validation(settings: Settings, **changes: object) -> Settings:
    return settings.changed(validation=settings.validation.changed(**changes))


def _with_chens_schemes(settings: Settings) -> Settings:
    chens = PRESETS["chen2013"].apply(settings).validation.schemes
    return _with_validation(settings, schemes=(*settings.validation.schemes, *chens))


def _with_tangs_sweeps(settings: Settings) -> Settings:
    ticked = settings.changed(methods=(*settings.methods, *_SWEPT_BY_TANG))
    return _with_validation(ticked, sweeps=True)
