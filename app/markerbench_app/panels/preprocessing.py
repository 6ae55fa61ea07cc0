"""How the values are cleaned before any model sees them."""

from contextlib import suppress

from markerbench.notices import InputError
from markerbench.preprocessing import Preprocessing, resolve
from markerbench_app.panels.panel import Panel
from markerbench_app.widgets.basics import column
from markerbench_app.widgets.form import OptionsForm
from markerbench_app.workspace import Entry, Workspace

_ADVANCED = (
    *("crop_from", "crop_to", "qc_rsd_limit", "blank_ratio", "detection_rate", "imputation"),
    *("minimum_fraction", "neighbours", "batch_centring", "low_variance"),
)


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
        self.form = OptionsForm(
            Preprocessing,
            lambda options: workspace.change_settings(preprocessing=options),
            folded=_ADVANCED,
        )
        self.setLayout(column(self.form))
        self._shown: object = None

    def refresh(self) -> None:
        dataset, settings = self.entry.dataset, self.entry.settings
        options = settings.preprocessing
        if self._shown != (dataset, settings.design, options):
            self._shown = (dataset, settings.design, options)
            self._effective = effective_preprocessing(self.entry)
            self.form.show_options(
                options, dataset, options.changed(table_kind=self._effective.table_kind)
            )

    def summary(self) -> str:
        parameters = Preprocessing.parameters()
        keys = ("table_kind", "scatter", "normalisation", "transform", "scaling")
        values = {key: getattr(self._effective, key) for key in keys}
        return " · ".join(
            parameters[key].choices[value] for key, value in values.items() if value != "none"
        )
