"""The surface that a figure is drawn on: its plots, title and legend, and the mouse."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QRubberBand, QToolTip, QWidget

from markerbench.arrays import Matrix
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.figure import Figure, Style
from markerbench_app.figures.frame import Frame
from markerbench_app.figures.legend import Legend
from markerbench_app.figures.plot import EVERYWHERE, Plot, Points
from markerbench_app.figures.text import Footnotes, Text, line_height
from markerbench_app.widgets.text import tooltip

SIMULATED = "Simulated data"
_LONGEST_CATEGORY = 21  # lines of text, which wrap once at 85 mm
_REACH = 8  # pixels from the pointer to a point


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Dragging zooms, or picks points if `selects` is set. A double click zooms out."""

    picked = Signal(list)  # the ids of the points that were clicked or boxed in

    def __init__(self) -> None:
        self._plots: list[Plot] = []
        super().__init__()
        self.selects = False
        self._frames: list[Frame] = []
        self._layers = [_Layer(self._paint_behind, -1000), _Layer(self._paint_notes, 1000)]
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self)
        self._pressed: QPoint | None = None
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        for layer in self._layers:
            self.scene().addItem(layer)
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)

    def plot(self, x: Axis | str, y: Axis | str, title: str = "") -> Plot:
        """Add a pair of axes. Several become small multiples, in as many columns as fit."""
        x, y = (Axis(axis) if isinstance(axis, str) else axis for axis in (x, y))
        for axis in (x, y):
            names = axis.categories
            axis.categories = [self.footnotes.shortened(name, _LONGEST_CATEGORY) for name in names]
        plot = Plot(x, y, title, self.look)
        self._plots.append(plot)
        self.scene().addItem(plot.box)
        return plot

    def group_colour(self, group: str) -> str:
        return {**self.figure.groups, **self.look.groups}[group]

    def show_figure(self, figure: Figure, style: Style) -> None:
        for plot in self._plots:
            self.scene().removeItem(plot.box)
        self.figure, self.look, self._plots = figure, style, []
        self._line = line_height(style.font_size)
        self.footnotes = Footnotes(style.font_size)
        self.setBackground(style.colours.surface)
        self.setAccessibleName(figure.title)
        self.setAccessibleDescription(figure.caption)
        figure.draw(self)
        self._x_label = self._shared_label([plot.x for plot in self._plots])
        self._y_label = self._shared_label([plot.y for plot in self._plots])
        self._arrange()

    @staticmethod
    def _shared_label(axes: list[Axis]) -> str:
        """Small multiples give a label that they all have to the canvas, which writes it once."""
        if len(axes) < 3 or len({axis.label for axis in axes}) > 1:
            return ""
        label = axes[0].label
        for axis in axes:
            axis.label = ""
        return label

    def height_for(self, width: float, tallest_plot: float = math.inf) -> int:
        """The height that gives the plots their shape and every label its room."""
        area = self._lay_out_around(QRectF(0, 0, width, 0))
        rows, _, plot_width = self._grid(area.width())
        least = max(Frame.least_height(plot, plot_width) for plot in self._plots)
        plot_height = max(least, min(plot_width * self.figure.shape, tallest_plot))
        beside = self._legend.height if self.look.legend == "right" else 0
        height = max(rows * (plot_height + self._line) - self._line, beside) - area.height()
        self._lay_out_around(QRectF(self.rect()))
        return math.ceil(height)

    def _grid(self, width: float) -> tuple[int, int, float]:
        """Rows, columns and the width of a plot."""
        narrowest = max(plot.narrowest for plot in self._plots) * self._line
        most = min(max(int(width / narrowest), 1), self.figure.most_columns)
        rows = math.ceil(len(self._plots) / most)
        columns = math.ceil(len(self._plots) / rows)
        return rows, columns, (width + self._line) / columns - self._line

    def _lay_out_around(self, whole: QRectF) -> QRectF:
        """Place all that is outside the plots, and return what is left for them."""
        area, gap, style = self._surround(whole), 0.4 * self._line, self.look
        x_label = Text.wrapped(self._x_label, style.font_size, area.width())
        y_label = Text.wrapped(self._y_label, style.font_size)
        left, bottom = (text.height + gap * bool(text.lines) for text in (y_label, x_label))
        plots = area.adjusted(left, 0, 0, -bottom)
        below = QPointF(plots.center().x() + self._line, area.bottom())
        beside = QPointF(area.left(), plots.center().y())
        self._writing += [
            partial(x_label.paint, at=below, colour=style.colours.ink, anchor=(0.5, 1)),
            partial(
                y_label.paint, at=beside, colour=style.colours.ink, anchor=(0.5, 0), upright=True
            ),
        ]
        return plots

    def _surround(self, whole: QRectF) -> QRectF:
        """Place the title, the legend and the footnotes."""
        style, gap = self.look, 0.5 * self._line
        area = whole.adjusted(gap / 2, gap / 2, -gap / 2, -gap / 2)
        title = Text.wrapped(style.title, style.font_size * 1.15, area.width(), bold=True)
        self._writing = [partial(title.paint, at=area.topLeft(), colour=style.colours.ink)]
        area.adjust(0, title.height + gap * bool(style.title), 0, 0)
        for text, side in ((SIMULATED * self.figure.simulated, 1), (str(self.footnotes), 0)):
            note = Text.wrapped(text, style.font_size * 0.9, area.width())
            at = area.bottomRight() if side else area.bottomLeft()
            self._writing += [
                partial(note.paint, at=at, colour=style.colours.muted, anchor=(side, 1))
            ]
            area.adjust(0, 0, 0, -note.height - gap / 2 * bool(text))
        keys = list(dict.fromkeys(key for plot in self._plots for key in plot.keys))
        keys = [] if style.legend == "none" else keys
        beside = style.legend == "right"
        legend = Legend(keys, style, area.width() * (0.36 if beside else 1), stacked=beside)
        self._legend, gap = legend, gap * bool(keys)
        centred = area.center().x() - legend.width / 2
        if beside:
            self._legend_at = QPointF(area.right() - legend.width, area.top() + gap)
            return area.adjusted(0, 0, -legend.width - gap, 0)
        if style.legend == "above":
            self._legend_at = QPointF(centred, area.top())
            return area.adjusted(0, legend.height + gap, 0, 0)
        self._legend_at = QPointF(centred, area.bottom() - legend.height)
        return area.adjusted(0, 0, 0, -legend.height - gap)

    def _arrange(self) -> None:
        area = self._lay_out_around(QRectF(self.rect()))
        rows, columns, width = self._grid(area.width())
        height = (area.height() + self._line) / rows - self._line
        self._frames = []
        for number, plot in enumerate(self._plots):
            down, across = divmod(number, columns)
            cell = QRectF(area.left(), area.top(), width, height)
            cell.translate(across * (width + self._line), down * (height + self._line))
            self._frames.append(Frame(plot, cell))
        # Small multiples line up.
        indent = max(frame.indent for frame in self._frames)
        top = max(frame.top for frame in self._frames)
        for frame in self._frames:
            frame.indent_by(indent, top)
            box, spans = frame.plot.box, frame.plot.spans
            box.setGeometry(frame.inner)
            box.setRange(xRange=spans[0], yRange=spans[1], padding=0)
            box.updateMatrix()
        self.viewport().update()

    def _paint_behind(self, painter: QPainter) -> None:
        if self._plots:
            for frame in self._frames:
                frame.paint(painter)
            self._legend.paint(painter, self._legend_at)
            for write in self._writing:
                write(painter)

    def _paint_notes(self, painter: QPainter) -> None:
        for frame in self._frames:
            frame.paint_in_front(painter)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._plots:
            self._arrange()

    def sizeHint(self) -> QSize:
        return QSize(0, self.minimumHeight())

    def close(self) -> bool:
        return QWidget.close(self)  # pyqtgraph's own removes the viewport, which crashes PySide

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the page scrolls

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed is not None:
            self._band.setGeometry(QRect(self._pressed, at).normalized())
            self._band.show()
            return
        points, index = self._nearest(at) or (None, 0)
        text = points.hover[index] if points and len(points.hover) else ""
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, self._pressed = self._pressed, None
        self._band.hide()
        if start is None:
            return
        box = QRectF(QPointF(start), event.position()).normalized()
        if min(box.width(), box.height()) < _REACH:
            points, index = self._nearest(start) or (None, 0)
            self.picked.emit([int(points.ids[index])] if points and points.ids is not None else [])
        elif self.selects:
            self.picked.emit(self._boxed_in(start, box))
        else:
            self._zoom(start, box)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for plot in self._plots:
            plot.zoom = None
        self._arrange()

    def _plots_at(self, at: QPoint) -> list[Plot]:
        return [frame.plot for frame in self._frames if frame.cell.contains(at)]

    def _on_screen(self, at: QPoint) -> list[tuple[Points, Matrix]]:
        """The points of the plot under the pointer, with their pixels."""
        return [
            (points, plot.pixels(points.places))
            for plot in self._plots_at(at)
            for points in plot.points
        ]

    def _nearest(self, at: QPoint) -> tuple[Points, int] | None:
        nearest, reach = None, float(_REACH)
        for points, (x, y) in self._on_screen(at):
            distances = np.hypot(x - at.x(), y - at.y())
            if (distances < reach).any():
                index = int(np.nanargmin(distances))
                nearest, reach = (points, index), distances[index]
        return nearest

    def _boxed_in(self, start: QPoint, box: QRectF) -> list[int]:
        ids: list[int] = []
        for points, (x, y) in self._on_screen(start):
            if points.ids is not None:
                across = (x >= box.left()) & (x <= box.right())
                ids += points.ids[across & (y >= box.top()) & (y <= box.bottom())].tolist()
        return ids

    def _zoom(self, start: QPoint, box: QRectF) -> None:
        for plot in self._plots_at(start):
            seen = plot.box.mapSceneToView(box).boundingRect()
            plot.zoom = (
                plot.x.span() if plot.x.categories else (seen.left(), seen.right()),
                plot.y.span() if plot.y.categories else (seen.top(), seen.bottom()),
            )
        self._arrange()


class _Layer(QGraphicsItem):
    """Paints in the canvas's own pixels, behind the data or in front."""

    def __init__(self, painting: Callable[[QPainter], None], depth: float) -> None:
        super().__init__()
        self._painting = painting
        self.setZValue(depth)

    def boundingRect(self) -> QRectF:
        return EVERYWHERE

    def paint(self, painter: QPainter, *_: object) -> None:
        self._painting(painter)
