"""The verdict, and the methods side by side."""

from dataclasses import replace

from markerbench.output.labels import METRICS
from markerbench.output.model_tables import kinship_notices
from markerbench.output.result_tables import comparisons_table, performance_table
from markerbench.output.table import Column, Table
from markerbench.output.verdict import verdict_sentences
from markerbench.results import Results
from markerbench_app.figures.compare import errors_figure, roc_figure, scores_figure
from markerbench_app.pages.page import ResultsPage, suspected_replicates


class ComparePage(ResultsPage):
    title = "Compare"
    promise = "This page will say whether the groups can be told apart, and by which method."

    def fill_results(self, results: Results) -> None:
        evaluation = self.pick_scheme(results)
        first, *rest = verdict_sentences(results, evaluation)
        self.headline(first, " ".join(rest))
        doubt = suspected_replicates(results)  # shown above already
        self.notices(n for n in (*results.notices, *kinship_notices(results)) if n is not doubt)
        performance = performance_table(results, evaluation)
        caption = "Held-out samples, 95% intervals. An AUC of 1 is perfect, and 0.5 is guessing."
        self.cards(self.table(_at_a_glance(performance), caption, exported=performance))
        self.cards(
            self.figure(roc_figure(results, evaluation)),
            self.figure(errors_figure(results, evaluation)),
        )
        self.cards(self.figure(scores_figure(results, evaluation)))
        if evaluation.comparisons:
            caption = "Two methods differ only where p is below 0.05."
            self.cards(self.table(comparisons_table(evaluation), caption))


def _at_a_glance(performance: Table) -> Table:
    """The main measures, each with its interval in the same cell."""
    rows = range(len(performance))
    columns = [performance["method"]]
    for key in ("auc", "sensitivity", "specificity"):
        parts = [performance[key + end].values for end in ("", "_low", "_high")]
        cells = [
            f"{mean:.2f} ({low:.2f}–{high:.2f})" for mean, low, high in zip(*parts, strict=True)
        ]
        columns.append(Column(key, cells, *METRICS[key]))
    columns.append(replace(performance["error"], format=".1%"))
    if any(map(performance["permutation_p"].shown, rows)):
        columns.append(performance["permutation_p"])
    return replace(performance, columns=tuple(columns))
