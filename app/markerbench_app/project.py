"""The project that the window holds: its file, and whether that is up to date."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from markerbench.suffixes import PROJECT_SUFFIX
from markerbench_app import preferences
from markerbench_app.dialogs import files
from markerbench_app.dialogs.messages import Message
from markerbench_app.jobs import Job
from markerbench_app.loading import import_analysis
from markerbench_app.widgets.controls import button
from markerbench_app.workspace import State

if TYPE_CHECKING:
    from markerbench.output.project_file import Project
    from markerbench_app.session import Session

Then = Callable[[], object]
WRITING = threading.Lock()  # so that a slow save cannot land on top of a later one


class OpenProject(QObject):
    changed = Signal()  # its file, or what that holds

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._workspace = session, session.workspace
        self.path: Path | None = None
        self._saved = State().contents
        self._workspace.changed.connect(self._forget_if_empty)

    @property
    def modified(self) -> bool:
        """Whether closing now would lose something."""
        return self._workspace.state.contents not in (self._saved, ())

    def new(self) -> None:
        def clear() -> None:
            self._session.cancel_runs()
            self._workspace.restore(())

        self.after_asking_to_save(clear)

    def open(self, path: Path, recovered: Then | None = None) -> None:
        """With `recovered`, the file is an autosave, so the project counts as never saved."""

        def read(_: Job) -> Project:
            import_analysis()
            from markerbench.output.project_file import load_project

            return load_project(path)

        def take(project: Project) -> None:
            self._session.cancel_runs()
            self._workspace.restore(project.studies, project.current)
            if recovered:
                self._settle(None, State())
                recovered()
            else:
                self._settle(path, self._workspace.state)
            self._session.said.emit("Recovered your work." if recovered else f"Opened {path.name}.")
            (self._session.compared if self._workspace.results else self._session.opened).emit()

        def ask(project: Project) -> None:
            # What has just been saved may be the very file that was read.
            self.after_asking_to_save(
                partial(take, project), saved=partial(self.open, path, recovered)
            )

        self._session.began.emit()
        self._session.jobs.start("open project", f"Opening {path.name}", read, ask)

    def save(self, then: Then = lambda: None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._session.began.emit()
            self._write(self.path, then)

    def save_as(self, then: Then = lambda: None) -> None:
        name = self.path.name if self.path else f"project{PROJECT_SUFFIX}"
        with self._session.attempting():
            window, inputs = self._session.window, self._workspace.input_files()
            if path := files.ask_to_save(window, name, "Markerbench project", inputs):
                self._write(path, then)

    def after_asking_to_save(self, then: Then, saved: Then | None = None) -> None:
        """Go on once nothing would be lost, or the user accepts the loss.

        If they choose to save and that succeeds, `saved` is called in place of `then`.
        """
        if not self.modified:
            then()
            return
        dialog = Message(
            self._session.window,
            f"Save the changes to {self.path.name}?" if self.path else "Save your work first?",
            "A project file keeps your data sets, settings and results.",
        )
        # More may have changed during the save, so the question comes round again.
        save = partial(self.save, saved or partial(self.after_asking_to_save, then))

        def answer(action: Then) -> None:
            dialog.accept()
            action()

        dialog.buttons.insertWidget(0, button("Don’t save", partial(answer, then)))
        dialog.buttons.addWidget(button("Cancel", dialog.reject))
        dialog.buttons.addWidget(default := button("Save", partial(answer, save), "primary"))
        default.setDefault(True)
        default.setFocus()
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _write(self, path: Path, then: Then) -> None:
        state = self._workspace.state

        def done(_: None) -> None:
            # Another project may have been opened meanwhile, and this file is not its file.
            if any(self._workspace.entry(entry.key) for entry in state.entries):
                self._settle(path, state)
            self._session.said.emit(f"Saved {path}")
            then()

        work = partial(write_state, state, path)
        self._session.jobs.start(("save project", path), f"Saving {path.name}", work, done)

    def _forget_if_empty(self) -> None:
        """Or the next table to be opened would be saved over the last project."""
        if self.path and not self._workspace.state.entries:
            self._settle(None, State())

    def _settle(self, path: Path | None, saved: State) -> None:
        self.path, self._saved = path, saved.contents
        if path:
            preferences.remember_file(path)
        self.changed.emit()


def write_state(state: State, path: Path, job: Job) -> None:
    from markerbench.output.project_file import Project, Study, save_project

    studies = tuple(
        Study(
            entry.dataset,
            entry.settings,
            tuple(run.results for run in entry.runs),
            entry.runs.index(entry.run) if entry.run else None,
        )
        for entry in state.entries
    )
    current = next((i for i, entry in enumerate(state.entries) if entry.key == state.current), 0)
    with WRITING:
        job.check()
        save_project(Project(studies, current), path)
