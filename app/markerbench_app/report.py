"""The report of a run, as one HTML file and as a PDF, both from one template."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from markerbench import __version__
from markerbench.output.biomarker_tables import biomarkers_table
from markerbench.output.cohort_tables import cohort_table, exclusions_table, flow_table
from markerbench.output.methods_text import SIMULATED, external_test, methods_text
from markerbench.output.panel_tables import panel_performance_table, panel_table
from markerbench.output.result_tables import (
    comparisons_table,
    performance_table,
    permutation_table,
    schemes_table,
)
from markerbench.output.table import Column, Table
from markerbench.output.verdict import permutation_verdict, verdict
from markerbench.results import Results
from markerbench_app.figures.export import Drawing, Paper
from markerbench_app.figures.figure import Figure, Section
from markerbench_app.printing import print_blocks
from markerbench_resources import FOLDER

_BLOCK = "<!--block-->"  # in the template, between the parts that a page break must not split
_INTERVAL = " (95% interval)"
_MOST_BIOMARKERS = 25
_MOST_UNGRADED = 10
_LONGEST_GROUP = 20  # letters, in the biomarker list
_MOST_GROUPS = 5  # side by side in the cohort table


@dataclass(frozen=True)
class _Picture:
    figure: Figure
    address: str
    shape: float  # height over width
    wide: bool


class Report:
    def __init__(self, results: Results, figures: Sequence[Figure]) -> None:
        self._results, self._figures = results, figures

    def html(self) -> bytes:
        return self._render(printed=False).encode()

    def pdf(self) -> bytes:
        head, *blocks = self._render(printed=True).split(_BLOCK)
        dataset = self._results.dataset
        title = dataset.name + " · simulated data" * dataset.source.simulated
        return print_blocks([head + block for block in blocks], title)

    @cached_property
    def _pictures(self) -> dict[str, list[list[_Picture]]]:
        """For each section, rows of figures: two side by side, or one across the page."""
        rows = {}
        for section in get_args(Section):
            wide = section == "validation"  # these have a plot or a curve for every method
            found = [self._picture(each, wide) for each in self._figures if each.section == section]
            across = 1 if wide else 2
            rows[section] = [found[at : at + across] for at in range(0, len(found), across)]
        return rows

    def _picture(self, figure: Figure, wide: bool) -> _Picture:
        figure = replace(figure, shape=0.45) if wide else figure
        drawing = Drawing(figure, Paper(width_mm=174 if wide else 85, dpi=300))
        address = "data:image/png;base64," + base64.b64encode(drawing.file("png")).decode()
        return _Picture(figure, address, drawing.shape, wide)

    def _render(self, printed: bool) -> str:
        results = self._results
        environment = Environment(
            loader=FileSystemLoader(FOLDER),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.tests["numeric"] = lambda column: (
            isinstance(column.values, np.ndarray) or column.heading.endswith(_INTERVAL)
        )
        return environment.get_template("report.html.jinja").render(
            printed=printed,
            version=__version__,
            results=results,
            simulated=SIMULATED * results.dataset.source.simulated,
            verdict=verdict(results),
            permutation_verdict=permutation_verdict(results),
            external_test=external_test(results),
            methods=methods_text(results),
            pictures=self._pictures,
            **_tables(results),
        )


def _tables(results: Results) -> dict[str, object]:
    """Cut down to what fits a page. The workbook has them whole."""
    dataset, panel, cohort = results.dataset, results.panel, cohort_table(results)
    markers = biomarkers_table(dataset, results.biomarkers, results.notices)
    markers, group_key = _with_short_groups(markers, results)
    rates = ("auc", "sensitivity", "specificity")
    evidence = ("evidence", "higher_in", "log2_fold_change", "p_value", "q_value")
    # A graded feature that the classifiers rank low must not lose its place to an ungraded one.
    leading = np.argsort([not grade for grade in markers["evidence"].values], kind="stable")
    if not any(markers["evidence"].values):
        markers = replace(markers, title="Top-ranked features, none with evidence of a difference")
        leading = leading[:_MOST_UNGRADED]
    labels, *groups = cohort.columns
    return {
        "cohorts": [
            replace(cohort, columns=(labels, *groups[first : first + _MOST_GROUPS]))
            for first in range(0, len(groups), _MOST_GROUPS)
        ],
        "group_key": group_key,
        "flow": flow_table(results),
        "exclusions": exclusions_table(dataset, results.settings.design),
        "performance": _only(performance_table(results), ("method", *rates, "error")),
        "comparisons": _only(
            comparisons_table(results.main), ("method_a", "method_b", "auc_difference", "p_value")
        ),
        "schemes": len(results.evaluations) > 1
        and _only(schemes_table(results), ("scheme", "method", "error", "auc")),
        "permutation": results.permutation
        and _only(
            permutation_table(results), ("method", "auc", "p_value", "r2", "q2", "q2_intercept")
        ),
        "biomarkers": _only(
            markers.take(np.sort(leading[:_MOST_BIOMARKERS])),
            ("rank", "feature", *evidence, "latent_q_value", "auc", "selection_frequency"),
            intervals=False,
        ),
        "panel": panel
        and _only(
            panel_table(dataset, panel),
            ("feature", "coefficient", "standardised_coefficient", "selection_frequency"),
        ),
        "panel_performance": panel
        and _only(panel_performance_table(panel), ("n_features", *rates)),
    }


def _with_short_groups(markers: Table, results: Results) -> tuple[Table, str]:
    """Long names would make every row tall, so they give way to numbers and a key."""
    groups, higher = results.cohort.groups, markers["higher_in"]
    if max(map(len, groups)) <= _LONGEST_GROUP:
        return markers, ""
    short = {group: f"Group {number}" for number, group in enumerate(groups, 1)}
    numbered = replace(higher, values=[short.get(name, name) for name in higher.values])
    columns = tuple(numbered if column is higher else column for column in markers.columns)
    key = "".join(f" {alias} is “{group}”." for group, alias in short.items())
    return replace(markers, columns=columns), key


def _only(table: Table, keys: Iterable[str], intervals: bool = True) -> Table:
    """Without columns that hold no number, and with each interval beside its estimate."""
    columns, present = [], {column.key for column in table.columns}
    for column in map(table.__getitem__, keys):
        if isinstance(column.values, np.ndarray) and np.isnan(column.values).all():
            continue
        if intervals and f"{column.key}_low" in present:
            ends = table[f"{column.key}_low"].values, table[f"{column.key}_high"].values
            estimates = zip(column.values, *ends, strict=True)
            cells = ["{:.2f} ({:.2f}–{:.2f})".format(*each) for each in estimates]
            column = Column(column.key, cells, column.heading + _INTERVAL)
        columns.append(column)
    return replace(table, columns=tuple(columns))
