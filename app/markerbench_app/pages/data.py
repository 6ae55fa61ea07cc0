"""The table as it was read, so that the user can check it before running anything."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QPushButton

from markerbench.dataset import Dataset
from markerbench.design import MOST_GROUPS, group_sizes
from markerbench.notices import Notice, counted
from markerbench.output.dataset_tables import values_table
from markerbench.output.table import Table
from markerbench.quality import Quality
from markerbench_app.dialogs.importing.adopting import can_review, merge_labels
from markerbench_app.figures.changes import spectra_figure
from markerbench_app.figures.data import group_sizes_figure, missing_values_figure
from markerbench_app.figures.samples import Samples
from markerbench_app.importing import add_sample_sheet, make_column, review_import
from markerbench_app.pages.assessed import AssessedPage, Assessment
from markerbench_app.panels.preprocessing import effective_preprocessing
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.layouts import row
from markerbench_app.workspace import Entry

_KINDS = {"intensities": "raw intensities", "logged": "logged or signed", "spectra": "spectra"}


class DataPage(AssessedPage):
    title = "Data"

    def depends_on(self, entry: Entry) -> object:
        """Spectra are drawn before and after preprocessing; other tables only as they were read."""
        kind = entry.settings.preprocessing.table_kind
        if kind == "spectra" or (kind == "auto" and entry.dataset.axis is not None):
            return super().depends_on(entry)
        return entry.dataset, entry.settings.design.group, kind

    def fill(self, entry: Entry) -> None:
        dataset, column = entry.dataset, entry.settings.design.group
        groups = len(group_sizes(dataset, column)) if column else 0
        kind = effective_preprocessing(entry).table_kind
        gaps = missing_values_figure(dataset, zeros_too=kind == "intensities")
        self.headline(_headline(dataset, groups), _detail(dataset, kind, complete=not gaps))
        self._offer_changes(entry)
        self.notices(dataset.notices, most_notes=4)
        figures = [gaps] if gaps else []
        if column and 1 <= groups <= MOST_GROUPS:
            sizes = group_sizes_figure(dataset, column)
            figures.insert(0, sizes if gaps else replace(sizes, shape=sizes.shape / 2))

        def fill_rest(quality: Assessment | None = None) -> None:
            if isinstance(quality, Quality):
                self.offer_spectra_preset(entry, quality)
                self.cards(self.figure(spectra_figure(Samples(dataset, quality, column))))
            elif quality:
                self.body.addWidget(Banner("problem", str(quality)))
            self.cards(*map(self.figure, figures))
            self.later(partial(_as_read, dataset), lambda t: self.cards(self.table(t), grows=True))

        if kind == "spectra":
            self.assessed(entry, fill_rest)
        else:
            fill_rest()

    def fixes(self, notice: Notice) -> list[QPushButton]:
        if notice.code == "similar-labels":
            return [button("Merge them", partial(merge_labels, self.session))]
        return super().fixes(notice)

    def _offer_changes(self, entry: Entry) -> None:
        actions = {
            "Review the import…": (review_import, "Change what a row or column is, or mark QCs."),
            "Add a sample sheet…": (add_sample_sheet, "Join groups or covariates by sample name."),
            "Column from names…": (make_column, "Take groups or subjects from the sample names."),
        }
        ungrouped = entry.settings.design.group is None
        buttons = [
            button(
                text,
                partial(action, self.session),
                "primary" * (ungrouped and action is add_sample_sheet),
                help=help,
            )
            for text, (action, help) in actions.items()
            if action is not review_import or can_review(entry.dataset)
        ]
        if ungrouped:
            lack = (
                "No column says which group each sample is in, so nothing can be compared yet. "
                "Add a sample sheet: a table with the sample names in one column and their groups "
                "in another. Or take the groups from the names"
            )
            other = ", or choose a column under “Groups”" * bool(entry.dataset.sample_annotations)
            self.body.addWidget(Banner("warning", f"{lack}{other}."))
        self.body.addLayout(row(*buttons, None))


def _headline(dataset: Dataset, groups: int) -> str:
    samples = counted(dataset.sample_kinds.count("study"), "sample")
    grouped = f" in {counted(groups, 'group')}" if groups else ""
    return f"{samples}{grouped}, with {counted(dataset.n_features, 'feature')}"


def _detail(dataset: Dataset, kind: str, complete: bool) -> str:
    sentences = [
        dataset.source.credit or f"Read as: {dataset.source.format}.",
        f"The values are taken to be {_KINDS[kind]} (see Preprocessing)." if kind in _KINDS else "",
        "No value is missing." if complete else "",
    ]
    return " ".join(filter(None, sentences))


def _as_read(dataset: Dataset) -> Table:
    values = values_table(dataset)
    names = replace(values, columns=values.columns[:1]).annotated(dataset.sample_annotations)
    return replace(values, columns=(*names.columns, *values.columns[1:]))
