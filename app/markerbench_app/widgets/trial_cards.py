"""A panel's performance on cards, for the Panel page and for a new table."""

from dataclasses import replace

from markerbench.output.table import Column, Table
from markerbench_app.figures.panel import Trial, predictive_figure
from markerbench_app.session import Session
from markerbench_app.widgets.cards import FigureCard, TableCard
from markerbench_app.widgets.controls import Percentage
from markerbench_app.widgets.layouts import row
from markerbench_app.widgets.text import label

FIRST_PREVALENCE = 10.0  # per cent


def performance_card(session: Session, trial: Trial, table: Table) -> TableCard:
    """Shows each measure of `table` with its interval in one cell, and exports `table` itself."""
    columns = []
    for key in ("auc", "sensitivity", "specificity", "accuracy"):
        each, style = trial.assessment.metrics[key], ".2f" if key == "auc" else ".0%"
        text = f"{each.value:{style}} ({each.low:{style}} to {each.high:{style}})"
        columns.append(Column(key, [text], table[key].label, table[key].help))
    shown = replace(table, columns=tuple(columns))
    shown = trial.with_caveat(shown) if trial.heading else shown
    return TableCard(session, shown, "95% intervals are in brackets.", table)


class PredictiveCard(FigureCard):
    """Predictive values at the prevalence that the user enters."""

    def __init__(self, session: Session, trial: Trial, per_cent: float = FIRST_PREVALENCE) -> None:
        super().__init__(session, predictive_figure(trial, per_cent / 100))
        meaning = f"The share of those you would test who are {trial.case}."
        self.prevalence = Percentage("Prevalence", meaning)
        self.prevalence.setValue(per_cent)
        self.prevalence.setMinimumWidth(110)
        self.prevalence.valueChanged.connect(
            lambda value: self.show_figure(predictive_figure(trial, value / 100))
        )
        self.body.insertLayout(1, row(label("Prevalence", wrap=False), self.prevalence, None))
