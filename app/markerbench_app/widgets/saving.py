"""Asking where to save something, and writing it there."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from markerbench.output.table import Table, write_csv
from markerbench.output.workbook import write_workbook
from markerbench_app.dialogs.files import ask_to_save
from markerbench_app.session import Session


def save_csv(session: Session, table: Table, spared: Sequence[Path] = ()) -> None:
    """`spared` are inputs that are not open in the workspace."""
    save_file(session, f"{table.name}.csv", "CSV", partial(write_csv, table), spared)


def save_workbook(session: Session, tables: Sequence[Table], spared: Sequence[Path] = ()) -> None:
    name = f"{tables[0].name}.xlsx"
    save_file(session, name, "Excel workbook", partial(write_workbook, tables), spared)


def save_file(
    session: Session,
    name: str,
    kind: str,
    write: Callable[[Path], object],
    spared: Sequence[Path] = (),
) -> None:
    with session.attempting():
        inputs = [*session.inputs(), *spared]
        if path := ask_to_save(session.window, name, kind, inputs):
            session.write(path, partial(write, path))
