"""What the user can ask of the app: open, run and save. Pages and menus all come here."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.examples import EXAMPLES
from markerbench.notices import InputError
from markerbench.output.table import Table, write_csv
from markerbench_app import preferences
from markerbench_app.dialogs import files
from markerbench_app.dialogs.messages import confirmed
from markerbench_app.jobs import Job, Jobs, Status
from markerbench_app.workspace import Workspace

if TYPE_CHECKING:
    from markerbench.results import Results
    from markerbench.settings import Settings
    from markerbench.study import Memory
    from markerbench_app.figures.export import Paper

_IMPORTING = threading.Lock()


class Session(QObject):
    began = Signal()  # the user has asked for something new, so old messages can go
    opened = Signal()  # a data set
    compared = Signal()  # the data set on show has new results
    said = Signal(str)
    failed = Signal(object)  # the exception

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window = window
        self.workspace = Workspace()
        self.jobs = Jobs()
        self.jobs.failed.connect(self.failed)
        self.paper: Paper | None = None  # as last chosen for a figure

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
            _import_analysis()
            from markerbench.settings import Settings

            settings = Settings(design=EXAMPLES["urine"].design)
            brief = {"validation": {"schemes": ["2x1"]}, "method_options": {"rf": {"trees": 10}}}
            _compare(EXAMPLES["urine"].load(), settings.overlaid(brief), job)

        self.jobs.start("warm-up", "", work, lambda _: None)

    def ask_to_open(self) -> None:
        _import_analysis()
        from markerbench.reading import SUFFIXES

        self.open(files.ask_to_open(self.window, SUFFIXES))

    def open(self, paths: Iterable[Path]) -> None:
        def read(path: Path) -> Dataset:
            from markerbench.reading import read_table

            return read_table(path)

        for path in paths:
            remember = partial(preferences.remember_file, path)
            self._load(path.name, partial(read, path), Design.suggested, remember)

    def open_example(self, key: str) -> None:
        example = EXAMPLES[key]
        self._load(example.title, example.load, lambda _: example.design, self.run)

    def close_current(self) -> None:
        entry = self.workspace.current
        if entry is None:
            return
        question, loss = f"Close {entry.dataset.name}?", "Its results will be discarded."
        if not entry.runs or confirmed(self.window, question, loss, "Close"):
            self.jobs.cancel(("compare", entry.key))
            self.workspace.remove(entry.key)

    def run(self) -> None:
        if isinstance(typing := QApplication.focusWidget(), QLineEdit):
            typing.editingFinished.emit()  # a number that is still being typed counts
        entry = self.workspace.current
        if entry is None:
            return

        def done(results: Results) -> None:
            self.workspace.add_run(entry.key, results)
            self.said.emit(f"Finished comparing {entry.dataset.name}.")
            if self.workspace.state.current == entry.key:
                self.compared.emit()

        self.began.emit()
        work = partial(_compare, entry.dataset, entry.settings, memory=self._memory)
        text = "Getting ready" + ". The first run takes longer." * self.jobs.is_running("warm-up")
        self.jobs.start(("compare", entry.key), text, work, done)

    def is_comparing(self) -> bool:
        return self.jobs.is_running(("compare", self.workspace.state.current))

    def save_table(self, table: Table) -> None:
        with self.attempting():
            inputs = self.workspace.input_files()
            if path := files.ask_to_save(self.window, f"{table.name}.csv", "CSV", inputs):
                self.write(path, partial(write_csv, table, path))

    def write(self, path: Path, writing: Callable[[], object]) -> None:
        """Write in the background, and say when it is done."""
        said = f"Saved {path}"
        self.jobs.start(
            object(), f"Saving {path.name}", lambda _: writing(), lambda _: self.said.emit(said)
        )

    def save_biomarkers(self) -> None:
        from markerbench.output.biomarker_tables import biomarkers_table

        if results := self.workspace.results:
            self.save_table(biomarkers_table(results.dataset, results.biomarkers))

    def save_everything(self) -> None:
        from markerbench_app.dialogs.export_folder import export_folder

        if results := self.workspace.results:
            with self.attempting():
                export_folder(self, results)

    def _load(
        self,
        name: str,
        read: Callable[[], Dataset],
        design_of: Callable[[Dataset], Design],
        then: Callable[[], object],
    ) -> None:
        def work(_: Job) -> tuple[Dataset, Settings]:
            _import_analysis()
            from markerbench.settings import Settings

            dataset = read()
            return dataset, Settings(design=design_of(dataset))

        def done(loaded: tuple[Dataset, Settings]) -> None:
            self.workspace.add(*loaded)
            self.said.emit(f"Opened {name}.")
            self.opened.emit()
            then()

        self.began.emit()
        self.jobs.start(object(), f"Opening {name}", work, done)


def _import_analysis() -> None:
    """These take seconds, so the start page does without. Two threads must not race for them."""
    with _IMPORTING:
        for module in ("markerbench.study", "markerbench.reading"):
            import_module(module)


def _compare(
    dataset: Dataset, settings: Settings, job: Job, memory: Memory | None = None
) -> Results:
    from markerbench.study import compare
    from markerbench.validation.progress import Monitor, Progress

    def report(progress: Progress) -> None:
        if progress.done and job.status.text:
            text = f"{progress.stage}: {progress.done:,} of {progress.total:,} fits"
            job.status = Status(text, progress.done / progress.total, progress.seconds_left)

    monitor = Monitor(report)
    job.when_cancelled(monitor.cancel)
    return compare(dataset, settings, monitor=monitor, memory=memory)
