"""A locked model's predictions for a new table."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QLayout

from markerbench.biomarkers import Assessment, LockedModel, Predictions, predict
from markerbench.biomarkers.predicting import design_like_training
from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.notices import InputError, counted, listed
from markerbench.output.panel_tables import external_performance_table, panel_predictions_table
from markerbench.output.result_tables import notices_table
from markerbench.output.table import Table
from markerbench.suffixes import TABLE_SUFFIXES
from markerbench_app.dialogs.files import ask_to_open
from markerbench_app.dialogs.importing.dialog import ImportDialog
from markerbench_app.dialogs.importing.pairing import drafts_of
from markerbench_app.dialogs.importing.recipe import DOUBT, Draft
from markerbench_app.figures.panel import Trial, calibration_figure, panel_roc_figure
from markerbench_app.session import Session
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.cards import FigureCard, TableCard
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.layouts import clear, column, empty_state, frame, row, scrolling
from markerbench_app.widgets.saving import save_csv, save_workbook
from markerbench_app.widgets.text import label
from markerbench_app.widgets.trial_cards import PredictiveCard, performance_card


class PredictionDialog(QDialog):
    def __init__(self, session: Session, locked: LockedModel, name: str) -> None:
        super().__init__(session.window)
        self._session, self._locked = session, locked
        self._tables: list[Table] = []
        self._inputs: list[Path] = []
        self._draft: Draft | None = None  # of the chosen file
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Apply {name}")
        self.problem = Banner("problem")
        self.open_table = button("Choose a table…", self._ask_for_table, "primary")
        self.open_entry = Choice(
            "Open data set",
            self._use_entry,
            "A data set that is open in the window, with its sample sheets and exclusions.",
        )
        self.review = button(
            "Review the import…", self._review, help="Change what a row or column is."
        )
        self.open_entry.setPlaceholderText("Or an open data set")
        self.open_entry.setFixedWidth(220)
        self.export = button("Export all to Excel", self._export, icon="save")
        self.body = column(spacing=12, margins=(20, 0, 10, 16))
        close = button("Close", self.reject)
        top = column(
            label(_description(locked), "muted"),
            row(self.open_table, self.open_entry, self.review, None, self.export, close),
            self.problem,
            spacing=10,
            margins=(20, 16, 20, 12),
        )
        self.setLayout(column(top, scrolling(frame(self.body)), spacing=0))
        self.review.hide()
        self._offer_entries()
        session.workspace.changed.connect(self._offer_entries)
        self.resize(session.window.size() * 0.86)
        session.failed.connect(self._report)  # the window's own banner is behind this dialog
        self.finished.connect(lambda: session.jobs.cancel(self))
        self._say(
            "Choose a table of new samples",
            "Select its sample sheet with it, if it has one. Features are matched by name, in any "
            "order. If the samples’ groups are known, the model’s performance is measured too.",
        )

    def _say(self, sentence: str, advice: str = "") -> None:
        clear(self.body)
        self.export.setEnabled(False)
        self.problem.say("")
        self.body.addLayout(empty_state(sentence, advice), 1)

    def _offer_entries(self) -> None:
        entries = {entry.key: entry.dataset.name for entry in self._session.workspace.state.entries}
        chosen = self.open_entry.value if self.open_entry.currentIndex() >= 0 else None
        self.open_entry.offer(entries, chosen)
        self.open_entry.setVisible(bool(entries))

    def _ask_for_table(self) -> None:
        if paths := ask_to_open(self, TABLE_SUFFIXES):
            with QSignalBlocker(self.open_entry):
                self.open_entry.setCurrentIndex(-1)
            self._remember(None)
            self._say("Reading…")
            self._session.jobs.start(
                self, "Reading", lambda _: _one_table(paths), self._use_draft, self._refuse
            )

    def _remember(self, draft: Draft | None) -> None:
        self._draft = draft
        self.review.setVisible(draft is not None and draft.can_be_mended)

    def _use_draft(self, draft: Draft) -> None:
        self._remember(draft)
        if draft.dataset:
            self._predict(draft.dataset, design_like_training(self._locked, draft.dataset))
        else:
            self._refuse(InputError(draft.problem))

    def _review(self) -> None:
        if self._draft:
            ImportDialog(self._session, self._draft, use=self._use_draft, parent=self).open()

    def _use_entry(self, key: int) -> None:
        if entry := self._session.workspace.entry(key):
            self._remember(None)
            self._predict(entry.dataset, entry.settings.design)

    def _predict(self, dataset: Dataset, design: Design) -> None:
        self._say("Working…")
        self._session.jobs.start(
            self,
            "Predicting",
            lambda _: predict(self._locked, dataset, design),
            partial(self._show, dataset, design),
            self._refuse,
        )

    def _refuse(self, error: InputError) -> None:
        advice = "If the table was misread, click “Review the import…” and correct it."
        self._say("No predictions", "" if self.review.isHidden() else advice)
        self.problem.say(str(error))

    def _report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.problem.say(str(error))

    def _show(self, dataset: Dataset, design: Design, predictions: Predictions) -> None:
        clear(self.body)
        self._inputs = list(map(Path, dataset.source.paths))
        # Finding the panel's features has settled which way round the table is.
        notices = [*predictions.notices, *(each for each in dataset.notices if each.code != DOUBT)]
        notices = list(dict.fromkeys(notices))
        table = panel_predictions_table(dataset, predictions)
        self._tables = [table, notices_table(tuple(notices))]
        self.body.addWidget(label(predictions.summary, "headline"))
        self.body.addLayout(self._group_row(dataset, design))
        for notice in notices:
            if notice.severity == "warning" or notice in predictions.notices:
                self.body.addWidget(Banner(notice.severity, notice.text))
        threshold, case = self._locked.decision.threshold, self._locked.groups[1]
        caption = f"A sample is called {case} above a probability of {threshold:.3f}."
        self.predictions = self._guarded(TableCard(self._session, table, caption))
        self.body.addWidget(self.predictions, 1)
        if predictions.assessment:
            self._show_performance(dataset, predictions, predictions.assessment)
        self.export.setEnabled(True)

    def _group_row(self, dataset: Dataset, design: Design) -> QLayout:
        self.groups = Choice(
            "True groups",
            lambda name: self._predict(dataset, design.changed(group=name, groups=())),
            "The column that says which group each sample is in. Predictions do not depend on it.",
        )
        columns = {name: name for name in dataset.sample_annotations}
        self.groups.offer({None: "Not known", **columns}, design.group)
        self.groups.setFixedWidth(200)
        return row(label(f"True groups in {dataset.name}", "muted", wrap=False), self.groups, None)

    def _show_performance(
        self, dataset: Dataset, predictions: Predictions, assessment: Assessment
    ) -> None:
        session, locked = self._session, self._locked
        retested = any(notice.code == "training-table" for notice in predictions.notices)
        trial = Trial(
            "external",
            "new samples",
            assessment,
            locked.groups[1],
            locked.prevalence,
            "Optimistic: tested on its training table" * retested,
            dataset.source.simulated or locked.source.simulated,
        )
        table = trial.with_caveat(external_performance_table(assessment))
        self._tables.insert(1, table)
        self.body.addWidget(self._guarded(performance_card(session, trial, table)))
        figures = row(spacing=12)
        figures.addWidget(FigureCard(session, panel_roc_figure(trial)), 1)
        figures.addWidget(FigureCard(session, calibration_figure(trial)), 1)
        figures.addWidget(PredictiveCard(session, trial), 1)
        self.body.addLayout(figures)

    def _guarded(self, card: TableCard) -> TableCard:
        card.save = partial(save_csv, self._session, spared=self._inputs)
        return card

    def _export(self) -> None:
        save_workbook(self._session, self._tables, self._inputs)


def _description(locked: LockedModel) -> str:
    control, case = locked.groups
    return (
        f"{locked.method} on {counted(len(locked.names), 'feature')} ({listed(locked.names)}), "
        f"trained on {locked.trained_on} to tell “{case}” from “{control}”."
    )


def _one_table(paths: list[Path]) -> Draft:
    draft, *others = outcomes = drafts_of(paths)
    for outcome in outcomes:
        if isinstance(outcome, InputError):
            raise outcome
    if others:
        raise InputError("These are several tables. Choose one, and any sample sheet for it.")
    assert isinstance(draft, Draft)
    return draft
