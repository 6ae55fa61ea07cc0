"""Save every table and figure of a run in one folder."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QProgressBar

from markerbench.output.result_tables import all_tables
from markerbench.output.table import Table, write_csv
from markerbench.results import Results
from markerbench_app import preferences
from markerbench_app.dialogs.files import ask_for_folder, may_write
from markerbench_app.dialogs.messages import Message
from markerbench_app.figures.catalogue import figure_files
from markerbench_app.figures.export import Paper, save_figure
from markerbench_app.session import Session
from markerbench_app.widgets.basics import button


def export_folder(session: Session, results: Results) -> None:
    folder = ask_for_folder(session.window, "Export everything to a folder")
    if folder is None:
        return
    tables = {folder / f"{table.name}.csv": table for table in all_tables(results)}
    figures = figure_files(results, folder / "figures")
    if not may_write(session.window, [*tables, *figures], session.workspace.input_files()):
        return
    preferences.remember_folder(folder)
    # Figures can only be drawn on the GUI thread, so events are let through between them.
    progress = QProgressBar(textVisible=False, maximum=len(figures))
    dialog = Message(session.window, "Exporting figures", str(folder), progress)
    dialog.buttons.addWidget(button("Cancel", dialog.reject))
    dialog.open()
    try:
        for done, (path, figure) in enumerate(figures.items()):
            progress.setValue(done)
            QApplication.processEvents()
            if not dialog.isVisible():
                session.said.emit(f"Cancelled. {folder} holds only part of the export.")
                return
            save_figure(figure, path, session.paper or Paper())
    finally:
        dialog.accept()
        dialog.deleteLater()
    session.write(folder, partial(_write_tables, tables))


def _write_tables(tables: Mapping[Path, Table]) -> None:
    for path, table in tables.items():
        write_csv(table, path)
