"""What the ROC figures of methods, features and panels share."""

from markerbench.arrays import Matrix
from markerbench.output.table import Column, Table
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.colours import NEUTRAL
from markerbench_app.figures.plot import Plot

RATES = ("false_positive_rate", "true_positive_rate")  # a curve's two columns


def roc_plot(canvas: Canvas, title: str = "") -> Plot:
    """The axes, and the diagonal of chance."""
    axes = Axis("1 − specificity", limits=(0, 1)), Axis("Sensitivity", limits=(0, 1))
    plot = canvas.plot(*axes, title)
    plot.line([0, 1], [0, 1], NEUTRAL, dashed=True, weight=0.8)
    return plot


def roc_table(name: str, curve: Matrix) -> Table:
    return Table(name, name, tuple(map(Column, RATES, curve.T)))
