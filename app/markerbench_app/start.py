"""The start page: open or drop a table, try an example, or go back to a recent file."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from markerbench.examples import EXAMPLES
from markerbench_app import preferences
from markerbench_app.importing import paste_table
from markerbench_app.session import Session
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.layouts import clear, column, frame, row, scrolling
from markerbench_app.widgets.text import describe, label, picture, shortened

_WIDTH = 820
_RECENT_SHOWN = 4


class StartPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        name = column(
            label("Markerbench", "display"),
            label("Compare classifiers and find the biomarkers that hold up.", "lead"),
            spacing=0,
        )
        self.examples = {
            key: _tile(example.title, example.summary, partial(session.open_example, key))
            for key, example in EXAMPLES.items()
        }
        self._recent = column(spacing=0)
        content = frame(
            column(
                row(picture("markerbench", 60), name, spacing=16),
                self._drop_zone(),
                column(label("OR TRY AN EXAMPLE", "section"), row(*self.examples.values())),
                self._recent,
                spacing=24,
            )
        )
        content.setFixedWidth(_WIDTH)
        centred = column(None, row(None, content, None), None, margins=(16, 16, 16, 24))
        self.setLayout(column(scrolling(frame(centred))))
        self.setTabOrder(self.open, self.paste)
        self.setTabOrder(self.paste, next(iter(self.examples.values())))

    def _drop_zone(self) -> QWidget:
        self.open = button("Open a table…", self._session.ask_to_open, "primary")
        self.paste = button("Paste a table", partial(paste_table, self._session))
        texts = (
            label("Drop a table here", "headline"),
            label(
                "CSV, text or Excel, with samples in rows or in columns. Projects open here too.",
                "muted",
            ),
            label("Your data stays on this computer.", "caption"),
        )
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        opener = row(None, self.open, self.paste, None, margins=(0, 8, 0, 6))
        return frame(column(*texts[:2], opener, texts[2], margins=(24, 30, 24, 24)), "drop")

    def showEvent(self, event: QShowEvent) -> None:
        clear(self._recent)
        paths = preferences.recent_files()[:_RECENT_SHOWN]
        if paths:
            self._recent.addLayout(row(label("RECENT", "section"), margins=(0, 0, 0, 6)))
        for path in paths:
            reopen = button(
                shortened(path.name, _WIDTH // 2),
                partial(self._session.open, [path]),
                "quiet",
                icon="table",
            )
            where = shortened(str(path.parent), _WIDTH // 3)
            self._recent.addLayout(row(reopen, None, label(where, "caption", wrap=False)))


def _tile(title: str, summary: str, action: Callable[[], object]) -> QPushButton:
    tile = button("", action, "tile")
    describe(tile, title)
    tile.setAccessibleDescription(summary)
    texts = (label(title, "title"), label(summary, "caption"))
    tile.setLayout(column(*texts, None, spacing=4, margins=(16, 14, 16, 8)))
    tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    tile.setFixedHeight(96)
    return tile
