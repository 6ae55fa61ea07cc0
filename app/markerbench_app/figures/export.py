"""Figures as PDF, SVG, PNG and TIFF, at a size in millimetres and always on white."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from markerbench.notices import InputError
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.figure import Figure, Style
from markerbench_app.figures.recording import Recorder
from markerbench_app.jobs import gui_paused, on_gui_thread

FORMATS = {"pdf": "PDF", "svg": "SVG", "png": "PNG", "tiff": "TIFF"}
SCREEN_DPI = 96
_MM_PER_INCH = 25.4
_PRINTED = Style(font_size=7.5)  # 10 pixels: Qt rounds font sizes to whole ones


@dataclass(frozen=True)
class Paper:
    width_mm: float = 85
    dpi: int = 600  # of PNG and TIFF
    style: Style = _PRINTED


SINGLE_COLUMN = Paper()


def figure_bytes(figure: Figure, format: str, paper: Paper = SINGLE_COLUMN) -> bytes:
    return Drawing(figure, paper).file(format)


def figure_image(figure: Figure, paper: Paper = SINGLE_COLUMN) -> QImage:
    return Drawing(figure, paper).image()


class Drawing:
    """A figure laid out for paper. A job may make and use one."""

    def __init__(self, figure: Figure, paper: Paper) -> None:
        self.figure, self._dpi = figure, paper.dpi
        on_gui_thread(partial(self._record, paper))

    def _record(self, paper: Paper) -> None:
        QImageWriter.supportedImageFormats()  # loads the plug-ins, which a worker must not
        inches = paper.width_mm / _MM_PER_INCH
        width = round(inches * SCREEN_DPI)
        canvas = Canvas()
        try:
            canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            canvas.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            canvas.show_figure(self.figure, paper.style)
            canvas.setFixedSize(width, canvas.height_for(width))
            canvas.show()
            self._pixels, recorder = canvas.rect(), Recorder(canvas.size())
            with QPainter(recorder) as painter:
                canvas.scene().render(painter, self._pixels, self._pixels)
        finally:
            canvas.hide()
            canvas.deleteLater()
        self._steps, self._letters = recorder.engine.steps, recorder.engine.letters
        self.shape = self._pixels.height() / width
        self._inches = QSizeF(inches, inches * self.shape)

    def file(self, format: str) -> bytes:
        """Made in memory, because Qt's writers do not all report a failed write."""
        if format == "svg":
            from markerbench_app.figures.svg_fonts import with_fonts  # fontTools is slow to load

            with gui_paused():  # the SVG writer connects to its buffer
                svg = _written(self._write_svg)
            return with_fonts(svg, self._letters)
        return _written(self._write_pdf if format == "pdf" else partial(self._write_image, format))

    def image(self) -> QImage:
        image = QImage((self._inches * self._dpi).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        self._paint(image, image.width())
        # Only now, or the text would have been scaled twice.
        dots_per_metre = round(1000 * self._dpi / _MM_PER_INCH)
        image.setDotsPerMeterX(dots_per_metre)
        image.setDotsPerMeterY(dots_per_metre)
        return image

    def _write_image(self, format: str, buffer: QBuffer) -> None:
        writer = QImageWriter(buffer, format.encode())
        if format == "tiff":
            writer.setCompression(1)  # LZW
        if not writer.write(self.image()):
            raise InputError(f"Could not make a {format.upper()} file: {writer.errorString()}.")

    def _write_pdf(self, buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setTitle(self.figure.title)
        writer.setCreator("Markerbench")
        writer.setResolution(SCREEN_DPI)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(self._inches, QPageSize.Unit.Inch, "", exactly))
        writer.setPageMargins(QMarginsF())
        self._paint(writer, self._inches.width() * SCREEN_DPI)

    def _write_svg(self, buffer: QBuffer) -> None:
        writer = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
        writer.setOutputDevice(buffer)
        writer.setTitle(self.figure.title)
        writer.setDescription(self.figure.caption)
        writer.setResolution(SCREEN_DPI)
        writer.setSize(self._pixels.size())
        writer.setViewBox(self._pixels)
        self._paint(writer, self._pixels.width())

    def _paint(self, device: QPaintDevice, width: float) -> None:
        whole, hint = QRectF(self._pixels), QPainter.RenderHint
        with QPainter(device) as target:
            target.setRenderHints(hint.Antialiasing | hint.LosslessImageRendering)
            target.scale(width / whole.width(), width / whole.width())
            target.fillRect(whole, Qt.GlobalColor.white)
            for step in self._steps:
                step.replay(target)


def _written(write: Callable[[QBuffer], None]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())
