"""Redraws a canvas on paper.

Marks are sized in device pixels, which at 600 dpi would make them specks and hairlines. This
device has the canvas's pixels, and passes all that is drawn on it to a painter of any scale.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPixmap,
    QPolygonF,
    QTextItem,
)

_IMAGE_DETAIL = 6  # image pixels to a canvas pixel: viewers blur a heat map of one pixel a cell


class Relay(QPaintDevice):
    def __init__(self, target: QPainter, size: QSize) -> None:
        super().__init__()
        self._engine = _Engine(target)
        self._measures = QImage(size, QImage.Format.Format_Mono)

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._measures.metric(metric)


class _Engine(QPaintEngine):
    def __init__(self, target: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target = target

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: object) -> None:
        """Each drawing call reads the state from the painter instead."""

    @contextmanager
    def _passing_on(self) -> Iterator[tuple[QPainter, QPainter]]:
        source, target = self.painter(), self._target
        target.save()
        if source.hasClipping():
            target.setClipRect(source.transform().mapRect(source.clipBoundingRect()))
        target.setOpacity(source.opacity())
        yield source, target
        target.restore()

    def drawPath(self, path: QPainterPath, filled: bool = True) -> None:
        with self._passing_on() as (source, target):
            pen = source.pen()
            pen.setWidthF(pen.widthF() or 1)
            pen.setCosmetic(False)
            target.setPen(pen)
            target.setBrush(source.brush() if filled else Qt.BrushStyle.NoBrush)
            target.drawPath(source.transform().map(path))

    def drawPolygon(self, points: Any, *details: Any) -> None:
        closed = details[-1] != QPaintEngine.PolygonDrawMode.PolylineMode
        path = QPainterPath()
        path.addPolygon(QPolygonF(list(map(QPointF, points))))
        if closed:
            path.closeSubpath()
        self.drawPath(path, closed)

    def drawTextItem(self, at: Any, item: QTextItem) -> None:
        with self._passing_on() as (source, target):
            target.setTransform(source.transform(), combine=True)
            target.setPen(source.pen().color())
            target.setFont(source.font())
            target.drawText(at, item.text())

    def drawImage(self, place: Any, image: Any, part: Any, flags: Any = None) -> None:
        with self._passing_on() as (source, target):
            cells = image.copy(QRectF(part).toRect())
            wanted = source.transform().mapRect(QRectF(place)).size() * _IMAGE_DETAIL
            width = cells.width() * math.ceil(wanted.width() / cells.width())
            height = cells.height() * math.ceil(wanted.height() / cells.height())
            target.setTransform(source.transform(), combine=True)
            target.drawImage(place, cells.scaled(width, height))

    def drawPixmap(self, place: Any, pixmap: Any, part: Any) -> None:
        self.drawImage(place, QPixmap(pixmap).toImage(), part)
