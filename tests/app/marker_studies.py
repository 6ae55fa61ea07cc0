"""Simulated studies for the Biomarkers and Panel pages, and ways to read those pages."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd

from markerbench.dataset import Dataset, Roles
from markerbench.design import Design
from markerbench.settings import Settings
from markerbench_app.figures.export import figure_bytes
from tests.app.driving import click, settle, turn_to

MARKERS = ("PC 18:1 <LOD β", "=1+1", "<b>x")
NAMES = (*MARKERS, "Adduct", *(f"Compound {number}" for number in range(4, 30)))
BRIEF = {
    "methods": ["rf", "pls"],
    "method_options": {"rf": {"trees": 30}},
    "validation": {"schemes": ["4x1"]},
}


def study(shift=1.6, groups=("Control", "Disease"), seed=1):
    """The second group is higher in MARKERS. "Adduct" follows the first within the groups."""
    random, count = np.random.default_rng(seed), 30 * len(groups)
    labels = np.repeat(groups, 30)
    logs = random.normal(size=(count, len(NAMES)))
    logs[:, 3] = 0.9 * logs[:, 0] + 0.4 * logs[:, 3]
    logs[labels == groups[1], :3] += shift
    return Dataset(
        "study",
        np.exp(10 + 0.5 * logs),
        tuple(f"S{row}" for row in range(count)),
        NAMES,
        {"Group": tuple(map(str, labels)), "Age": tuple(map(str, random.integers(30, 80, count)))},
        {"HMDB": tuple(f"HMDB{at:07}" if at != 1 else "" for at in range(len(NAMES)))},
        roles=Roles("Group"),
        identified=np.arange(len(NAMES)) < 10,
    )


def as_frame(dataset):
    frame = pd.DataFrame(dataset.values, columns=dataset.feature_names)
    frame.insert(0, "Group", dataset.annotation("Group"))
    frame.insert(0, "Sample", dataset.sample_names)
    return frame


def page_for(qtbot, window, title, dataset, **changes):
    settings = Settings(design=Design.suggested(dataset)).overlaid(BRIEF | changes)
    window.session.workspace.add(dataset, settings)
    window.session.run()
    settle(qtbot, window)
    page = turn_to(window, title)
    settle(qtbot, window)
    return page


def from_menu(button, text):
    button.menu().aboutToShow.emit()
    next(each for each in button.menu().actions() if each.text() == text).trigger()


def click_point(canvas, x, y):
    click(canvas.viewport(), canvas._plots[0].pixel(x, y).toPoint())


def drawn_words(figure):
    texts = ElementTree.fromstring(figure_bytes(figure, "svg")).itertext()
    return " ".join(" ".join(texts).split())
