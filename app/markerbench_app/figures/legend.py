"""A legend. It has room of its own beside the plots, so it never covers data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from markerbench_app.figures.figure import Style
from markerbench_app.figures.text import Text, line_height

Mark = Literal["line", "dashes", "dot", "patch", "scale"]


@dataclass(frozen=True)
class Key:
    name: str
    colours: tuple[str, ...]  # one, or the steps of a scale
    mark: Mark


class Legend:
    """Keys in as many aligned columns as fit the width."""

    def __init__(self, keys: Sequence[Key], style: Style, width: float, *, stacked: bool) -> None:
        self._style = style
        self._line = line = line_height(style.font_size)
        texts = [Text.wrapped(key.name, style.font_size, width - self._indent(key)) for key in keys]
        widths = [self._indent(key) + text.width for key, text in zip(keys, texts, strict=True)]
        columns = [max(widths, default=0.0)]
        for count in range(2, 0 if stacked else len(keys) + 1):
            trial = [max(widths[first::count]) for first in range(count)]
            if sum(trial) + (count - 1) * line <= width:
                columns = trial
        self.width = sum(columns) + (len(columns) - 1) * line if keys else 0.0
        self.height = 0.0
        self._placed: list[tuple[Key, Text, QPointF]] = []
        for first in range(0, len(keys), len(columns)):
            across = texts[first : first + len(columns)]
            for at, text in enumerate(across):
                corner = QPointF(sum(columns[:at]) + at * line, self.height)
                self._placed.append((keys[first + at], text, corner))
            self.height += max(text.height for text in across) + 0.15 * line

    def _indent(self, key: Key) -> float:
        return self._line * {"scale": 4.4, "line": 1.5, "dashes": 1.5}.get(key.mark, 1.0)

    def paint(self, painter: QPainter, origin: QPointF) -> None:
        line = self._line
        for key, text, corner in self._placed:
            at = origin + corner
            text.paint(painter, at + QPointF(self._indent(key), 0), self._style.colours.ink)
            mark = QRectF(at.x(), at.y() + 0.2 * line, self._indent(key) - 0.4 * line, 0.6 * line)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(key.colours[0]))
            if key.mark == "dot":
                painter.drawEllipse(mark.center(), 0.26 * line, 0.26 * line)
            elif key.mark in ("line", "dashes"):
                pen = QPen(QColor(key.colours[0]), 0.15 * line)
                pen.setStyle(Qt.PenStyle.SolidLine if key.mark == "line" else Qt.PenStyle.DotLine)
                painter.setPen(pen)
                y = mark.center().y()
                painter.drawLine(QLineF(mark.left(), y, mark.right(), y))
            else:
                step = mark.width() / len(key.colours)
                for number, colour in enumerate(key.colours):
                    painter.setBrush(QColor(colour))
                    painter.drawRect(mark.adjusted(number * step, 0, 0, 0))
