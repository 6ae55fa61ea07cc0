"""HTML on A4 pages. It uses no widget, so a job may call it."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter, QTextDocument

from markerbench_app.figures.export import SCREEN_DPI
from markerbench_app.figures.text import figure_font
from markerbench_app.jobs import gui_paused
from markerbench_app.theme import LIGHT

# In pixels
_LEFT, _TOP, _WIDTH, _HEIGHT = 64, 60, 666, 984
_Piece = tuple[QTextDocument, QRectF, float]  # a document, the part to draw, and how far down


def print_blocks(blocks: Iterable[str], title: str) -> bytes:
    """Each block is a document of its own, and is split only if it is longer than a page."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Markerbench")
    writer.setResolution(SCREEN_DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    documents = list(map(_laid_out, blocks))
    _paint(list(_pages(documents)), writer, title)
    with gui_paused():  # freeing a document disconnects its layout
        documents.clear()
    return bytes(buffer.data().data())


def _paint(pages: list[list[_Piece]], writer: QPdfWriter, title: str) -> None:
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, pieces in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            for document, part, down in pieces:
                painter.save()
                painter.translate(_LEFT, _TOP + down - part.top())
                document.drawContents(painter, part)
                painter.restore()
            _draw_footer(painter, title, f"Page {number} of {len(pages)}")


def _laid_out(html: str) -> QTextDocument:
    with gui_paused():
        document = QTextDocument()
        document.setDefaultFont(figure_font(9))
        document.setUseDesignMetrics(True)
        document.setDocumentMargin(0)
        document.setHtml(html)
        document.setTextWidth(_WIDTH)
        document.size()  # makes its layout, which connects to it
    return document


def _pages(documents: Iterable[QTextDocument]) -> Iterator[list[_Piece]]:
    page: list[_Piece] = []
    down = 0.0
    for document in documents:
        height = document.size().height()
        if page and down + height > _HEIGHT:
            yield page
            page, down = [], 0.0
        if height > _HEIGHT:
            document.setPageSize(QSizeF(_WIDTH, _HEIGHT))
            for sheet in range(full := document.pageCount() - 1):
                yield [(document, QRectF(0, sheet * _HEIGHT, _WIDTH, _HEIGHT), 0)]
            top = full * _HEIGHT
            height = (
                document.documentLayout().blockBoundingRect(document.lastBlock()).bottom() - top
            )
        else:
            top = 0
        page.append((document, QRectF(0, top, _WIDTH, height + 1), down))
        down += height + 16
    yield page


def _draw_footer(painter: QPainter, title: str, number: str) -> None:
    painter.setFont(figure_font(7.5))
    painter.setPen(QColor(LIGHT.muted))
    line = QRectF(_LEFT, _TOP + _HEIGHT + 22, _WIDTH, 16)
    fits = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, _WIDTH - 120)
    painter.drawText(line, Qt.AlignmentFlag.AlignLeft, fits)
    painter.drawText(line, Qt.AlignmentFlag.AlignRight, number)
