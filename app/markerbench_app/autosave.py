"""Unsaved work is kept on disk, and offered back after a crash.

Each window has a folder of its own, which it locks. A lock dies with its process, so a folder
that can be locked was left by a crash.
"""

from __future__ import annotations

import secrets
import shutil
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from markerbench.notices import InputError
from markerbench.suffixes import PROJECT_SUFFIX
from markerbench_app import preferences
from markerbench_app.jobs import Job
from markerbench_app.project import WRITING, write_state

if TYPE_CHECKING:
    from markerbench_app.session import Session

_DELAY_SECONDS = 15


class Shelter:
    """One window's folder."""

    def __init__(self, folder: Path) -> None:
        self.file = folder / f"unsaved{PROJECT_SUFFIX}"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # age alone frees no lock

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def empty(self) -> None:
        shutil.rmtree(self.file.parent, ignore_errors=True)

    def discard(self) -> None:
        self.empty()
        self.release()


class Autosave(QObject):
    offer_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._root = session, preferences.autosave_folder()
        self._own = Shelter(self._root / secrets.token_hex(8))
        self._kept: tuple[object, ...] | None = None  # the contents last written; None for none
        self._warned = False
        self._left = _left_by_crashes(self._root)
        self.timer = QTimer(self, singleShot=True, interval=1000 * _DELAY_SECONDS)
        self.timer.timeout.connect(self._keep)
        session.workspace.changed.connect(self._notice_change)
        session.project.changed.connect(self._notice_change)

    @property
    def offer(self) -> str:
        """Empty if there is nothing to recover."""
        if not self._left:
            return ""
        when = f"{self._left[-1][0]:%Y-%m-%d at %H:%M}"
        return f"Markerbench did not close properly. It kept your unsaved work from {when}."

    def recover(self) -> None:
        left = self._left[-1]

        def adopt() -> None:
            """Its file stays until the work is saved, in case of another crash."""
            if left in self._left:
                self._left.remove(left)
                self._session.jobs.cancel(self)
                with WRITING:
                    self._own.discard()
                self._own, self._kept = left[1], self._session.workspace.state.contents
                self.offer_changed.emit()

        self._session.project.open(left[1].file, recovered=adopt)

    def decline(self) -> None:
        self._left.pop()[1].discard()
        self.offer_changed.emit()

    def close(self) -> None:
        """Once all jobs have ended. Work that is still on offer is offered again next time."""
        self.timer.stop()
        self._own.discard()
        for _, shelter in self._left:
            shelter.release()

    def _notice_change(self) -> None:
        if self._session.project.modified:
            if not self.timer.isActive():
                self.timer.start()
        elif self._kept is not None:
            self._kept = None
            self._session.jobs.start(self, "", partial(_empty, self._own), lambda _: None)

    def _keep(self) -> None:
        state, shelter = self._session.workspace.state, self._own
        if not self._session.project.modified or state.contents == self._kept:
            return
        if self._session.jobs.is_running(self):
            self.timer.start()
            return

        def work(job: Job) -> None:
            try:
                self._root.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"Could not make {self._root}: {error.strerror}.") from error
            if not shelter.claim():
                raise InputError(f"Could not write in {self._root}.")
            write_state(state, shelter.file, job)

        self._kept = state.contents
        self._session.jobs.start(self, "", work, lambda _: None, self._warn)

    def _warn(self, error: InputError) -> None:
        self._kept = ()
        self.timer.start()
        if not self._warned:
            self._warned = True
            self._session.failed.emit(InputError(f"Autosave failed, so save your project. {error}"))


def _empty(shelter: Shelter, job: Job) -> None:
    with WRITING:
        job.check()
        shelter.empty()


def _left_by_crashes(root: Path) -> list[tuple[datetime, Shelter]]:
    """Newest last. They stay locked, so that no other window offers them too."""
    left = []
    for shelter in filter(Shelter.claim, map(Shelter, root.glob("*/"))):
        if shelter.file.is_file():
            left.append((datetime.fromtimestamp(shelter.file.stat().st_mtime), shelter))
        else:
            shelter.discard()
    return sorted(left, key=lambda each: each[0])
