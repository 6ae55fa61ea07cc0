"""Opening tables, and changing what was read. A table that reads cleanly needs no dialog.

The start page imports this module, so whatever needs the analysis is imported when it is used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from markerbench.notices import InputError, listed
from markerbench.suffixes import TABLE_SUFFIXES
from markerbench_app.dialogs import files
from markerbench_app.jobs import Job, on_gui_thread
from markerbench_app.loading import import_analysis

if TYPE_CHECKING:
    from markerbench_app.dialogs.importing.recipe import Draft
    from markerbench_app.session import Session


def open_tables(session: Session, paths: Iterable[Path]) -> None:
    """Sample sheets among the files are joined to the tables that they describe."""
    chosen, entry = list(dict.fromkeys(paths)), session.workspace.current

    def read() -> list[Draft | InputError]:
        from markerbench.reading.labels import GROUP_FROM_NAMES
        from markerbench_app.dialogs.importing.adopting import join_sheets
        from markerbench_app.dialogs.importing.pairing import drafts_of, is_sheet_for

        drafts = drafts_of(chosen)
        if entry and len(chosen) == 1 and not isinstance(draft := drafts[0], InputError):
            # A file that could stand alone is joined only to a table that lacks its groups.
            is_wanted = entry.settings.design.group in (None, GROUP_FROM_NAMES)
            if (is_wanted or draft.dataset is None) and is_sheet_for(draft, entry.dataset):
                on_gui_thread(partial(join_sheets, session, entry, chosen))
                return []
        return drafts

    if chosen:
        _open(session, listed((path.name for path in chosen), most=3), read)


def paste_table(session: Session) -> None:
    text = QApplication.clipboard().text()

    def read() -> list[Draft | InputError]:
        from markerbench_app.dialogs.importing.recipe import Recipe

        if not text.strip():
            raise InputError(
                "The clipboard holds no table. In your spreadsheet, select the cells with their "
                "headings, copy them, and paste again."
            )
        return [Recipe(text).draft()]

    _open(session, "the pasted table", read)


def review_import(session: Session) -> None:
    """Show how the current table was read, and let the user change it."""
    from markerbench_app.dialogs.importing.adopting import recipe_of
    from markerbench_app.dialogs.importing.dialog import ImportDialog

    if entry := session.workspace.current:
        session.began.emit()
        session.jobs.start(
            "review",
            f"Reading {entry.dataset.name}",
            lambda _: recipe_of(entry.dataset).draft(),
            lambda draft: ImportDialog(session, draft, entry.key).open(),
        )


def add_sample_sheet(session: Session) -> None:
    from markerbench_app.dialogs.importing.adopting import join_sheets

    entry = session.workspace.current
    if entry and (paths := files.ask_to_open(session.window, TABLE_SUFFIXES)):
        join_sheets(session, entry, paths)


def make_column(session: Session) -> None:
    """From part of the sample names."""
    from markerbench_app.dialogs.importing.adopting import add_column
    from markerbench_app.dialogs.importing.names import NamesDialog

    if entry := session.workspace.current:
        NamesDialog(session.window, entry.dataset, partial(add_column, session)).open()


def _open(session: Session, name: str, read: Callable[[], list[Draft | InputError]]) -> None:
    def work(_: Job) -> list[Draft | InputError]:
        import_analysis()
        return read()

    def done(outcomes: list[Draft | InputError]) -> None:
        from markerbench_app.dialogs.importing.adopting import adopt
        from markerbench_app.dialogs.importing.dialog import ImportDialog

        for outcome in outcomes:
            if isinstance(outcome, InputError):
                session.failed.emit(outcome)
            elif outcome.is_clear:
                adopt(session, outcome)
            elif outcome.can_be_mended:
                ImportDialog(session, outcome).open()
            else:
                session.failed.emit(InputError(outcome.problem))

    session.began.emit()
    session.jobs.start(object(), f"Opening {name}", work, done)
