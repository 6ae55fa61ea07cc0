"""Small simulated studies, and the parts of a page that show them."""

import numpy as np
from PySide6.QtWidgets import QLabel, QPushButton

from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.settings import Settings
from markerbench.study import compare
from markerbench_app.widgets.cards import FigureCard, TableCard
from tests.app.driving import click, settle, turn_to, visible

NAMES = ("PC 18:1 <LOD", "<b>x", "=1+1", "β-Alanine", "Citrate", "Lysine")
MISLABELLED = "S0"


def simulated(groups=2, paired=False, scheme="3x2", shift=2.5, **changes):
    """Feature i is high in group i + 1. The first sample has the values of the second group."""
    labels = np.repeat(np.arange(groups), 18)
    rng = np.random.default_rng(4)
    values = rng.normal(size=(len(labels), len(NAMES))) + rng.normal(size=(len(labels), 1))
    values[:, : groups - 1] += shift * np.eye(groups)[labels, 1:]
    values[0] = values[labels == 1].mean(axis=0)
    rows = range(len(labels))
    annotations = {
        "Group": tuple(("Control", "Disease", "Treated")[label] for label in labels),
        "Subject": tuple(f"P{row % 18}" for row in rows),
        "Set": tuple("train" if row % 3 else "test" for row in rows),
    }
    dataset = Dataset("Study", values, tuple(f"S{r}" for r in rows), NAMES, annotations)
    settings = Settings(design=Design(group="Group", subject="Subject" if paired else None))
    brief = {"validation": {"schemes": [scheme]}, "method_options": {"rf": {"trees": 20}}}
    return compare(dataset, settings.overlaid(brief).overlaid(changes))


def show(qtbot, window, results, title):
    workspace = window.session.workspace
    workspace.add(results.dataset, results.settings)
    workspace.add_run(workspace.state.current, results)
    settle(qtbot, window)
    return turn_to(window, title)


def view_names(page):
    buttons = visible(page, QPushButton)
    return [each.text() for each in buttons if each.property("look") == "segment"]


def view(qtbot, window, name):
    buttons = visible(window.workbench.page, QPushButton)
    click(next(each for each in buttons if each.text() == name))
    settle(qtbot, window)


def figures(page):
    return {card.figure.name: card.figure for card in visible(page, FigureCard)}


def tables(page):
    return {
        card.view.content.table.name: card.view.content.table for card in visible(page, TableCard)
    }


def headline(page):
    return next(
        each.text() for each in visible(page, QLabel) if each.property("look") == "headline"
    )
