"""The status bar: what is going on, how long it will take, and Cancel."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from markerbench_app.jobs import Jobs
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.layouts import frame, row
from markerbench_app.widgets.text import label

_STEPS = 1000


def duration(seconds: float) -> str:
    """No more exact than an estimate can be."""
    if seconds < 15:
        return f"{max(round(seconds), 1)} s"
    if seconds < 55:
        return f"{round(seconds, -1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class StatusBar(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.text = label(look="caption", wrap=False)
        self.text.setMinimumWidth(1)
        self.progress = QProgressBar()
        self.progress.setAccessibleName("Progress")
        self.progress.setTextVisible(False)
        self.progress.setFixedWidth(220)
        self.cancel = button("Cancel", self.cancel_foremost)
        self._last_said = ""
        parts = row(self.text, None, self.progress, self.cancel, spacing=12, margins=(12, 0, 8, 0))
        self.addWidget(frame(parts), 1)
        self.setSizeGripEnabled(False)
        self.setFixedHeight(32)
        jobs.changed.connect(self._refresh)
        self._refresh()

    def say(self, text: str) -> None:
        """Shown whenever no job has more to say."""
        self._last_said = text
        self._refresh()

    def cancel_foremost(self) -> None:
        if foremost := self._jobs.foremost():
            self._jobs.cancel(foremost[0])
            self.say("Cancelled.")

    def _refresh(self) -> None:
        foremost = self._jobs.foremost()
        self.progress.setVisible(foremost is not None)
        self.cancel.setVisible(foremost is not None)
        if foremost is None:
            self.text.setText(self._last_said)
            return
        status = foremost[1]
        left = status.seconds_left
        self.text.setText(status.text + ("" if left is None else f", about {duration(left)} left"))
        self.progress.setMaximum(0 if status.fraction is None else _STEPS)
        self.progress.setValue(round((status.fraction or 0) * _STEPS))
