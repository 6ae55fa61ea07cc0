"""The self-test's way through the window. It follows the registries, so it grows with them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QApplication, QPushButton, QWidget
from python_calamine import CalamineWorkbook

from markerbench.biomarkers import predict
from markerbench.output.model_file import load_model, save_model
from markerbench.output.panel_tables import panel_predictions_table
from markerbench.output.result_tables import all_tables
from markerbench.output.table import Table
from markerbench.results import Results
from markerbench_app import theme
from markerbench_app.exporting import run_files
from markerbench_app.figures.catalogue import all_figures
from markerbench_app.figures.export import FORMATS, Paper, figure_bytes
from markerbench_app.jobs import Job
from markerbench_app.manual import manual_folder
from markerbench_app.self_test import studies
from markerbench_app.window import Window

Numbers = dict[str, list[float | None]]  # None stands for NaN, which JSON lacks
_SIGNATURES = {"pdf": b"%PDF", "svg": b"<?xml", "png": b"\x89PNG", "tiff": b"II*"}
_PAPER = Paper(dpi=150)


class CheckFailed(Exception):
    pass


def require(holds: object, expected: str) -> None:
    if not holds:
        raise CheckFailed(f"Expected {expected}.")


class Tour:
    def __init__(self, folder: Path) -> None:
        self.numbers: Numbers = {}
        self.faults: list[BaseException] = []
        self._folder = folder
        self._results: dict[str, Results] = {}
        self._window = Window()
        self._session = self._window.session
        self._session.failed.connect(self.faults.append)

    def steps(self) -> Iterator[tuple[str, Callable[[], object]]]:
        yield "Start page", self._start
        yield "Excel and CSV import", self._import_tables
        for name in studies.STUDIES:
            yield f"Study {name}", partial(self._compare, name)
        yield "Every page and view", self._turn_pages
        for format in FORMATS:
            yield f"Figures as {FORMATS[format]}", partial(self._export_figures, format)
        yield "Tables, workbook and report", self._export_run
        yield "Locked panel", self._apply_panel
        yield "Project", self._reopen_project
        yield "Manual", self._read_manual

    def close(self) -> None:
        self._window.close_without_asking()

    def _start(self) -> None:
        self._window.resize(1280, 720)
        self._window.show()
        self._photograph(self._window, "start")
        require(QFontInfo(self._window.font()).family() == theme.FONT, "the app's own typeface")
        require(not theme.icon("run").pixmap(16).isNull(), "icons to be drawn")

    def _import_tables(self) -> None:
        for path in studies.write_tables(self._folder):
            self._session.open([path])
            self._settle()
            entry = self._session.workspace.current
            require(entry and entry.dataset.source.paths == (str(path),), f"{path.name} to open")
            assert entry
            require(entry.dataset.feature_names == studies.TABLE_FEATURES, "the names as written")
            require(np.array_equal(entry.dataset.values, studies.TABLE_VALUES), "the same values")

    def _compare(self, name: str) -> None:
        study, workspace = studies.STUDIES[name], self._session.workspace
        workspace.add(study.example.load(), study.settings)
        self._session.run()
        self._settle()
        results = workspace.results
        require(results and set(results.models) == set(study.settings.methods), "every method")
        assert results
        self._results[name] = results
        self.numbers |= _numbers_of(name, *all_tables(results))

    def _turn_pages(self) -> None:
        """Of the last study, which has everything switched on."""
        workbench = self._window.workbench
        assert workbench
        for index, page in enumerate(workbench.pages):
            workbench.tabs.setCurrentIndex(index)
            self._photograph(self._window, page.title)
            for view in list(_view_buttons(page))[1:]:
                _view_buttons(page)[view].click()  # each click makes new ones
                self._photograph(self._window, f"{page.title}, {view}")

    def _export_figures(self, format: str) -> None:
        figures = {each.name: each for run in self._results.values() for each in all_figures(run)}
        require(figures, "some figures")
        for name, figure in figures.items():
            content = figure_bytes(figure, format, _PAPER)
            self._settle()
            require(content.startswith(_SIGNATURES[format]), f"{name} to come out as {format}")
        (self._folder / f"figure.{format}").write_bytes(content)  # to look at; all take 100 MB

    def _export_run(self) -> None:
        """In the background, as the window does."""
        results, folder = self._results[studies.THOROUGH], self._folder / "export"

        def work(_: Job) -> None:
            for name, write in run_files(results, figures=False).items():
                write(folder / name)

        self._session.jobs.start(self, "Exporting", work, lambda _: None)
        self._settle()
        page = (folder / "report.html").read_text(encoding="utf-8")
        require(results.dataset.name in page and "<img" in page, "a report with figures")
        require((folder / "report.pdf").read_bytes().startswith(_SIGNATURES["pdf"]), "a PDF report")
        with CalamineWorkbook.from_path(folder / "tables.xlsx") as workbook:
            for table in all_tables(results):
                rows = workbook.get_sheet_by_name(table.name).to_python()
                require(len(rows) == len(table) + 1, f"every row of {table.name} in the workbook")

    def _apply_panel(self) -> None:
        results, path = self._results[studies.THOROUGH], self._folder / "panel.mbmodel"
        assert results.panel
        save_model(results.panel.locked, path)
        before, after = (
            predict(m, results.dataset) for m in (results.panel.locked, load_model(path))
        )
        require(np.array_equal(before.probabilities, after.probabilities), "the same predictions")
        self.numbers |= _numbers_of("locked", panel_predictions_table(results.dataset, after))

    def _reopen_project(self) -> None:
        project, workspace = self._session.project, self._session.workspace
        path = project.path = self._folder / "self-test.mbench"
        project.save()
        self._settle()
        saved = self._numbers_in_window()
        workspace.restore(())
        self._session.open([path])
        self._settle()
        require(saved and self._numbers_in_window() == saved, "the same numbers after reopening")

    def _read_manual(self) -> None:
        manual, pages = self._window.manual, sorted(manual_folder().glob("*.md"))
        require(pages, "the manual's pages")
        for page in pages:
            manual.turn_to(page.name)
            require(manual.text.toPlainText().strip(), f"text in {page.name}")
        self._photograph(manual, "manual")
        manual.close()

    def _numbers_in_window(self) -> list[Numbers]:
        runs = (run for entry in self._session.workspace.state.entries for run in entry.runs)
        return [_numbers_of("", *all_tables(run.results)) for run in runs]

    def _photograph(self, widget: QWidget, name: str) -> None:
        self._settle()
        path = self._folder / "screens" / f"{name.replace('/', ' ')}.png"
        path.parent.mkdir(exist_ok=True)
        require(widget.grab().save(str(path)), f"to be able to write {path}")

    def _settle(self) -> None:
        """Wait for all background work, and raise the first fault that came of it."""
        QApplication.processEvents()
        while not self._session.jobs.idle:
            waiting = QEventLoop()
            QTimer.singleShot(50, waiting.quit)
            waiting.exec()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()
        if self.faults:
            fault = self.faults[0]
            self.faults.clear()
            self._window.fault.accept()
            raise fault


def _view_buttons(page: QWidget) -> dict[str, QPushButton]:
    buttons = filter(QWidget.isVisible, page.findChildren(QPushButton))
    return {each.text(): each for each in buttons if each.property("look") == "segment"}


def _numbers_of(study: str, *tables: Table) -> Numbers:
    return {
        f"{study}/{table.name}/{column.key}": [
            None if np.isnan(value) else value for value in column.values.astype(float).tolist()
        ]
        for table in tables
        for column in table.columns
        if isinstance(column.values, np.ndarray) and column.values.dtype.kind in "fiu"
    }
