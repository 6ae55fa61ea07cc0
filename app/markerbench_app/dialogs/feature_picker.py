"""Picking a panel's features by hand."""

from collections.abc import Callable, Iterable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from markerbench.biomarkers.panel import MOST_FEATURES
from markerbench.notices import counted, listed
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench_app.dialogs.messages import Message
from markerbench_app.widgets.controls import button, search_box
from markerbench_app.widgets.table_view import TableView
from markerbench_app.widgets.text import label

_CAUTION = (
    "If these samples guide your choice, the panel will do worse on new ones than it seems to "
    "here. Its results will say so."
)


class FeaturePicker(Message):
    """A click or the space bar picks a feature or drops it. Picks outlast a search."""

    def __init__(
        self,
        parent: QWidget,
        results: Results,
        picked: Iterable[int],
        action: Callable[[list[int]], object],
    ) -> None:
        found, self._names = results.biomarkers, results.dataset.feature_names
        self._order, self._picked = found.order, dict.fromkeys(picked)
        columns = (
            Column("feature", self._names, "Feature"),
            Column("evidence", found.grades, "Evidence", found.rule),
            Column("auc", found.aucs, "AUC alone", "In all samples.", ".2f"),
        )
        self.view = TableView(Table("features", "Features", columns).take(found.order))
        self.view.setSelectionMode(TableView.SelectionMode.MultiSelection)
        self.view.setMinimumHeight(240)
        self.search = search_box("Search the features", self.view.content.search)
        self._summary = label()
        parts = (self.search, self.view, self._summary)
        super().__init__(parent, "Pick the panel’s features", _CAUTION, *parts)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.build = button("Build the panel", self.accept, "primary")
        self.buttons.addWidget(button("Clear", self._clear))
        self.buttons.addWidget(button("Cancel", self.reject))
        self.buttons.addWidget(self.build)
        self.accepted.connect(lambda: action(list(self._picked)))
        self.view.horizontalHeader().setSectionsClickable(False)
        self.view.content.modelReset.connect(self._select)
        self.view.selectionModel().selectionChanged.connect(self._note)
        self._select()
        self.resize(600, min(620, parent.height()))

    def _select(self) -> None:
        self.view.choose(*np.flatnonzero(np.isin(self._order, list(self._picked))))
        self._note()

    def _clear(self) -> None:
        self._picked = {}
        self._select()

    def _note(self) -> None:
        shown = set(self._order[self.view.content.rows].tolist())
        hidden = [feature for feature in self._picked if feature not in shown]
        self._picked = dict.fromkeys([*hidden, *self._order[self.view.chosen].tolist()])
        count, names = len(self._picked), listed(self._names[each] for each in self._picked)
        text = f"{counted(count, 'feature')}: {names}." if count else "Click the features to use."
        self._summary.setText(text + f" The most is {MOST_FEATURES}." * (count > MOST_FEATURES))
        self.build.setEnabled(0 < count <= MOST_FEATURES)
