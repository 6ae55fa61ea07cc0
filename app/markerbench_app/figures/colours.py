"""One colour for each group and each method, told apart with any common colour blindness."""

from PySide6.QtGui import QColor

from markerbench.dataset import Dataset
from markerbench.design import group_sizes
from markerbench.methods import METHODS

NEUTRAL = "#8a93a6"
FIRST, SECOND = "#117733", "#332288"  # for two series that are neither groups nor methods
UP, DOWN = "#b2182b", "#2166ac"  # the ends of a heat map's scale
AMBER = "#e69f00"
# Okabe and Ito's colours for groups and Paul Tol's muted ones for methods.
_GROUPS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b6b6b", "#c9bb1e")
_METHODS = (
    *("#332288", "#44aa99", "#cc6677", "#999933", "#88ccee"),
    *("#882255", "#ddcc77", "#117733", "#aa4499"),
)


def group_colours(dataset: Dataset, column: str | None) -> dict[str, str]:
    """By place among all the column's groups, so comparing fewer of them changes nothing."""
    names = group_sizes(dataset, column) if column else ()
    return {name: _nth(_GROUPS, place) for place, name in enumerate(names)}


def method_colour(key: str) -> str:
    """Rows that are no method, such as a baseline, are grey."""
    return _nth(_METHODS, list(METHODS).index(key)) if key in METHODS else NEUTRAL


def _nth(colours: tuple[str, ...], place: int) -> str:
    if place < len(colours):
        return colours[place]
    return QColor.fromHsl(place * 137 % 360, 130, 95 + 30 * (place % 3)).name()
