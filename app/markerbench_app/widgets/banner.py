"""A message in a coloured strip, with room for a one-click fix."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from markerbench.notices import InputError
from markerbench_app.widgets.layouts import column, row
from markerbench_app.widgets.text import label, picture


class Banner(QFrame):
    def __init__(
        self, kind: Literal["info", "warning", "problem"], text: str = "", *fixes: QPushButton
    ) -> None:
        super().__init__()
        self.setProperty("look", kind)
        self.setAccessibleName(kind.capitalize())
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(
            column(picture(kind, 16)), self.message, *fixes, spacing=10, margins=(12, 8, 10, 8)
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.message.setText(text)
        if not text:
            self.hide()

    def say(self, text: str) -> None:
        """With nothing to say, the banner hides."""
        self.message.setText(text)
        self.setVisible(bool(text))

    @contextmanager
    def showing_input_errors(self) -> Iterator[None]:
        """Stop at a fault in the user's input and say it here; otherwise say nothing."""
        try:
            yield
        except InputError as error:
            self.say(str(error))
        else:
            self.say("")
