"""The menus and their shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from markerbench import __version__
from markerbench_app import importing, preferences, theme
from markerbench_app.dialogs.messages import Message
from markerbench_app.predicting import apply_model
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.text import literal

if TYPE_CHECKING:
    from markerbench_app.session import Session
    from markerbench_app.window import Window

Keys = QKeySequence.StandardKey
Role = QAction.MenuRole


def add_menus(window: Window) -> None:
    session, workspace = window.session, window.session.workspace
    conditions: dict[QAction, Callable[[], object]] = {}

    def add(
        menu: QMenu,
        text: str,
        slot: Callable[[], object],
        keys: Keys | str = "",
        when: Callable[[], object] = lambda: True,
        role: Role = Role.NoRole,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(keys if isinstance(keys, Keys) else [QKeySequence(keys)])
        action.setMenuRole(role)
        action.triggered.connect(lambda: slot())
        conditions[action] = when
        return action

    def has_data() -> object:
        return workspace.current

    def has_results() -> object:
        return workspace.results

    def refresh() -> None:
        for action, condition in conditions.items():
            action.setEnabled(bool(condition()))

    file = window.menuBar().addMenu("&File")
    add(file, "&New project", session.project.new, Keys.New, has_data)
    add(file, "&Open…", session.ask_to_open, Keys.Open)
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(partial(_list_recent, recent, window))
    examples = file.addMenu("Open an e&xample")
    for key, tile in window.start.examples.items():
        add(examples, literal(tile.accessibleName()), partial(session.open_example, key))
    file.addSeparator()
    add(file, "&Save project", session.project.save, Keys.Save, has_data)
    add(file, "Save project &as…", session.project.save_as, "Ctrl+Shift+S", has_data)
    file.addSeparator()
    for text, slot, keys in exports(session):
        add(file, text, slot, keys, has_results)
    file.addSeparator()
    add(file, "&Close data set", session.close_current, "Ctrl+W", has_data)
    add(file, "&Quit", window.close, "Ctrl+Q", role=Role.QuitRole)

    edit = window.menuBar().addMenu("&Edit")
    add(edit, "&Undo", workspace.undo, Keys.Undo, lambda: (e := workspace.current) and e.past)
    add(edit, "&Redo", workspace.redo, Keys.Redo, lambda: (e := workspace.current) and e.future)
    edit.addSeparator()
    add(edit, "&Paste a table", partial(importing.paste_table, session), Keys.Paste)

    data = window.menuBar().addMenu("&Data")
    for text, amend in [
        ("&Review the import…", importing.review_import),
        ("Add a &sample sheet…", importing.add_sample_sheet),
        ("Make a &column from the sample names…", importing.make_column),
    ]:
        add(data, text, partial(amend, session), when=has_data)

    analysis = window.menuBar().addMenu("&Analysis")
    add(analysis, "&Run", session.run, "Ctrl+R", has_data)
    add(analysis, "&Cancel", window.status.cancel_foremost, "Ctrl+.", session.jobs.foremost)
    analysis.addSeparator()
    add(analysis, "&Apply a model to a new table…", partial(apply_model, session))

    view = window.menuBar().addMenu("&View")
    add(view, "&Next page", partial(window.turn_page, 1), Keys.NextChild, has_data)
    add(view, "&Previous page", partial(window.turn_page, -1), Keys.PreviousChild, has_data)
    view.addSeparator()
    add(view, "Show or &hide the side panels", window.flip_sides, "Ctrl+B", has_data)
    appearance, modes = view.addMenu("&Appearance"), QActionGroup(window)
    for mode, name in theme.MODES.items():
        action = modes.addAction(add(appearance, name, partial(theme.set_mode, mode)))
        action.setCheckable(True)
        action.setChecked(mode == theme.mode())

    help = window.menuBar().addMenu("&Help")
    add(help, "&Manual", window.show_manual, "F1")
    add(help, "&About Markerbench", partial(_about, window), role=Role.AboutRole)

    workspace.changed.connect(refresh)
    session.jobs.changed.connect(refresh)
    refresh()


def exports(session: Session) -> list[tuple[str, Callable[[], object], str]]:
    """The text, action and shortcut of each way to export the run on show."""
    return [
        ("Export the re&port as PDF…", partial(session.save_report, "pdf"), "Ctrl+P"),
        ("Export the report as &HTML…", partial(session.save_report, "html"), ""),
        ("Export all tables to Exce&l…", session.save_workbook, ""),
        ("Export the &biomarker list…", session.save_biomarkers, "Ctrl+E"),
        ("Export &everything…", session.save_everything, "Ctrl+Shift+E"),
    ]


def _list_recent(menu: QMenu, window: Window) -> None:
    menu.clear()
    for path in preferences.recent_files():
        menu.addAction(literal(path.name), partial(window.session.open, [path]))
    if menu.isEmpty():
        menu.addAction("No recent files").setEnabled(False)


def _about(window: Window) -> None:
    dialog = Message(
        window,
        f"Markerbench {__version__}",
        "Compares classifiers and finds biomarkers in metabolomics and spectroscopy tables.\n\n"
        "Free software under the MIT licence. It uses Qt under the LGPL, and the Inter typeface "
        "under the SIL Open Font Licence.",
    )
    dialog.buttons.addWidget(button("Close", dialog.accept, "primary"))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
