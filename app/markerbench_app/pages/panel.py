"""A few features as one test: building it, judging it and locking it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton, QWidget
from scipy.special import logit

from markerbench.biomarkers import LockedModel, Panel, PanelOptions
from markerbench.biomarkers.panel import OPTIMISTIC, SIZES
from markerbench.biomarkers.ridge import RIDGE
from markerbench.notices import counted, listed
from markerbench.output.model_file import save_model
from markerbench.output.panel_tables import panel_performance_table, panel_table
from markerbench.preprocessing.imputing import Neighbours
from markerbench.results import Results
from markerbench.suffixes import MODEL_SUFFIX
from markerbench_app.dialogs.feature_picker import FeaturePicker
from markerbench_app.dialogs.messages import confirmed
from markerbench_app.figures.panel import Trial, calibration_figure, panel_roc_figure, sizes_figure
from markerbench_app.pages.page import ResultsPage
from markerbench_app.predicting import apply_model
from markerbench_app.session import Session
from markerbench_app.widgets.controls import button, icon_button
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.layouts import Card, field, row
from markerbench_app.widgets.saving import save_file
from markerbench_app.widgets.text import label
from markerbench_app.widgets.trial_cards import FIRST_PREVALENCE, PredictiveCard, performance_card
from markerbench_app.workspace import Entry

_WANTED = (0.8, 0.9, 0.95)
_PARAMETERS = PanelOptions.parameters()


def build_panel(session: Session, **options: object) -> None:
    """Run with a panel and these changes to its options. Finished work is reused."""
    if entry := session.workspace.current:
        panel = entry.settings.panel.changed(enabled=True, **options)
        session.workspace.change_settings(panel=panel)
        session.run()


def build_by_hand(session: Session, names: Sequence[str], features: Sequence[int]) -> None:
    picked = (names[each] if names.count(names[each]) == 1 else each for each in features)
    build_panel(session, features=tuple(picked), size=None)


class PanelPage(ResultsPage):
    title = "Panel"
    promise = "This page can then combine a few features into one test."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._prevalence = FIRST_PREVALENCE

    def depends_on(self, entry: Entry) -> object:
        has_panel = entry.run is not None and entry.run.results.panel is not None
        return super().depends_on(entry), has_panel or self.session.is_comparing()

    def fill(self, entry: Entry) -> None:
        super().fill(entry)
        if entry.run is None or entry.run.results.panel is None:
            hint = label("Have a panel from another study?", "muted", wrap=False)
            self.body.addLayout(row(None, hint, self._apply_button("Apply a model…"), None))

    def fill_results(self, results: Results) -> None:
        if results.panel:
            self._fill_panel(results, results.panel)
        elif self.session.is_comparing():
            self.empty("Working…", "A panel comes after the comparison of the methods.")
        elif results.settings.panel.enabled:
            self.empty(
                "The run ended before its panel was built",
                "Run it again to build the panel.",
                button("Run again", self.session.run, "primary"),
            )
        elif len(results.cohort.groups) > 2:
            self._offer_pairs(results.cohort.groups)
        else:
            self.empty(
                "Combine a few features into one test",
                "The panel is chosen and judged on separate samples, so its AUC is honest. You can "
                "then lock it and try it on your next cohort.",
                button("Build a panel", partial(build_panel, self.session, features=()), "primary"),
                button("Pick by hand…", partial(self._pick, results)),
            )

    def _offer_pairs(self, groups: tuple[str, ...]) -> None:
        def build() -> None:
            if entry := self.session.workspace.current:
                design = entry.settings.design.changed(groups=(control.value, case.value))
                self.session.workspace.change_settings(design=design)
                build_panel(self.session, features=())

        def offer_cases(chosen: str) -> None:
            others = {group: group for group in groups if group != chosen}
            case.offer(others, next(iter(others)))

        control, case = Choice("Control", offer_cases), Choice("Case", lambda _: None)
        control.offer({group: group for group in groups}, groups[0])
        offer_cases(groups[0])
        for choice in (control, case):
            choice.setFixedWidth(170)
        self.empty(
            "A panel tells cases from controls, so it needs two groups",
            f"This comparison has {len(groups)}. Choose two, and they will be compared on their "
            "own. The present results stay in the list on the left.",
            field("Control", control),
            field("Case", case),
            button("Build a panel", build, "primary"),
        )

    def _fill_panel(self, results: Results, panel: Panel) -> None:
        session, trial = self.session, Trial.held_out(panel)
        names = f"{listed(panel.locked.names, most=10)}."
        self.headline(panel.summary.removesuffix(OPTIMISTIC).strip(), names)
        self.notices(panel.notices)
        self._fill_controls(results, panel)
        roc = self.figure(panel_roc_figure(trial))
        performance = performance_card(session, trial, panel_performance_table(panel))
        if len(panel.sizes) > 1:
            sizes = self.figure(sizes_figure(panel))
            sizes.canvas.picked.connect(self._resize)
            self.cards(sizes, roc)
        predictive = PredictiveCard(session, trial, self._prevalence)
        predictive.prevalence.valueChanged.connect(partial(setattr, self, "_prevalence"))
        calibration = self.figure(calibration_figure(trial))
        if len(panel.sizes) == 1:
            self.cards(roc, calibration)
        self.cards(performance)
        table = panel_table(results.dataset, panel)
        shown = [each for each in table.columns if each.key not in ("intercept", "transform")]
        self.cards(self.table(replace(table, columns=tuple(shown)), exported=table))
        self.cards(self._formula(panel.locked))
        self.cards(*[calibration] * (len(panel.sizes) > 1), predictive)

    def _fill_controls(self, results: Results, panel: Panel) -> None:
        options, session = results.settings.panel, self.session
        sizes: dict[int | str | None, str] = {None: "Suggested"}
        if options.features:
            sizes["picked"] = f"{len(panel.locked.features)} picked by hand"
        else:
            sizes[None] += f" ({panel.suggested_size})"
        for size in sorted({*SIZES, options.size or 1}):
            if size <= len(results.features) or size == options.size:
                sizes[size] = counted(size, "feature")
        sizes["pick"] = "Pick by hand…"
        models = {k: _PARAMETERS["method"].choices[k] for k in (RIDGE.key, *results.models)}
        rules = {("youden", options.wanted): _PARAMETERS["threshold"].choices["youden"]}
        rules |= {
            (aim, wanted): f"{aim.capitalize()} of {100 * wanted:g}%"
            for aim in ("sensitivity", "specificity")
            for wanted in sorted({*_WANTED, options.wanted})
        }
        chosen = "picked" if options.features else options.size

        def set_size(size: int | str | None) -> None:
            if size == "pick":
                size_choice.offer(sizes, chosen)
                self._pick(results)
            elif size != "picked":
                build_panel(session, size=size, features=())

        size_choice = self._choice("size", sizes, chosen, set_size)
        model_choice = self._choice(
            "method", models, options.method, lambda key: build_panel(session, method=key)
        )
        rule_choice = self._choice(
            "threshold",
            rules,
            (options.threshold, options.wanted),
            lambda rule: build_panel(session, threshold=rule[0], wanted=rule[1]),
        )
        lock = button(
            "Lock…",
            partial(self._lock, panel.locked),
            "primary",
            help="Save the preprocessing, the model and the threshold as one file, to apply to "
            "new samples.",
        )
        controls, choices = row(), (size_choice, model_choice, rule_choice)
        for choice, share in zip(choices, (15, 20, 18), strict=True):
            controls.addWidget(field(choice.accessibleName(), choice), share)
        for action in (lock, self._apply_button("Apply…")):
            controls.addWidget(action, 0, Qt.AlignmentFlag.AlignBottom)
        self.body.addLayout(controls)

    def _choice(
        self, key: str, choices: Mapping[Any, str], chosen: object, action: Callable[[Any], object]
    ) -> Choice:
        parameter = _PARAMETERS[key]
        choice = Choice(parameter.label, action, parameter.help)
        choice.offer(choices, chosen)
        return choice

    def _resize(self, clicked: list[int]) -> None:
        if clicked:
            build_panel(self.session, size=clicked[0])

    def _pick(self, results: Results) -> None:
        by_hand = results.panel and results.panel.locked.hand_picked
        picked = results.panel.locked.features.tolist() if results.panel and by_hand else []
        build = partial(build_by_hand, self.session, results.dataset.feature_names)
        FeaturePicker(self.window(), results, picked, build).open()

    def _formula(self, locked: LockedModel) -> QWidget:
        threshold = locked.decision.threshold
        rule = f"A sample is called {locked.groups[1]} above a probability of {threshold:.3f}"
        if not locked.formula:
            return Card("Formula", label(f"{locked.method} has no formula. {rule}.", "muted"))
        formula = label(locked.formula)
        formula.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        note = (
            f"{rule}, which is log odds of {logit(threshold):.4g}. Probabilities assume that "
            f"{locked.prevalence:.0%} of those tested are cases. Values go in after this run’s "
            "normalisation and other corrections; a locked model does those for you."
        )
        card = Card("Formula", formula, label(note.replace("of -", "of −"), "caption"))
        copy = partial(QApplication.clipboard().setText, locked.formula)
        card.tools.addWidget(icon_button("copy", "Copy the formula", copy))
        return card

    def _apply_button(self, text: str) -> QPushButton:
        meaning = "Use a locked model on a table of new samples."
        return button(text, partial(apply_model, self.session), help=meaning)

    def _lock(self, locked: LockedModel) -> None:
        if isinstance(locked.pipeline.imputer, Neighbours) and not confirmed(
            self.window(),
            "The file will hold your training samples’ values",
            "Filling gaps from nearest neighbours needs them. Share the file only as you would "
            "the table, or choose another way to fill gaps under Preprocessing.",
            "Save anyway",
        ):
            return
        save_file(self.session, f"model{MODEL_SUFFIX}", "locked model", partial(save_model, locked))
