"""The biomarker list on a card, with its exports and its copies for other tools."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QApplication

from markerbench.arrays import Indices
from markerbench.notices import counted
from markerbench.output.table import Table, spreadsheet_text
from markerbench.results import Results
from markerbench_app.session import Session
from markerbench_app.widgets.cards import TableCard
from markerbench_app.widgets.controls import give_menu
from markerbench_app.widgets.saving import save_csv, save_workbook
from markerbench_app.widgets.text import describe

_IDENTIFIER = re.compile(r"hmdb|kegg|chebi|pubchem|inchi|lipid.?maps|refmet|\bcas\b", re.IGNORECASE)


class MarkerList(TableCard):
    def __init__(self, session: Session, results: Results, table: Table) -> None:
        columns = {each.key: each for each in table.columns}
        columns["log2_fold_change"] = replace(columns["log2_fold_change"], label="log₂ FC")
        if "compared_group" in columns:  # short headings leave room for q in a small window
            columns["compared_group"] = replace(columns["compared_group"], label="in")
        folds = not np.isnan(results.biomarkers.group_fold_changes).all()
        change = "log2_fold_change" if folds else "difference"
        keys = ("feature", "evidence", change, "compared_group", "q_value", "methods_agreeing")
        first = [columns.pop(key) for key in keys if key in columns]
        shown = replace(table, columns=(*first, *columns.values()))
        up_to_q = [each.key for each in first].index("q_value") + 1
        super().__init__(session, shown, exported=table, in_view=up_to_q)
        self._order = results.biomarkers.order
        self._graded = np.array(table["evidence"].values) != ""
        self.export.setText(" Export")
        describe(self.export, "Export", "Save the rows shown, or all, with their annotations.")
        give_menu(
            self.export,
            {
                "Rows shown, as CSV…": lambda: save_csv(session, self._shown()),
                "Rows shown, for Excel…": lambda: save_workbook(session, [self._shown()]),
                "All rows, as CSV…": partial(save_csv, session, table),
                "All rows, for Excel…": partial(save_workbook, session, [table]),
            },
        )
        dataset = results.dataset
        headings = sorted(dataset.feature_annotations, key=lambda key: not _IDENTIFIER.search(key))
        sources = {"names": dataset.feature_names}
        sources |= {f"“{key}”": dataset.feature_annotations[key] for key in headings}
        copies = {f"Copy {key}": partial(self._copy_cells, each) for key, each in sources.items()}
        describe(
            self.copy,
            "Copy",
            "Copy names or identifiers for a pathway tool, one to a line: of the rows shown, or of "
            "those selected if there are several.",
        )
        give_menu(self.copy, {**copies, "Copy selected rows in full": self.view.copy})
        self._count()

    def restrict(self, rows: Indices) -> None:
        self.view.content.restrict(rows)
        self._count()

    def _shown(self) -> Table:
        return self._exported.take(self.view.content.rows)

    def _count(self) -> None:
        rows, total = self.view.content.rows, counted(len(self._graded), "feature")
        text = total if len(rows) == len(self._graded) else f"{len(rows):,} of {total}"
        if ungraded := int((~self._graded[rows]).sum()):
            text += f", {'all' if ungraded == len(rows) else f'{ungraded:,}'} without evidence"
        self.note.setText(f"{text}.")
        self.note.show()

    def _copy_cells(self, cells: tuple[str, ...]) -> None:
        rows = self.view.chosen if len(self.view.chosen) > 1 else self.view.content.rows
        texts = [" ".join(cells[feature].split()) for feature in self._order[rows]]
        lines = dict.fromkeys(map(spreadsheet_text, filter(None, texts)))
        QApplication.clipboard().setText("\n".join(lines))
        said = f"Copied {counted(len(lines), 'line')} for {counted(len(rows), 'feature')}."
        if blanks := texts.count(""):
            said += f" Empty for {blanks:,}."
        if ungraded := int((~self._graded[rows]).sum()):
            said += f" Without evidence of a difference: {ungraded:,}."
        self._session.said.emit(said)
