"""Text in figures. It is always plain, and it wraps or shrinks rather than being cut."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Self

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from markerbench_app.theme import FONT

UNLIMITED = 1e6
_MAY_BREAK = "\u200b"
_JOINTS = re.compile(r"(?<=[._,)])(?=[^\W\d_])")  # as in "Malic.acid" and "malic_acid"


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
    @lru_cache(maxsize=2048)  # a layout asks for the same labels many times
    def wrapped(
        cls, text: str, points: float, width: float = UNLIMITED, bold: bool = False
    ) -> Self:
        font, option = figure_font(points, bold=bold), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        # Qt starts a new line at a line separator, and not at a line feed.
        text = "\u2028".join(" ".join(line.split()) for line in text.split("\n") if line.strip())
        layout = QTextLayout(text := _JOINTS.sub(_MAY_BREAK, text), font)
        layout.setTextOption(option)
        units = text.encode("utf-16-le")  # Qt counts in these
        lines = []
        layout.beginLayout()
        while text and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start = 2 * line.textStart()
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le"))
        layout.endLayout()
        return cls(tuple(line.replace(_MAY_BREAK, "").strip() for line in lines), font)

    @cached_property
    def width(self) -> float:
        return max(map(QFontMetricsF(self.font).horizontalAdvance, self.lines), default=0.0)

    @cached_property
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


def line_height(points: float) -> float:
    return Text.wrapped("x", points).height


def tallest(texts: Sequence[Text]) -> float:
    return max((text.height for text in texts), default=0.0)


def pitch(texts: Sequence[Text]) -> float:
    """The least even spacing of these as rows. A tall one borrows room from short neighbours."""
    heights = [text.height for text in texts]
    edge = min(filter(None, heights), default=0.0)
    return max(sum(pair) / 2 for pair in pairwise([edge, *heights, edge]))


def fitted(
    texts: Sequence[str],
    points: float,
    width: float,
    height: float,
    measure: Callable[[Sequence[Text]], float] = tallest,
) -> list[Text]:
    """All in one size: the largest, up to `points`, at which they fit."""
    while True:
        blocks = [Text.wrapped(text, points, width) for text in texts]
        if points < 1.5 or measure(blocks) <= height:
            return blocks
        points *= 0.9


class Footnotes:
    """A name too long for its place is shortened there, and given in full under the figure."""

    def __init__(self, points: float) -> None:
        self._metrics = QFontMetricsF(figure_font(points))
        self._marks: dict[str, str] = {}

    def shortened(self, name: str, longest: float) -> str:
        """`longest` is a width, in lines of text."""
        name, line = " ".join(name.split()), self._metrics.height()
        if self._metrics.horizontalAdvance(name) <= longest * line:
            return name
        rounds, place = divmod(len(self._marks), 26)
        mark = self._marks.setdefault(name, f"({chr(ord('a') + place) * (rounds + 1)})")
        return f"{self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, 9 * line)} {mark}"

    def __str__(self) -> str:
        return "\n".join(f"{mark} {name}" for name, mark in self._marks.items())
