"""Work on background threads. The threads never touch widgets: a timer collects what they leave.

They are Python's threads, because Qt's have stacks too small for OpenBLAS on macOS.
"""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from markerbench.notices import InputError

Outcome = TypeVar("Outcome")
_current: ContextVar["Job"] = ContextVar("job")


@dataclass(frozen=True)
class Status:
    text: str  # empty for work that the user need not know about
    fraction: float | None = None
    seconds_left: float | None = None


class Job:
    """The work may replace `status`, and should stop early once `cancelled` is set."""

    def __init__(
        self,
        text: str,
        work: Callable[["Job"], Any],
        done: Callable[[Any], object],
        refused: Callable[[InputError], object] | None,
    ) -> None:
        self.status = Status(text)
        self.cancelled = threading.Event()
        self._stop: Callable[[], object] = lambda: None
        self.done, self.refused = done, refused
        self.errands: deque[Callable[[], object]] = deque()  # for the GUI thread to run
        self.outcome: Any = None
        self.error: BaseException | None = None
        self.thread = threading.Thread(target=self._attempt, args=(work,), name=text or None)

    def when_cancelled(self, stop: Callable[[], object]) -> None:
        """For work that has its own way of being stopped."""
        self._stop = stop
        if self.cancelled.is_set():
            stop()

    def check(self) -> None:
        """End the work here if it has been cancelled."""
        if self.cancelled.is_set():
            raise CancelledError

    def cancel(self) -> None:
        self.cancelled.set()
        self._stop()

    def _attempt(self, work: Callable[["Job"], Any]) -> None:
        _current.set(self)
        try:
            self.outcome = work(self)
        except BaseException as error:
            self.error = error


def on_gui_thread(errand: Callable[[], Outcome]) -> Outcome:
    """For what only that thread can do. A job waits for the answer; outside one, it is a call."""
    job = _current.get(None)
    if job is None:
        return errand()
    answer: Future[Outcome] = Future()

    def run() -> None:
        try:
            answer.set_result(errand())
        except Exception as error:
            answer.set_exception(error)

    job.errands.append(run)
    while not wait([answer], timeout=0.05).done:
        job.check()
    return answer.result()


@contextmanager
def gui_paused() -> Iterator[None]:
    """Inside a job, around Qt calls that connect or disconnect signals. Keep it short.

    Qt guards all connections with one pool of locks. The GUI thread holds one while it destroys a
    widget, and then asks for Python's lock; a worker that has Python's and asks for Qt's would
    freeze the app.
    """
    paused, resume = threading.Event(), threading.Event()

    def pause() -> None:
        paused.set()
        resume.wait()

    try:
        if job := _current.get(None):
            job.errands.append(pause)
            while not paused.wait(0.05):
                job.check()
        yield
    finally:
        resume.set()


class Jobs(QObject):
    changed = Signal()  # something started, progressed or ended
    failed = Signal(object)  # the exception

    def __init__(self) -> None:
        super().__init__()
        self._wanted: dict[Hashable, Job] = {}
        self._dropped: list[Job] = []
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._collect)

    def start(
        self,
        slot: Hashable,
        text: str,
        work: Callable[[Job], Outcome],
        done: Callable[[Outcome], object],
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        """Run `work`, then `done` on the GUI thread. This cancels any job in the same slot.

        An `InputError` goes to `refused` if that is given. Any other failure goes to `failed`.
        """
        self.cancel(slot)
        job = self._wanted[slot] = Job(text, work, done, refused)
        job.thread.start()
        self._timer.start()
        self.changed.emit()

    def cancel(self, slot: Hashable) -> None:
        """Whatever the job still returns or raises is dropped."""
        if job := self._wanted.pop(slot, None):
            job.cancel()
            self._dropped.append(job)
            self.changed.emit()

    def is_running(self, slot: Hashable) -> bool:
        return slot in self._wanted

    @property
    def idle(self) -> bool:
        return not self._wanted and not self._dropped

    def foremost(self) -> tuple[Hashable, Status] | None:
        """The newest job that has something to say."""
        jobs = reversed(self._wanted.items())
        return next(((slot, job.status) for slot, job in jobs if job.status.text), None)

    def close(self) -> None:
        for slot in list(self._wanted):
            self.cancel(slot)
        for job in self._dropped:
            job.thread.join()
        self._collect()

    def _collect(self) -> None:
        self._dropped = [job for job in self._dropped if job.thread.is_alive()]
        if self.idle:
            self._timer.stop()
        for slot, job in list(self._wanted.items()):
            # Only those waiting now, so that the window gets its turn between a job's errands.
            for _ in range(len(job.errands)):
                if self._wanted.get(slot) is job:
                    job.errands.popleft()()
            if self._wanted.get(slot) is job and not (job.thread.is_alive() or job.errands):
                del self._wanted[slot]
                self.changed.emit()
                if job.error is None:
                    job.done(job.outcome)
                elif job.refused and isinstance(job.error, InputError):
                    job.refused(job.error)
                else:
                    self.failed.emit(job.error)
        self.changed.emit()
