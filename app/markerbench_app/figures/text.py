"""Text in figures. It is always plain, and it wraps or shrinks rather than being cut."""

from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from markerbench_app.theme import FONT

UNLIMITED = 1e6


def figure_font(points: float, *, bold: bool = False) -> QFont:
    font = QFont(FONT)
    font.setPointSizeF(points)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # same widths at any dpi
    font.setFeature(QFont.Tag("calt"), 0)  # or a PDF loses the ":" and "<" of "18:1 <LOD"
    return font


@dataclass(frozen=True)
class Text:
    lines: tuple[str, ...]
    font: QFont

    @classmethod
    def wrapped(cls, text: str, font: QFont, width: float = UNLIMITED) -> Self:
        text = " ".join(text.split())
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout(text, font)
        layout.setTextOption(option)
        units = text.encode("utf-16-le")  # Qt counts in these
        lines = []
        layout.beginLayout()
        while text and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start = 2 * line.textStart()
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").strip())
        layout.endLayout()
        return cls(tuple(lines), font)

    @property
    def width(self) -> float:
        return max(map(QFontMetricsF(self.font).horizontalAdvance, self.lines), default=0.0)

    @property
    def height(self) -> float:
        return len(self.lines) * QFontMetricsF(self.font).height()

    def paint(
        self,
        painter: QPainter,
        at: QPointF,
        colour: str,
        anchor: tuple[float, float] = (0, 0),
        *,
        upright: bool = False,
    ) -> None:
        """`anchor` is the text's own point that lands on `at`: (0, 0) is its top left."""
        metrics = QFontMetricsF(self.font)
        painter.save()
        painter.translate(at)
        painter.rotate(-90 if upright else 0)
        painter.setFont(self.font)
        painter.setPen(QColor(colour))
        for number, line in enumerate(self.lines):
            baseline = number * metrics.height() + metrics.ascent() - anchor[1] * self.height
            painter.drawText(QPointF(-anchor[0] * metrics.horizontalAdvance(line), baseline), line)
        painter.restore()


def fitted(texts: tuple[str, ...], points: float, width: float, height: float) -> list[Text]:
    """All in one size: the largest, up to `points`, at which each fits the box."""
    while True:
        font = figure_font(points)
        blocks = [Text.wrapped(text, font, width) for text in texts]
        if points < 1.5 or all(block.height <= height for block in blocks):
            return blocks
        points *= 0.9
