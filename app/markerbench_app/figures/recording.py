"""Records what a canvas paints, so that any thread can paint it again at any scale.

Marks are sized in device pixels, which at 600 dpi would make them specks and hairlines. This device
has the canvas's pixels, and keeps each mark in them. Unlike a QPicture's, its steps are short
calls, between which the window's thread can run.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pyqtgraph.functions import ndarray_from_qimage, ndarray_to_qimage
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTextItem,
    QTransform,
)

from markerbench.arrays import Matrix
from markerbench_app.figures.text import figure_font

_MOST_CIRCLES = 4000  # in a PDF; no other thread can run while Qt compresses them
_PIXELS = QImage.Format.Format_ARGB32
_IMAGE_DETAIL = 6  # image pixels to a canvas pixel: viewers blur a heat map of one pixel a cell


@dataclass(frozen=True)
class Step:
    paint: Callable[[QPainter], None]
    clip: QRectF | None

    def replay(self, target: QPainter) -> None:
        target.save()
        if self.clip is not None:
            target.setClipRect(self.clip)
        self.paint(target)
        target.restore()


class Recorder(QPaintDevice):
    def __init__(self, size: QSize) -> None:
        super().__init__()
        self.engine = RecordingEngine()
        self._measures = QImage(size, QImage.Format.Format_Mono)

    def paintEngine(self) -> QPaintEngine:
        return self.engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._measures.metric(metric)


class RecordingEngine(QPaintEngine):
    """The painter hands out references to its own state, so each step keeps copies."""

    def __init__(self) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.steps: list[Step] = []
        self.letters: dict[bool, set[str]] = {}  # those written, by whether they are bold

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: object) -> None:
        """Each drawing call reads the state from the painter instead."""

    def _keep(self, paint: Callable[[QPainter], None]) -> None:
        source = self.painter()
        clip = source.transform().mapRect(source.clipBoundingRect())
        self.steps.append(Step(paint, clip if source.hasClipping() else None))

    def drawPath(self, path: QPainterPath, filled: bool = True) -> None:
        source = self.painter()
        pen, brush = QPen(source.pen()), QBrush(source.brush()) if filled else QBrush()
        pen.setWidthF(pen.widthF() or 1)
        pen.setCosmetic(False)
        in_pixels = source.transform().map(path)

        def paint(target: QPainter) -> None:
            target.setPen(pen)
            target.setBrush(brush)
            target.drawPath(in_pixels)

        self._keep(paint)

    def drawPolygon(self, points: Any, *details: Any) -> None:
        closed = details[-1] != QPaintEngine.PolygonDrawMode.PolylineMode
        path = QPainterPath()
        path.addPolygon(QPolygonF(list(map(QPointF, points))))
        if closed:
            path.closeSubpath()
        self.drawPath(path, closed)

    def draw_dots(self, pixels: Matrix, radius: float, colour: QColor) -> None:
        def paint(target: QPainter) -> None:
            is_pdf = target.paintEngine().type() == QPaintEngine.Type.Pdf
            draw = _draw_cloud if is_pdf and len(pixels) > _MOST_CIRCLES else _draw_circles
            draw(target, pixels, radius, colour)

        self._keep(paint)

    def drawTextItem(self, at: Any, item: QTextItem) -> None:
        source, text, start = self.painter(), item.text(), QPointF(at)
        transform, colour = QTransform(source.transform()), source.pen().color()
        points, bold = source.font().pointSizeF(), source.font().weight() > QFont.Weight.Normal
        self.letters.setdefault(bold, set()).update(text)

        def paint(target: QPainter) -> None:
            target.setTransform(transform, combine=True)
            target.setPen(colour)
            target.setFont(figure_font(points, bold=bold))  # Qt keeps glyphs thread by thread
            target.drawText(start, text)

        self._keep(paint)

    def drawImage(self, place: Any, image: Any, part: Any, flags: Any = None) -> None:
        transform, area = QTransform(self.painter().transform()), QRectF(place)
        cells = image.copy(QRectF(part).toRect()).convertToFormat(_PIXELS)
        wanted = transform.mapRect(area).size() * _IMAGE_DETAIL
        across = math.ceil(wanted.width() / cells.width())
        down = math.ceil(wanted.height() / cells.height())

        def paint(target: QPainter) -> None:
            # Not QImage.scaled, whose rounding shifts the cells away from their labels.
            colours = np.repeat(np.repeat(ndarray_from_qimage(cells), across, 1), down, 0)
            target.setTransform(transform, combine=True)
            target.drawImage(area, ndarray_to_qimage(colours, _PIXELS))

        self._keep(paint)


def _draw_circles(target: QPainter, pixels: Matrix, radius: float, colour: QColor) -> None:
    target.setPen(Qt.PenStyle.NoPen)
    target.setBrush(colour)
    for x, y in pixels:
        target.drawEllipse(QPointF(x, y), radius, radius)


def _draw_cloud(target: QPainter, pixels: Matrix, radius: float, colour: QColor) -> None:
    """The circles as one picture, which is also much quicker to open."""
    area = target.clipBoundingRect()
    shade = QImage((area.size() * _IMAGE_DETAIL).toSize(), QImage.Format.Format_Alpha8)
    shade.fill(0)
    with QPainter(shade) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(shade.width() / area.width(), shade.height() / area.height())
        painter.translate(-area.topLeft())
        _draw_circles(painter, pixels, radius, colour)
    alpha = ndarray_from_qimage(shade).astype(np.uint32)
    target.drawImage(area, ndarray_to_qimage(alpha << 24 | colour.rgb() & 0xFFFFFF, _PIXELS))
