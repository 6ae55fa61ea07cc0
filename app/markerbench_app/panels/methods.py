"""Which classifiers compete, each with its options folded away."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from markerbench.methods import METHODS
from markerbench.notices import listed
from markerbench.options import Options
from markerbench_app import theme
from markerbench_app.figures.colours import method_colour
from markerbench_app.panels.panel import Panel
from markerbench_app.widgets.controls import tick_box
from markerbench_app.widgets.form import OptionsForm
from markerbench_app.widgets.layouts import Fold, column, frame
from markerbench_app.widgets.text import label
from markerbench_app.workspace import Workspace


class MethodsPanel(Panel):
    title = "Methods"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.ticks: dict[str, QCheckBox] = {}
        self.forms: dict[str, OptionsForm] = {}
        layout = column(spacing=0)
        for key, method in METHODS.items():
            self.ticks[key] = tick_box(method.label, self._tick, method.summary)
            self.ticks[key].setIcon(theme.swatch(method_colour(key)))
            self.forms[key] = OptionsForm(method.options, partial(self._change, key))
            about = label(method.summary, "caption")
            inside = frame(column(about, self.forms[key], margins=(24, 0, 0, 10)))
            layout.addWidget(Fold(f"Options of {method.label}", inside, beside=self.ticks[key]))
        self.setLayout(layout)

    def refresh(self) -> None:
        settings = self.entry.settings
        for key in METHODS:
            self.ticks[key].setChecked(key in settings.methods)
            self.forms[key].show_options(settings.options_of(key), self.entry.dataset)

    def summary(self) -> str:
        return listed(METHODS[key].label for key in self.entry.settings.methods) or "None"

    def _tick(self, _: bool) -> None:
        ticked = tuple(key for key, tick in self.ticks.items() if tick.isChecked())
        self.workspace.change_settings(methods=ticked)

    def _change(self, key: str, options: Options) -> None:
        changes = {"method_options": {key: dict(options)}}
        self.workspace.edit(settings=self.entry.settings.overlaid(changes))
