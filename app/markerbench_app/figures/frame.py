"""What surrounds a plot's data: title, grid, ticks and labels, and the room that they take."""

import re
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from markerbench_app.figures.callouts import Callouts
from markerbench_app.figures.plot import Plot
from markerbench_app.figures.text import UNLIMITED, Text, fitted, line_height, pitch, tallest

_LABEL_SHARE = 0.46  # of a plot's width or height, at most, for the names of categories
_MANY_ROWS = 15  # more may have smaller names


class Frame:
    """Laid out for one cell of a canvas. `inner` is what remains for the data."""

    def __init__(self, plot: Plot, cell: QRectF) -> None:
        self.plot, self.cell = plot, cell
        self._points = plot.style.font_size
        self._line = line_height(self._points)
        self._gap = 0.4 * self._line
        self._upright = False
        self._least_indent = self._least_top = 0.0
        self.inner = QRectF(cell)
        self._settle()

    def _settle(self) -> None:
        """Each side's labels depend on the room that the other side leaves."""
        for _ in range(3):
            before = self.inner
            self._lay_out()
            if self.inner == before:
                break

    @property
    def indent(self) -> float:
        return self.inner.left() - self.cell.left()

    @property
    def top(self) -> float:
        return self.inner.top() - self.cell.top()

    def indent_by(self, indent: float, top: float) -> None:
        if indent > self.indent or top > self.top:
            self._least_indent, self._least_top = indent, top
            self._settle()

    @staticmethod
    def least_height(plot: Plot, width: float) -> float:
        """Enough for every label at full size."""
        line, names = line_height(plot.style.font_size), plot.y.categories
        data = 5 * line
        if names and plot.y.ticks:
            points = plot.style.font_size * (0.81 if len(names) > _MANY_ROWS else 1)
            texts = [Text.wrapped(name, points, width * _LABEL_SHARE) for name in names]
            data = max(data, np.ptp(plot.y.span()) * (pitch(texts) + 0.4 * line))
        roomy = Frame(plot, QRectF(0, 0, width, data + 16 * line))
        return data + roomy.cell.height() - roomy.inner.height()

    def _lay_out(self) -> None:
        plot, cell, gap = self.plot, self.cell, self._gap
        self._title = Text.wrapped(plot.title, self._points, cell.width(), bold=True)
        self._x_label = Text.wrapped(plot.x.label, self._points, self.inner.width())
        self._y_label = Text.wrapped(plot.y.label, self._points, self.inner.height())
        self._x_ticks, self._y_ticks = self._ticks_below(), self._ticks_beside()
        below = [text.width if self._upright else text.height for _, text in self._x_ticks]
        overhang = 0.0
        if not plot.x.categories:
            overhang = max((text.width / 2 for _, text in self._x_ticks), default=0)
        left = max((text.width for _, text in self._y_ticks), default=0) + gap
        left += self._y_label.height + gap * bool(plot.y.label)
        bottom = max(below, default=0) + gap + self._x_label.height + gap * bool(plot.x.label)
        top = max(self._title.height + gap, self._least_top)
        self.inner = cell.adjusted(max(left, overhang, self._least_indent), top, -overhang, -bottom)
        self.inner.setSize(self.inner.size().expandedTo(QRectF(0, 0, 10, 10).size()))

    def _ticks_beside(self) -> list[tuple[float, Text]]:
        axis, height = self.plot.y, self.inner.height()
        marks = axis.marks(*self.plot.spans[1], min(height / (2.2 * self._line), 7))
        if not axis.categories:
            return self._labelled(marks)
        row = height / np.ptp(axis.span()) - 0.15 * self._line
        return self._labelled(marks, self.cell.width() * _LABEL_SHARE, row, as_rows=True)

    def _ticks_below(self) -> list[tuple[float, Text]]:
        axis, width = self.plot.x, self.inner.width()

        def measure(text: str) -> float:
            return Text.wrapped(text, self._points).width

        if not axis.categories:
            marks = axis.marks(*self.plot.spans[0], 7)
            widest = max((measure(text) for _, text in marks), default=0)
            marks = axis.marks(*self.plot.spans[0], min(width / (widest + 1.2 * self._line), 7))
            return self._labelled(marks)
        marks = axis.marks(0, 0, 0)
        slot, depth = width / len(axis.categories), self.cell.height() * _LABEL_SHARE
        words = [word for _, name in marks for word in re.split(r"\s|(?<=[-_])", name)]
        self._upright = max(map(measure, words), default=0) > slot - self._gap
        if self._upright:
            return self._labelled(marks, depth, slot, as_rows=True)
        return self._labelled(marks, slot - self._gap, depth)

    def _labelled(
        self,
        marks: list[tuple[float, str]],
        width: float = UNLIMITED,
        height: float = UNLIMITED,
        as_rows: bool = False,
    ) -> list[tuple[float, Text]]:
        names = [text for _, text in marks]
        texts = fitted(names, self._points, width, height, pitch if as_rows else tallest)
        return [(place, text) for (place, _), text in zip(marks, texts, strict=True)]

    @cached_property
    def callouts(self) -> Callouts:
        plot = self.plot
        named = [(plot.pixel(at.x(), at.y()), text) for at, text in plot.callouts]
        places = [each.places for each in plot.points if named]
        return Callouts(named, plot.pixels(np.vstack([np.empty((0, 2)), *places])), self.inner)

    def paint_in_front(self, painter: QPainter) -> None:
        plot, colours = self.plot, self.plot.style.colours
        for place, text, colour, anchor in plot.notes:
            if self.inner.contains(at := plot.pixel(place.x(), place.y())):
                left = min(at.x() - anchor[0] * text.width, self.cell.right() - text.width)
                at.setX(max(left, self.inner.left()))
                text.paint(painter, at, colour, (0, anchor[1]))
        self.callouts.paint(painter, colours.ink, colours.muted)

    def paint(self, painter: QPainter) -> None:
        plot, inner, gap, colours = self.plot, self.inner, self._gap, self.plot.style.colours
        grid = QPen(QColor(colours.line), plot.stroke * 0.6)
        rule = QPen(QColor(colours.muted), plot.stroke * 0.6)
        for place, text in self._x_ticks:
            x = plot.pixel(place, 0).x()
            if not plot.x.categories:
                painter.setPen(grid)
                painter.drawLine(QLineF(x, inner.top(), x, inner.bottom()))
                painter.setPen(rule)
                painter.drawLine(QLineF(x, inner.bottom(), x, inner.bottom() + gap / 2))
            anchor = (1.0, 0.5) if self._upright else (0.5, 0.0)
            at = QPointF(x, inner.bottom() + gap)
            ink = colours.ink if plot.x.categories else colours.muted
            text.paint(painter, at, ink, anchor, upright=self._upright)
        for place, text in self._y_ticks:
            y = plot.pixel(0, place).y()
            if not plot.y.categories:
                painter.setPen(grid)
                painter.drawLine(QLineF(inner.left(), y, inner.right(), y))
                painter.setPen(rule)
                painter.drawLine(QLineF(inner.left() - gap / 2, y, inner.left(), y))
            ink = colours.ink if plot.y.categories else colours.muted
            text.paint(painter, QPointF(inner.left() - gap, y), ink, (1, 0.5))
        painter.setPen(QPen(QColor(colours.muted), plot.stroke * 0.8, Qt.PenStyle.DashLine))
        for place in plot.x.references:
            if inner.left() <= (x := plot.pixel(place, 0).x()) <= inner.right():
                painter.drawLine(QLineF(x, inner.top(), x, inner.bottom()))
        for place in plot.y.references:
            if inner.top() <= (y := plot.pixel(0, place).y()) <= inner.bottom():
                painter.drawLine(QLineF(inner.left(), y, inner.right(), y))
        painter.setPen(rule)
        painter.drawLine(QLineF(inner.bottomLeft(), inner.bottomRight()))
        painter.drawLine(QLineF(inner.bottomLeft(), inner.topLeft()))
        middle, cell = inner.center(), self.cell
        start = min(inner.left(), cell.right() - self._title.width)
        self._title.paint(painter, QPointF(start, cell.top()), colours.ink)
        self._x_label.paint(painter, QPointF(middle.x(), cell.bottom()), colours.ink, (0.5, 1))
        at = QPointF(cell.left(), middle.y())
        self._y_label.paint(painter, at, colours.ink, (0.5, 0), upright=True)
