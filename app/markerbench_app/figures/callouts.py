"""Names beside points, each where it hides least."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from markerbench.arrays import Matrix
from markerbench_app.figures.text import Text

_DIRECTIONS = ((0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_DISTANCES = (0.35, 1.0, 2.0, 3.3, 4.6, 5.9)  # lines of text


class Callouts:
    """All in the canvas's pixels. `dots` (2 x points) are the data, to be left in sight."""

    def __init__(self, named: Sequence[tuple[QPointF, Text]], dots: Matrix, room: QRectF) -> None:
        self._dots, self._room = dots, room
        self.placed: list[tuple[QPointF, Text, QRectF]] = []
        for point, text in named:
            if room.contains(point):
                self.placed.append((point, text, self._best_box(point, text)))

    def _best_box(self, point: QPointF, text: Text) -> QRectF:
        room, best, least = self._room, QRectF(), np.inf
        for distance in _DISTANCES:
            for across, down in _DIRECTIONS:
                reach = distance * text.height
                left = point.x() + across * reach + (across - 1) * text.width / 2
                top = point.y() + down * reach + (down - 1) * text.height / 2
                left = max(min(left, room.right() - text.width), room.left() + 2)
                top = max(min(top, room.bottom() - text.height), room.top())
                box = QRectF(left, top, text.width, text.height)
                if distance < least and (cost := distance + self._hidden(point, box)) < least:
                    best, least = box, cost
        return best

    def _hidden(self, point: QPointF, box: QRectF) -> float:
        """Another name counts for more than any number of points."""
        (x, y), wider = self._dots, box.adjusted(-4, -2, 4, 2)
        inside = (x > wider.left()) & (x < wider.right()) & (y > wider.top()) & (y < wider.bottom())
        clashes = sum(
            10 * wider.intersects(other)
            + (_crosses(_leader(point, box), other) or _crosses(_leader(start, other), box))
            for start, _, other in self.placed
        )
        return float(100 * clashes + 8 * np.log1p(inside.sum()))

    def paint(self, painter: QPainter, ink: str, muted: str) -> None:
        for point, text, box in self.placed:
            painter.setPen(QPen(QColor(muted), 0.04 * text.height))
            painter.drawLine(_leader(point, box))
            text.paint(painter, box.topLeft(), ink)


def _leader(point: QPointF, box: QRectF) -> QLineF:
    x = min(max(point.x(), box.left()), box.right())
    return QLineF(point, QPointF(x, min(max(point.y(), box.top()), box.bottom())))


def _crosses(line: QLineF, box: QRectF) -> bool:
    return any(box.contains(line.pointAt(step / 6)) for step in range(7))
