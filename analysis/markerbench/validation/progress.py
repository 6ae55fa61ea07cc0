"""How a run reports its progress, and how it is stopped."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from markerbench.methods.training import Cancelled

__all__ = ["Cancelled", "Monitor", "Progress"]

_REPORT_EVERY = 0.05  # seconds


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int  # model fits, over the whole run
    total: int
    seconds_left: float | None


class Monitor:
    """Belongs to one run. `report` is called from worker threads; `cancel` from any."""

    def __init__(self, report: Callable[[Progress], object] = lambda _: None) -> None:
        self.stop = np.zeros(1, dtype=bool)  # an array, so that running kernels see it change
        self._report = report
        self._lock = threading.Lock()
        self._stage, self._done, self._total = "", 0, 0
        self._timed_from: tuple[float, int] | None = None
        self._reported = 0.0

    def cancel(self) -> None:
        self.stop[0] = True

    def check(self) -> None:
        if self.stop[0]:
            raise Cancelled

    def expect(self, fits: int) -> None:
        self._total = fits

    def begin(self, stage: str, fits: int = 0) -> None:
        self.check()
        self._stage, self._total = stage, max(self._total, self._done + fits)
        self._report(self._progress(time.monotonic()))

    def count_fit(self) -> None:
        self.check()
        with self._lock:
            self._done += 1
            now = time.monotonic()
            # The first fits may have waited for the compiler, so they say nothing of the pace.
            if self._timed_from is None and self._done >= 10:
                self._timed_from = now, self._done
            if now - self._reported >= _REPORT_EVERY:
                self._reported = now
                self._report(self._progress(now))

    def _progress(self, now: float) -> Progress:
        total, left = max(self._total, self._done), None
        if self._timed_from and self._done >= self._timed_from[1] + 10:
            started, skipped = self._timed_from
            left = (now - started) / (self._done - skipped) * (total - self._done)
        return Progress(self._stage, self._done, total, left)
