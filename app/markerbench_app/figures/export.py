"""Figures as PDF, SVG, PNG and TIFF, at a size in millimetres and always on white."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from markerbench.notices import InputError
from markerbench.output.files import replacing
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.figure import Figure, Style
from markerbench_app.figures.relay import Relay
from markerbench_app.theme import FONT
from markerbench_resources import FOLDER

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


def save_figure(figure: Figure, path: Path, paper: Paper = SINGLE_COLUMN) -> None:
    """The suffix decides the format."""
    content = figure_bytes(figure, path.suffix.lower().removeprefix("."), paper)
    with replacing(path) as draft:
        draft.write_bytes(content)


def figure_bytes(figure: Figure, format: str, paper: Paper = SINGLE_COLUMN) -> bytes:
    """Made in memory, because Qt's writers do not all report a failed write."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if format == "pdf":
        _write_pdf(figure, paper, buffer)
    elif format == "svg":
        _write_svg(figure, paper, buffer)
    else:
        writer = QImageWriter(buffer, format.encode())
        if format == "tiff":
            writer.setCompression(1)  # LZW
        if not writer.write(figure_image(figure, paper)):
            raise InputError(f"Could not make a {format.upper()} file: {writer.errorString()}.")
    content = bytes(buffer.data().data())
    return _with_fonts(content) if format == "svg" else content


def figure_image(figure: Figure, paper: Paper = SINGLE_COLUMN) -> QImage:
    with _laid_out(figure, paper) as (canvas, inches):
        image = QImage((inches * paper.dpi).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        _paint(canvas, image, image.width())
    # Only now, or the text would have been scaled twice.
    dots_per_metre = round(1000 * paper.dpi / _MM_PER_INCH)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def _write_pdf(figure: Figure, paper: Paper, buffer: QBuffer) -> None:
    with _laid_out(figure, paper) as (canvas, inches):
        writer = QPdfWriter(buffer)
        writer.setTitle(figure.title)
        writer.setCreator("Markerbench")
        writer.setResolution(SCREEN_DPI)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
        writer.setPageMargins(QMarginsF())
        _paint(canvas, writer, inches.width() * SCREEN_DPI)


def _write_svg(figure: Figure, paper: Paper, buffer: QBuffer) -> None:
    with _laid_out(figure, paper) as (canvas, _):
        writer = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
        writer.setOutputDevice(buffer)
        writer.setTitle(figure.title)
        writer.setDescription(figure.caption)
        writer.setResolution(SCREEN_DPI)
        writer.setSize(canvas.size())
        writer.setViewBox(canvas.rect())
        _paint(canvas, writer, canvas.width())


def _with_fonts(svg: bytes) -> bytes:
    """Embed the weights in use. Editors that ignore them fall back on a like typeface."""
    faces = [
        f'@font-face{{font-family:"{FONT}";font-weight:{weight};src:url(data:font/otf;base64,'
        f"{base64.b64encode((FOLDER / 'fonts' / f'{FONT}-{name}.otf').read_bytes()).decode()})}}"
        for weight, name in ((400, "Regular"), (600, "SemiBold"))
        if f'font-weight="{weight}"'.encode() in svg
    ]
    family = f'font-family="{FONT}'.encode()
    svg = svg.replace(family + b'"', family + b', Helvetica, Arial, sans-serif"')
    return svg.replace(b"<defs>", f"<defs><style>{''.join(faces)}</style>".encode(), 1)


@contextmanager
def _laid_out(figure: Figure, paper: Paper) -> Iterator[tuple[Canvas, QSizeF]]:
    """A hidden canvas of the paper's width, and its size in inches."""
    inches = paper.width_mm / _MM_PER_INCH
    width = round(inches * SCREEN_DPI)
    canvas = Canvas()
    try:
        canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        canvas.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        canvas.show_figure(figure, paper.style)
        canvas.setFixedSize(width, canvas.height_for(width))
        canvas.show()
        yield canvas, QSizeF(inches, inches * canvas.height() / width)
    finally:
        canvas.hide()
        canvas.deleteLater()


def _paint(canvas: Canvas, device: QPaintDevice, width: float) -> None:
    for item in canvas.scene().items():
        if hasattr(item, "setExportMode"):
            item.setExportMode(True, {"antialias": True})
    whole, hint = QRectF(canvas.rect()), QPainter.RenderHint
    with QPainter(device) as target:
        target.setRenderHints(hint.Antialiasing | hint.LosslessImageRendering)
        target.scale(width / whole.width(), width / whole.width())
        target.fillRect(whole, Qt.GlobalColor.white)
        relay = Relay(target, canvas.size())
        with QPainter(relay) as painter:
            canvas.scene().render(painter, whole, whole)
