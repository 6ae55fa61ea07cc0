"""How the values are cleaned before any model sees them."""

from contextlib import suppress
from weakref import ref

from PySide6.QtWidgets import QLabel

from markerbench.notices import InputError
from markerbench.preprocessing import Preprocessing, resolve
from markerbench.preprocessing.resolving import unmet_needs
from markerbench.presets import PRESETS
from markerbench_app.panels.panel import Panel
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.form import OptionsForm
from markerbench_app.widgets.layouts import column
from markerbench_app.widgets.text import label
from markerbench_app.workspace import Entry, Workspace

# The first setting of each stage. The settings are declared in the order in which they act.
_STAGES = {
    "crop_from": "Spectra",
    "qc_correction": "Correct and filter",
    "normalisation": "Normalise and fill",
    "transform": "Transform and scale",
}


def spectra_preset(options: Preprocessing) -> Preprocessing:
    """The preset's own steps, on top of any others that were chosen."""
    return options.changed(**PRESETS["spectra"].changes["preprocessing"])


def effective_preprocessing(entry: Entry) -> Preprocessing:
    """With automatic choices settled; as they stand if they cannot be. A run will say why."""
    settings = entry.settings
    with suppress(InputError):
        return resolve(entry.dataset, settings.design, settings.preprocessing)[0]
    return settings.preprocessing


class PreprocessingPanel(Panel):
    title = "Preprocessing"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.preset = button(
            "Use the spectra preset",
            lambda: self._change(spectra_preset(self.entry.settings.preprocessing)),
            help=PRESETS["spectra"].summary,
        )
        self.reset = button("Back to the defaults", lambda: self._change(Preprocessing()))
        self.forms: dict[str, OptionsForm] = {}
        self._stages: list[tuple[QLabel, list[OptionsForm]]] = []
        layout = column(label("The steps run from top to bottom.", "caption"))
        for key in Preprocessing.parameters():
            form = self.forms[key] = OptionsForm(Preprocessing, self._change, [key])
            if key in _STAGES:
                heading = label(_STAGES[key].upper(), "section")
                heading.setContentsMargins(0, 8, 0, 0)
                self._stages.append((heading, []))
                layout.addWidget(heading)
            if key == "crop_from":
                layout.addWidget(self.preset)
            if self._stages:
                self._stages[-1][1].append(form)
            layout.addWidget(form)
        layout.addWidget(self.reset)
        self.setLayout(layout)
        self._shown: object = None

    def refresh(self) -> None:
        dataset, design = self.entry.dataset, self.entry.settings.design
        options, defaults = self.entry.settings.preprocessing, Preprocessing()
        subject = ref(dataset), design, options  # weakly, or a closed table would stay in memory
        if self._shown == subject:
            return
        self._shown = subject
        self._effective = effective = effective_preprocessing(self.entry)
        settled = options.changed(table_kind=effective.table_kind, imputation=effective.imputation)
        unusable = dict(unmet_needs(dataset, design, settled))
        for key, form in self.forms.items():
            form.show_options(options, dataset, settled)
            # A step that is set but cannot run stays, so that it can be switched off.
            is_idle = key in unusable and getattr(options, key) == getattr(defaults, key)
            form.setHidden(is_idle or not form.editors[key].isVisibleTo(form))
        for heading, forms in self._stages:
            heading.setHidden(all(form.isHidden() for form in forms))
        self.preset.setVisible(
            settled.table_kind == "spectra" and spectra_preset(options) != options
        )
        self.reset.setVisible(options != defaults)

    def _change(self, options: Preprocessing) -> None:
        self.workspace.change_settings(preprocessing=options)

    def summary(self) -> str:
        parameters = Preprocessing.parameters()
        keys = (
            "table_kind",
            "baseline",
            "smoothing",
            "scatter",
            "qc_correction",
            "normalisation",
            "transform",
            "batch_centring",
            "scaling",
        )
        return " · ".join(
            parameters[key].choices.get(value, parameters[key].label)
            for key in keys
            if (value := getattr(self._effective, key)) not in ("none", False)
        )
