"""The drawing vocabulary: the marks that can be put on one pair of axes.

A mark with a `name` enters the legend. `hover` gives each point's tooltip, and `ids` the numbers
that the canvas reports when points are clicked or boxed in.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, qGray
from PySide6.QtWidgets import QGraphicsItem

from markerbench.arrays import Indices, Matrix, Vector
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.figure import Style
from markerbench_app.figures.legend import Key, Mark
from markerbench_app.figures.recording import RecordingEngine
from markerbench_app.figures.text import Text

EVERYWHERE = QRectF(0, 0, 1e5, 1e5)  # on a canvas
BOXES = "Boxes show the median and the middle half; whiskers reach up to 1.5 box lengths."
_DIVERGING = ("#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b")
_SEQUENTIAL = ("#f3f6fd", "#a9c4ea", "#4f86c6", "#1b3f8b")


@dataclass(frozen=True)
class Points:
    """Points that answer to the mouse."""

    places: Matrix  # points x 2
    hover: Sequence[str]
    ids: Indices | None


class Plot:
    def __init__(self, x: Axis, y: Axis, title: str, style: Style) -> None:
        self.x, self.y, self.title, self.style = x, y, title, style
        self.stroke = style.font_size / 7  # pixels; marks keep in step with the text
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.box.disableAutoRange()
        self.box.invertX(x.reverse)
        self.box.invertY(y.reverse != bool(y.categories))
        self.zoom: tuple[tuple[float, float], tuple[float, float]] | None = None
        self.narrowest = 22 if y.categories else 11  # lines of text; it sets the columns
        self.keys: list[Key] = []
        self.points: list[Points] = []
        self.notes: list[tuple[QPointF, Text, str, tuple[float, float]]] = []
        self.callouts: list[tuple[QPointF, Text]] = []

    @property
    def spans(self) -> tuple[tuple[float, float], tuple[float, float]]:
        return self.zoom or (self.x.span(), self.y.span())

    def pixel(self, x: float, y: float) -> QPointF:
        """Where a place on the axes lies on the canvas."""
        return QPointF(self.box.mapViewToScene(QPointF(x, y)))

    def pixels(self, places: Matrix) -> Matrix:
        """From points x 2 on the axes to 2 x points on the canvas."""
        return np.asarray(pg.transformCoordinates(self.box.childGroup.sceneTransform(), places.T))

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        name: str = "",
        *,
        dashed: bool = False,
        weight: float = 1.4,
    ) -> None:
        pen = self._pen(colour, weight, dashed)
        path = pg.arrayToQPath(self.x.place(x), self.y.place(y), connect="finite")
        self._add(_Shape(path, pen, None))
        self._key(name, colour, "dashes" if dashed else "line")

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> None:
        along = self.x.place(x)
        across = np.r_[self.y.place(low), self.y.place(high)[::-1]]
        outline = pg.arrayToQPath(np.r_[along, along[::-1]], across)
        self._add(_Shape(outline, QPen(Qt.PenStyle.NoPen), self._ink(colour, 0.16)))

    def scatter(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        name: str = "",
        *,
        hover: Sequence[str] = (),
        ids: Indices | None = None,
        size: float = 1.0,
    ) -> None:
        places = np.column_stack([self.x.place(x), self.y.place(y)])
        known = places[np.isfinite(places).all(axis=1)]
        if len(known):
            self._add(_Dots(known, 4.4 * self.stroke * size, self._ink(colour, 0.72)))
        self.points.append(Points(places, hover, ids))
        self._key(name, colour, "dot")

    def box_plot(
        self,
        place: float,
        values: Vector,
        colour: str,
        name: str = "",
        *,
        hover: Sequence[str] = (),
        ids: Indices | None = None,
        width: float = 0.6,
    ) -> None:
        """At a place on the category axis: quartiles, whiskers within 1.5 IQR, and every point."""
        known = values[np.isfinite(values)]
        if not known.size:
            return
        low, median, high = np.percentile(known, [25, 50, 75])
        axis = self.x if self.y.categories else self.y
        places, (first, third) = axis.place(known), axis.place([low, high])
        reach = 1.5 * (third - first)  # on the axis's scale, as it is read
        within = np.r_[low, high, known[(places >= first - reach) & (places <= third + reach)]]
        left, right = place - width / 2, place + width / 2
        box = self._block(left, right, low, high)
        self._add(_Shape(box, self._pen(colour, 0.9), self._ink(colour, 0.14)))
        whiskers = [within.min(), low, np.nan, high, within.max()]
        self.line(*self._oriented([place] * 5, whiskers), colour, weight=0.9)
        # Steps of the golden ratio spread the points evenly, and the same way every time.
        spread = ((np.arange(len(values)) * 0.618034 + 0.5) % 1 - 0.5) * width * 0.7
        x, y = self._oriented(place + spread, values)
        self.scatter(x, y, colour, name, hover=hover, ids=ids, size=0.75)
        middle = self._oriented([left, right], [median, median])
        self.line(*middle, self.style.colours.ink, weight=1.3)

    def bars(
        self,
        places: ArrayLike,
        heights: ArrayLike,
        colour: str,
        name: str = "",
        *,
        width: float = 0.7,
    ) -> None:
        """From zero; they lie on their side if the y axis holds the categories."""
        path = QPainterPath()
        for place, height in zip(np.atleast_1d(places), np.atleast_1d(heights), strict=True):
            path.addPath(self._block(place - width / 2, place + width / 2, 0, height))
        self._add(_Shape(path, QPen(Qt.PenStyle.NoPen), self._ink(colour, 0.9)))
        self._key(name, colour, "patch")

    def heat_map(self, values: Matrix, name: str, limits: tuple[float, float]) -> None:
        """Rows along y and columns along x. Limits on both sides of zero give two hues."""
        low, high = limits
        scale = pg.ColorMap(None, _DIVERGING if low < 0 < high else _SEQUENTIAL)
        image = pg.ImageItem(values, axisOrder="row-major", levels=limits, autoDownsample=False)
        image.setLookupTable(scale.getLookupTable(nPts=256))
        image.setRect(QRectF(-0.5, -0.5, values.shape[1], values.shape[0]))
        self._add(image)
        for axis, count in zip((self.y, self.x), values.shape, strict=True):
            axis.limits = (-0.5, count - 0.5)
        steps = tuple(colour.name() for colour in scale.getLookupTable(nPts=24, mode="qcolor"))
        ends = f"{low:.3g} to {high:.3g}".replace("-", "−")
        self.keys.append(Key(f"{name}, {ends}", steps, "scale"))

    def reference(self, *, x: float | None = None, y: float | None = None, name: str = "") -> None:
        """A dashed line right across the plot."""
        for axis, value in ((self.x, x), (self.y, y)):
            if value is not None:
                axis.references.append(float(axis.place([value])[0]))
        self._key(name, self.style.colours.muted, "dashes")

    def note(
        self,
        x: float,
        y: float,
        text: str,
        colour: str = "",
        anchor: tuple[float, float] = (0.5, 0.5),
    ) -> None:
        """Text at a point of the data; `anchor` is as in `Text.paint`."""
        at = QPointF(self.x.place([x])[0], self.y.place([y])[0])
        block = Text.wrapped(text, self.style.font_size)
        self.notes.append((at, block, colour or self.style.colours.ink, anchor))

    def call_out(self, x: float, y: float, name: str) -> None:
        """Name a point, clear of the other points and names."""
        at = QPointF(self.x.place([x])[0], self.y.place([y])[0])
        self.callouts.append((at, Text.wrapped(name, self.style.font_size)))

    def _oriented(self, places: ArrayLike, values: ArrayLike) -> tuple[ArrayLike, ArrayLike]:
        return (values, places) if self.y.categories else (places, values)

    def _block(self, left: float, right: float, low: float, high: float) -> QPainterPath:
        x, y = self._oriented([left, right], [low, high])
        corners = map(QPointF, self.x.place(x), self.y.place(y))
        path = QPainterPath()
        path.addPolygon(QPolygonF(QRectF(next(corners), next(corners))))
        path.closeSubpath()
        return path

    def _add(self, item: Any) -> None:
        self.box.addItem(item, ignoreBounds=True)

    def _key(self, name: str, colour: str, mark: Mark) -> None:
        if name:
            self.keys.append(Key(name, (self._ink(colour).name(),), mark))

    def _ink(self, colour: str, opacity: float = 1.0) -> QColor:
        """Dark colours are lightened on a dark ground."""
        ink = QColor(colour)
        if QColor(self.style.colours.surface).lightnessF() < 0.5 and ink.lightnessF() < 0.56:
            shade = ink.hslHueF(), min(ink.hslSaturationF(), 0.75)
            ink = QColor.fromHslF(*shade, 0.56)
            if qGray(ink.rgb()) < 110:  # blues look darker than other hues of their lightness
                ink = QColor.fromHslF(*shade, 0.7)
        ink.setAlphaF(opacity)
        return ink

    def _pen(self, colour: str, weight: float, dashed: bool = False) -> QPen:
        pen = QPen(self._ink(colour), weight * self.stroke)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dashed:
            pen.setDashPattern([4, 3])
        return pen


class _Dots(pg.ScatterPlotItem):  # type: ignore[misc]
    """Stamped from a picture on screen, and recorded all at once, as circles, for paper."""

    def __init__(self, places: Matrix, size: float, colour: QColor) -> None:
        self._places, self._size, self._colour = places, size, colour
        super().__init__(pos=places, size=size, pen=None, brush=colour)

    def paint(self, painter: QPainter, *details: object) -> None:
        if isinstance(engine := painter.paintEngine(), RecordingEngine):
            pixels = pg.transformCoordinates(painter.transform(), self._places.T).T
            engine.draw_dots(pixels, self._size / 2, self._colour)
        else:
            super().paint(painter, *details)


class _Shape(QGraphicsItem):
    """A path in the data's units, with a pen in pixels that scales with the screen's density."""

    def __init__(self, path: QPainterPath, pen: QPen, fill: QColor | None) -> None:
        super().__init__()
        self._path, self._pen, self._fill = path, pen, fill

    def boundingRect(self) -> QRectF:
        return self.mapRectFromScene(EVERYWHERE)

    def paint(self, painter: QPainter, *_: object) -> None:
        in_pixels = painter.transform().map(self._path)
        painter.resetTransform()
        painter.setPen(self._pen)
        painter.setBrush(Qt.BrushStyle.NoBrush if self._fill is None else self._fill)
        painter.drawPath(in_pixels)
