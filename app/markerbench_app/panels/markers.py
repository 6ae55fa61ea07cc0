"""How each feature is tested for the biomarker list."""

from markerbench.biomarkers import MarkerOptions
from markerbench.notices import listed
from markerbench_app.panels.panel import Panel
from markerbench_app.widgets.form import OptionsForm
from markerbench_app.widgets.layouts import column
from markerbench_app.workspace import Workspace


class MarkersPanel(Panel):
    title = "Biomarker tests"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.form = OptionsForm(MarkerOptions, lambda new: workspace.change_settings(markers=new))
        self.setLayout(column(self.form))

    def refresh(self) -> None:
        self.form.show_options(self.entry.settings.markers, self.entry.dataset)

    def summary(self) -> str:
        options = self.entry.settings.markers
        test = MarkerOptions.parameters()["test"].choices[options.test]
        return f"{test}, adjusted for {listed(options.covariates)}" if options.covariates else test
