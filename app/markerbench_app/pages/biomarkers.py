"""The ranked list of features, beside a plot of the selected one."""

from collections.abc import Callable
from dataclasses import replace

from markerbench.arrays import Indices
from markerbench.output.biomarker_tables import RULE_COLUMN, biomarkers_table
from markerbench.output.table import Table
from markerbench.results import Results
from markerbench_app.figures.biomarkers import feature_figures
from markerbench_app.figures.figure import Figure
from markerbench_app.pages.page import ResultsPage

_FIRST_COLUMNS = ("feature", "evidence", "q_value", "log2_fold_change")


class BiomarkersPage(ResultsPage):
    title = "Biomarkers"
    promise = "This page will list the features that differ between them."

    def fill_results(self, results: Results) -> None:
        found = results.biomarkers
        self.headline(found.summary, found.rule)
        self.notices(found.notices)
        self.later(
            lambda: (biomarkers_table(results.dataset, found), feature_figures(results)),
            lambda made: self._fill_list(found.order, *made),
        )

    def _fill_list(self, order: Indices, table: Table, figure_of: Callable[[int], Figure]) -> None:
        rest = (each for each in table.columns if each.key not in (*_FIRST_COLUMNS, RULE_COLUMN))
        shown = (*map(table.__getitem__, _FIRST_COLUMNS), *rest)
        self.list = self.table(replace(table, columns=shown), exported=table)
        first = next((row for row, grade in enumerate(table["evidence"].values) if grade), 0)
        self.plot = self.figure(figure_of(int(order[first])))
        self.cards(self.list, self.plot, shares=(9, 5), grows=True)
        self.list.view.choose(first)
        self.list.view.row_chosen.connect(
            lambda row: self.plot.show_figure(figure_of(int(order[row])))
        )
