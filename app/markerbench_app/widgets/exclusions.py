"""Excluding samples, with a reason, and bringing them back."""

from collections.abc import Collection

from PySide6.QtWidgets import QLineEdit, QWidget

from markerbench.design import Exclusion
from markerbench.notices import counted, listed
from markerbench.output.cohort_tables import exclusions_table
from markerbench_app.session import Session
from markerbench_app.widgets.cards import TableCard
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.layouts import row
from markerbench_app.widgets.text import describe, label
from markerbench_app.workspace import Entry


def _change(session: Session, without: Collection[int], *added: Exclusion) -> None:
    if entry := session.workspace.current:
        design = entry.settings.design
        kept = (each for each in design.exclusions if each.row not in without)
        exclusions = tuple(sorted((*kept, *added), key=lambda each: each.row))
        session.workspace.change_settings(design=design.changed(exclusions=exclusions))


class ExclusionBar(QWidget):
    def __init__(self, session: Session, names: tuple[str, ...]) -> None:
        super().__init__()
        self._session, self._names = session, names
        self._rows: tuple[int, ...] = ()
        self.selection = label(look="muted")
        self.reason = QLineEdit(placeholderText="Reason, such as failed injection")
        describe(
            self.reason, "Reason for excluding", "It is listed with the samples in the results."
        )
        self.reason.setFixedWidth(240)
        self.reason.textChanged.connect(lambda: self.show_selection(self._rows))
        self.exclude = button(
            "Exclude",
            self._exclude,
            help="For a technical fault. Dropping samples because they spoil a result biases it.",
        )
        self.reason.returnPressed.connect(self.exclude.click)
        layout = row(self.selection, self.reason, self.exclude)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.show_selection(())

    def show_selection(self, rows: tuple[int, ...]) -> None:
        self._rows = rows
        names = listed((self._names[each] for each in rows), most=3)
        advice = "To exclude samples, drag over their points or select their rows below."
        self.selection.setText(f"Selected {names}. Give a reason to exclude." if rows else advice)
        self.reason.setEnabled(bool(rows))
        self.exclude.setEnabled(bool(rows and self.reason.text().strip()))

    def _exclude(self) -> None:
        rows, reason = self._rows, self.reason.text().strip()
        _change(self._session, rows, *(Exclusion(row=each, reason=reason) for each in rows))
        self._session.said.emit(f"Excluded {counted(len(rows), 'sample')}.")


class ExcludedCard(TableCard):
    def __init__(self, session: Session, entry: Entry) -> None:
        design = entry.settings.design
        table = exclusions_table(entry.dataset, design)
        super().__init__(
            session, table, "They take no part in anything, and the results name them."
        )
        self._rows = [each.row for each in design.exclusions]
        self.back = button("Bring back all", self._bring_back)
        self.tools.insertWidget(0, self.back)
        self.view.selectionModel().selectionChanged.connect(self._show_selection)

    def _show_selection(self) -> None:
        count = len(self.view.chosen)
        self.back.setText(f"Bring back {counted(count, 'sample')}" if count else "Bring back all")
        self.back.setAccessibleName(self.back.text())

    def _bring_back(self) -> None:
        _change(self._session, {self._rows[at] for at in self.view.chosen} or set(self._rows))
