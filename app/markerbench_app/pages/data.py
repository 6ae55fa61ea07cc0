"""The table as it was read, so that the user can check it before running anything."""

from dataclasses import replace

from markerbench.dataset import Dataset
from markerbench.design import MOST_GROUPS, group_sizes
from markerbench.notices import counted, listed
from markerbench.output.dataset_tables import values_table
from markerbench.output.table import Table
from markerbench_app.figures.data import group_sizes_figure, missing_values_figure
from markerbench_app.pages.page import Page
from markerbench_app.panels.preprocessing import effective_preprocessing
from markerbench_app.workspace import Entry

_SET_ASIDE = {"qc": "QC", "blank": "blank", "standard": "standard"}
_KINDS = {"intensities": "raw intensities", "logged": "logged or signed", "spectra": "spectra"}


class DataPage(Page):
    title = "Data"

    def depends_on(self, entry: Entry) -> object:
        return entry.dataset, entry.settings.design.group, entry.settings.preprocessing.table_kind

    def fill(self, entry: Entry) -> None:
        dataset, column = entry.dataset, entry.settings.design.group
        groups = len(group_sizes(dataset, column)) if column else 0
        kind = effective_preprocessing(entry).table_kind
        self.headline(_headline(dataset, groups), _detail(dataset, kind))
        self.notices(dataset.notices, most_notes=4)
        figures = [missing_values_figure(dataset, zeros_too=kind == "intensities")]
        if column and 1 <= groups <= MOST_GROUPS:
            figures.insert(0, group_sizes_figure(dataset, column))
        self.cards(*map(self.figure, figures))
        self.later(lambda: _as_read(dataset), lambda made: self.cards(self.table(made), grows=True))


def _headline(dataset: Dataset, groups: int) -> str:
    samples = counted(dataset.sample_kinds.count("study"), "sample")
    grouped = f" in {counted(groups, 'group')}" if groups else ""
    return f"{samples}{grouped}, with {counted(dataset.n_features, 'feature')}"


def _detail(dataset: Dataset, kind: str) -> str:
    counts = {noun: dataset.sample_kinds.count(key) for key, noun in _SET_ASIDE.items()}
    aside = listed(counted(count, noun) for noun, count in counts.items() if count)
    sentences = [
        dataset.source.credit or f"Read as: {dataset.source.format}.",
        f"Kept out of the models: {aside}." if aside else "",
        f"The values are taken to be {_KINDS[kind]} (see Preprocessing)." if kind in _KINDS else "",
    ]
    return " ".join(filter(None, sentences))


def _as_read(dataset: Dataset) -> Table:
    values = values_table(dataset)
    names = replace(values, columns=values.columns[:1]).annotated(dataset.sample_annotations)
    return replace(values, columns=(*names.columns, *values.columns[1:]))
