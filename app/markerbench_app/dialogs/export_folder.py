"""Exporting a run in the background: its report, its workbook, or everything to a folder."""

from functools import partial
from pathlib import Path

from markerbench.output.folder import OutputFolder
from markerbench.output.run_files import Writers, write_run_workbook
from markerbench.results import Results
from markerbench_app import preferences
from markerbench_app.dialogs.files import ask_for_folder, ask_to_save, may_write
from markerbench_app.exporting import run_files
from markerbench_app.jobs import Job, Status, on_gui_thread
from markerbench_app.session import Session


def export_workbook(session: Session, results: Results) -> None:
    if path := ask_to_save(session.window, "tables.xlsx", "Excel workbook", session.inputs()):
        session.write(path, partial(write_run_workbook, results, path))


def export_report(session: Session, results: Results, format: str) -> None:
    name = f"report.{format}"
    if path := ask_to_save(session.window, name, format.upper(), session.inputs()):
        session.write(path, lambda: run_files(results, figures=False)[name](path))


def export_folder(session: Session, results: Results) -> None:
    folder = ask_for_folder(session.window, "Export everything to a folder")
    if folder is None:
        return
    preferences.remember_folder(folder)
    inputs, paper = session.inputs(), session.paper

    def work(job: Job) -> bool:
        writers = run_files(results, paper=paper)
        paths = [folder / name for name in writers]
        if agreed := on_gui_thread(partial(may_write, session.window, paths, inputs)):
            _fill(OutputFolder(folder, inputs, overwrite=True), writers, job)
        return agreed

    def done(written: bool) -> None:
        session.said.emit(f"Saved {folder}" if written else "Nothing was exported.")

    session.jobs.start(object(), "Getting ready to export", work, done)


def _fill(output: OutputFolder, writers: Writers, job: Job) -> None:
    """Cancelling leaves the folder as it was."""
    with output.filling() as scratch:
        for done, (name, write) in enumerate(writers.items()):
            job.status = Status(f"Exporting {Path(name).name}", done / len(writers))
            write(scratch / name)
            job.check()
