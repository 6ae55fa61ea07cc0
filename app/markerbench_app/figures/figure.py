"""What a figure is, and the choices about how it looks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, Self

from markerbench.output.table import Table
from markerbench_app.theme import LIGHT, Colours

if TYPE_CHECKING:
    from markerbench_app.figures.canvas import Canvas

LegendPlace = Literal["below", "above", "right", "none"]
Section = Literal["data", "performance", "validation", "biomarkers", "panel"]  # of the report


@dataclass(frozen=True, eq=False)
class Figure:
    name: str  # the stem of its file
    title: str
    caption: str  # how to read it
    draw: Callable[[Canvas], None]
    numbers: Callable[[], Table]  # all that it shows
    simulated: bool  # if so, the drawing says so
    groups: Mapping[str, str] = field(default_factory=dict)  # the colours that `draw` asks for
    shape: float = 0.7  # height over width of each of its plots
    most_columns: int = 6  # of plots, however much room there is
    section: Section | None = None  # without one, the report leaves it out

    def reported(self, section: Section | None) -> Self:
        return replace(self, section=section)


@dataclass(frozen=True)
class Style:
    colours: Colours = LIGHT
    font_size: float = 9.0  # points
    title: str = ""
    legend: LegendPlace = "below"
    groups: Mapping[str, str] = field(default_factory=dict)  # in place of the figure's colours
