"""Whether a run also builds a panel of biomarkers, and how."""

from markerbench.biomarkers import PanelOptions
from markerbench.notices import counted
from markerbench_app.panels.panel import Panel
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.form import OptionsForm
from markerbench_app.widgets.layouts import column
from markerbench_app.workspace import Workspace


class PanelSettings(Panel):
    title = "Biomarker panel"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        keys = ("enabled", "size", "method", "threshold", "wanted")
        self.form = OptionsForm(
            PanelOptions, lambda new: workspace.change_settings(panel=new), keys, keys[1:]
        )
        self.unpick = button("Forget the hand-picked features", self._unpick)
        self.setLayout(column(self.form, self.unpick))

    def refresh(self) -> None:
        options = self.entry.settings.panel
        self.form.show_options(options, self.entry.dataset)
        self.unpick.setVisible(bool(options.features))

    def summary(self) -> str:
        options = self.entry.settings.panel
        if not options.enabled:
            return "Off"
        if options.features:
            return f"{counted(len(options.features), 'feature')} picked by hand"
        return counted(options.size, "feature") if options.size else "Suggested size"

    def _unpick(self) -> None:
        self.workspace.change_settings(panel=self.entry.settings.panel.changed(features=()))
