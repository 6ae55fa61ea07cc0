"""The settings column, with Run at its foot."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QFrame

from markerbench.dataset import Dataset
from markerbench.notices import InputError
from markerbench.presets import DEPTHS
from markerbench.settings import Settings
from markerbench.study import estimate_seconds
from markerbench.validation.progress import Monitor
from markerbench_app.jobs import Job
from markerbench_app.panels.biomarker_panel import PanelSettings
from markerbench_app.panels.comparison import ComparisonPanel
from markerbench_app.panels.markers import MarkersPanel
from markerbench_app.panels.methods import MethodsPanel
from markerbench_app.panels.panel import Panel
from markerbench_app.panels.preprocessing import PreprocessingPanel
from markerbench_app.panels.validation import ValidationPanel
from markerbench_app.session import Session
from markerbench_app.status import duration
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.layouts import Fold, column, frame, scrolling
from markerbench_app.widgets.text import label
from markerbench_app.workspace import Entry

PANELS: list[type[Panel]] = [
    ComparisonPanel,
    PreprocessingPanel,
    MethodsPanel,
    ValidationPanel,
    MarkersPanel,
    PanelSettings,
]
_AS_SET = "as set"


class SettingsColumn(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("look", "right")
        self.setFixedWidth(290)
        self.panels = {kind.title: kind(session.workspace) for kind in PANELS}
        self.sections = {title: Section(panel) for title, panel in self.panels.items()}
        self.problem = Banner("problem")
        self.run = button("Run", session.run, "primary")
        self.run.setMinimumHeight(36)
        sections = scrolling(frame(column(*self.sections.values(), None, spacing=0)))
        foot = frame(column(self.problem, self.run, margins=(16, 12, 16, 14)), "ruled")
        self.setLayout(column(sections, foot, spacing=0))
        self._estimated: tuple[Dataset, Settings] | None = None
        self._run_text = "Run"
        session.workspace.changed.connect(self._refresh)
        session.jobs.changed.connect(self._refresh_run)
        self._refresh()

    def _refresh(self) -> None:
        entry = self._session.workspace.current
        subject = (entry.dataset, entry.settings) if entry else None
        if subject == self._estimated:
            return
        earlier, self._estimated = self._estimated, subject
        if entry is None:
            self._session.jobs.cancel(self)
            return
        if not earlier or earlier[0] is not entry.dataset:
            self._show_times({})  # another table's would mislead
        for section in self.sections.values():
            section.refresh()
        work = partial(_expected_seconds, entry)
        self._session.jobs.start(self, "", work, self._show_times, self._show_problem)

    def _show_times(self, seconds: Mapping[str, float]) -> None:
        self.problem.say("")
        self._run_text = f"Run  ·  about {duration(seconds[_AS_SET])}" if seconds else "Run"
        for panel in self.findChildren(ValidationPanel):
            panel.show_times(seconds)

    def _show_problem(self, error: InputError) -> None:
        """What would stop a run is said beside the button, before it is pressed."""
        self._show_times({})
        self.problem.say(str(error))

    def _refresh_run(self) -> None:
        running, checking = self._session.is_comparing(), self._session.jobs.is_running(self)
        self.run.setText("Running…" if running else "Run" if checking else self._run_text)
        self.run.setEnabled(not running and (checking or self.problem.isHidden()))


def _expected_seconds(entry: Entry, job: Job) -> dict[str, float]:
    """For the settings as they are, and for each depth."""
    monitor = Monitor()
    job.when_cancelled(monitor.cancel)
    options = {_AS_SET: entry.settings}
    options |= {key: depth.apply(entry.settings) for key, depth in DEPTHS.items()}
    seconds = estimate_seconds(entry.dataset, *options.values(), monitor=monitor)
    return dict(zip(options, seconds, strict=True))


class Section(QFrame):
    """A panel under its title, or its summary while it is folded."""

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.setProperty("look", "divided")
        self._panel = panel
        self._summary = label(look="caption")
        self._summary.setIndent(5)
        self.fold = Fold(panel.title, frame(column(panel, margins=(5, 0, 5, 0))))
        self.fold.toggle.setProperty("strong", True)
        self.fold.toggled.connect(self._summary.setHidden)
        self.setLayout(column(self.fold, self._summary, spacing=0, margins=(11, 7, 1, 9)))
        self.fold.set_open(panel.starts_open)

    def refresh(self) -> None:
        self._panel.refresh()
        self._summary.setText(self._panel.summary())
