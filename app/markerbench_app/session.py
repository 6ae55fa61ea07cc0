"""What the user can ask of the app: open, run and save. Pages and menus all come here."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from markerbench.dataset import Dataset
from markerbench.examples import EXAMPLES
from markerbench.notices import InputError
from markerbench.output.table import write_csv
from markerbench.suffixes import MODEL_SUFFIX, PROJECT_SUFFIX, TABLE_SUFFIXES
from markerbench_app.autosave import Autosave
from markerbench_app.dialogs import files
from markerbench_app.dialogs.messages import confirmed
from markerbench_app.importing import open_tables
from markerbench_app.jobs import Job, Jobs, Status, on_gui_thread
from markerbench_app.loading import import_analysis
from markerbench_app.predicting import apply_model
from markerbench_app.project import OpenProject
from markerbench_app.workspace import Workspace

if TYPE_CHECKING:
    from markerbench.results import Results
    from markerbench.settings import Settings
    from markerbench.study import Memory
    from markerbench_app.figures.export import Paper


class Session(QObject):
    began = Signal()  # the user has asked for something new, so old messages can go
    warmed_up = Signal()
    opened = Signal()  # a data set
    compared = Signal()  # the data set on show has new results
    page_wanted = Signal(object)  # its class
    said = Signal(str)
    failed = Signal(object)  # the exception

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window = window
        self.workspace = Workspace()
        self.jobs = Jobs()
        self.jobs.failed.connect(self.failed)
        self.paper: Paper | None = None  # as last chosen for a figure
        self.project = OpenProject(self)
        self.autosave = Autosave(self)

    @cached_property
    def _memory(self) -> Memory:
        from markerbench.study import Memory

        return Memory()

    @contextmanager
    def attempting(self) -> Iterator[None]:
        """Around whatever the user asks for: a fault in their input becomes a message."""
        self.began.emit()
        try:
            yield
        except InputError as error:
            self.failed.emit(error)

    def warm_up(self) -> None:
        """Import the analysis and compile its kernels while the user looks for their file."""

        def work(job: Job) -> None:
            import_analysis()
            from markerbench.settings import Settings

            settings = Settings(design=EXAMPLES["urine"].design)
            brief = {"validation": {"schemes": ["2x1"]}, "method_options": {"rf": {"trees": 10}}}
            _compare(EXAMPLES["urine"].load(), settings.overlaid(brief), job)
            gc.freeze()  # the compiler keeps a great many objects

        self.jobs.start("warm-up", "", work, lambda _: self.warmed_up.emit())

    def ask_to_open(self) -> None:
        suffixes = [*TABLE_SUFFIXES, PROJECT_SUFFIX, MODEL_SUFFIX]
        self.open(files.ask_to_open(self.window, suffixes, "Tables, projects and models"))

    def open(self, paths: Iterable[Path]) -> None:
        """Projects, models and tables. Tables come together, since some may be sample sheets."""
        tables = []
        for path in paths:
            if path.suffix.lower() == PROJECT_SUFFIX:
                self.project.open(path)
            elif path.suffix.lower() == MODEL_SUFFIX:
                apply_model(self, path)
            else:
                tables.append(path)
        open_tables(self, tables)

    def open_example(self, key: str) -> None:
        example = EXAMPLES[key]

        def work(_: Job) -> tuple[Dataset, Settings]:
            import_analysis()
            from markerbench.settings import Settings

            return example.load(), Settings(design=example.design)

        def done(loaded: tuple[Dataset, Settings]) -> None:
            self.workspace.add(*loaded)
            self.said.emit(f"Opened {example.title}.")
            self.opened.emit()
            self.run()

        self.began.emit()
        self.jobs.start(object(), f"Opening {example.title}", work, done)

    def close_current(self) -> None:
        entry = self.workspace.current
        if entry is None:
            return
        question, loss = f"Close {entry.dataset.name}?", "Its results will be discarded."
        if not entry.runs or confirmed(self.window, question, loss, "Close"):
            self.jobs.cancel(("compare", entry.key))
            self.workspace.remove(entry.key)
            vars(self).pop("_memory", None)  # it may hold the data set

    def run(self) -> None:
        if isinstance(typing := QApplication.focusWidget(), QLineEdit):
            typing.editingFinished.emit()  # a number that is still being typed counts
        entry = self.workspace.current
        if entry is None:
            return

        begun = False

        def show(results: Results) -> None:
            """As each stage ends, so that cancelling a later one loses nothing."""
            nonlocal begun
            if begun:
                self.workspace.complete_run(entry.key, results)
                return
            begun = True
            self.workspace.add_run(entry.key, results)
            if self.workspace.state.current == entry.key:
                self.compared.emit()

        def done(results: Results) -> None:
            show(results)
            self.workspace.merge_newest_run(entry.key)  # only now, so cancelling loses nothing
            self.said.emit(f"Finished comparing {entry.dataset.name}.")

        self.began.emit()
        work = partial(_compare, entry.dataset, entry.settings, memory=self._memory, show=show)
        text = "Getting ready" + ". The first run takes longer." * self.jobs.is_running("warm-up")
        self.jobs.start(("compare", entry.key), text, work, done)

    def is_comparing(self) -> bool:
        return self.jobs.is_running(("compare", self.workspace.state.current))

    def cancel_runs(self) -> None:
        for entry in self.workspace.state.entries:
            self.jobs.cancel(("compare", entry.key))

    def inputs(self) -> list[Path]:
        """The files that no export may replace."""
        return [*self.workspace.input_files(), *filter(None, [self.project.path])]

    def write(self, path: Path, writing: Callable[[], object]) -> None:
        """Write in the background, and say when it is done."""
        said = f"Saved {path}"
        self.jobs.start(
            object(), f"Saving {path.name}", lambda _: writing(), lambda _: self.said.emit(said)
        )

    def save_biomarkers(self) -> None:
        from markerbench.output.biomarker_tables import biomarkers_table
        from markerbench_app.widgets.saving import save_file

        if results := self._results_to_export():
            table = partial(biomarkers_table, results.dataset, results.biomarkers, results.notices)
            save_file(self, "biomarkers.csv", "CSV", lambda path: write_csv(table(), path))

    def save_everything(self) -> None:
        from markerbench_app.dialogs.export_folder import export_folder

        self._export(export_folder)

    def save_report(self, format: str = "pdf") -> None:
        from markerbench_app.dialogs.export_folder import export_report

        self._export(partial(export_report, format=format))

    def save_workbook(self) -> None:
        from markerbench_app.dialogs.export_folder import export_workbook

        self._export(export_workbook)

    def _results_to_export(self) -> Results | None:
        """Those on show, once the user knows if they are not the latest."""
        entry = self.workspace.current
        if entry is None or (run := entry.run) is None:
            return None
        if self.is_comparing():
            doubt = "A run is still under way. To export its full results, wait until it ends."
        elif entry.is_stale(run):
            doubt = "The settings have changed since. To export with the new ones, click Run first."
        else:
            return run.results
        question = f"Export Run {run.number} as it is?"
        return run.results if confirmed(self.window, question, doubt, "Export") else None

    def _export(self, export: Callable[[Session, Results], None]) -> None:
        if results := self._results_to_export():
            with self.attempting():
                export(self, results)


def _compare(
    dataset: Dataset,
    settings: Settings,
    job: Job,
    memory: Memory | None = None,
    show: Callable[[Results], object] = lambda _: None,
) -> Results:
    from markerbench.output.unfinished import marked_unfinished
    from markerbench.study import compare
    from markerbench.validation.progress import Monitor, Progress

    def report(progress: Progress) -> None:
        if progress.done and job.status.text:
            text = f"{progress.stage}: {progress.done:,} of {progress.total:,} fits"
            job.status = Status(text, progress.done / progress.total, progress.seconds_left)

    def so_far(results: Results) -> None:
        # The work waits, because a page takes several times longer to fill beside busy workers.
        on_gui_thread(partial(show, marked_unfinished(results)))
        on_gui_thread(lambda: None)  # meanwhile, the old page is freed and the new one painted

    monitor = Monitor(report)
    job.when_cancelled(monitor.cancel)
    return compare(dataset, settings, monitor=monitor, memory=memory, on_partial=so_far)
