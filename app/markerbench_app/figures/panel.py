"""Figures of a panel's performance. A caveat is drawn in, so that it stays with every copy."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np

from markerbench.biomarkers import Assessment, Panel, predictive_values
from markerbench.output.panel_tables import panel_sizes_table
from markerbench.output.table import Column, Table
from markerbench.results import Results
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.cohort import legible
from markerbench_app.figures.colours import AMBER, DOWN, NEUTRAL, UP
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.roc import roc_plot, roc_table

HAND_PICKED = "Optimistic: features picked by hand"
_HELD_OUT = "held-out samples"


@dataclass(frozen=True, eq=False)
class Trial:
    """A panel's record on some samples: those held out, or those of a new table."""

    name: str  # starts the names of its files
    samples: str
    assessment: Assessment
    case: str
    prevalence: float  # the share of cases that the probabilities assume
    caveat: str
    simulated: bool

    @classmethod
    def held_out(cls, panel: Panel) -> Self:
        locked = panel.locked
        return cls(
            "panel",
            _HELD_OUT,
            panel.assessment,
            locked.groups[1],
            locked.prevalence,
            HAND_PICKED * locked.hand_picked,
            locked.source.simulated,
        )

    @property
    def heading(self) -> str:
        doubt = "Not shown to beat chance" * (not self.assessment.metrics["auc"].low > 0.5)
        return ". ".join(filter(None, [doubt, self.caveat]))

    def with_caveat(self, table: Table) -> Table:
        return replace(
            table,
            columns=(*table.columns, Column("caveat", (self.heading,) * len(table), "Caveat")),
        )


def panel_figures(results: Results) -> Iterator[Figure]:
    if panel := results.panel:
        trial = Trial.held_out(panel)
        if len(panel.sizes) > 1:
            yield sizes_figure(panel).reported("panel")
        yield panel_roc_figure(trial).reported("panel")
        yield calibration_figure(trial).reported("panel")
        yield predictive_figure(trial).reported("panel")


def sizes_figure(panel: Panel) -> Figure:
    trial, sizes, table = Trial.held_out(panel), panel.sizes, panel_sizes_table(panel)
    areas, lows, highs = (np.asarray(table[key].values) for key in ("auc", "auc_low", "auc_high"))
    locked = len(panel.locked.features)

    def draw(canvas: Canvas) -> None:
        area = Axis("Held-out AUC")
        area.place([0.5, 1])
        plot = canvas.plot(Axis("Features in the panel", whole=True), area, trial.heading)
        plot.reference(y=0.5)
        plot.band(sizes, lows, highs, DOWN)
        plot.line(sizes, areas, DOWN)
        hover = [f"{size}: AUC {each:.3f}" for size, each in zip(sizes, areas, strict=True)]
        plot.scatter(sizes, areas, DOWN, hover=hover, ids=sizes)
        marks = {locked: ("Chosen", AMBER), panel.suggested_size: ("Suggested", UP)}
        for size, (word, colour) in marks.items():
            at = sizes == size
            plot.scatter(sizes[at], areas[at], colour, f"{word}: {size}", size=1.9)

    return Figure(
        "panel_sizes",
        "AUC against panel size",
        "Features are selected anew in every split; the band is a 95% interval. Suggested is the "
        "smallest within one standard error of the best. The highest point is flattered, "
        "so the reported AUC may be lower.",
        draw,
        lambda: table,
        trial.simulated,
    )


def panel_roc_figure(trial: Trial) -> Figure:
    metrics, curve, name = trial.assessment.metrics, trial.assessment.roc, f"{trial.name}_roc"
    auc, false, true = (
        metrics["auc"],
        1 - metrics["specificity"].value,
        metrics["sensitivity"].value,
    )

    def draw(canvas: Canvas) -> None:
        key = f"AUC {auc.value:.2f} ({auc.low:.2f} to {auc.high:.2f})"
        plot = roc_plot(canvas, trial.heading)
        plot.line(curve[:, 0], curve[:, 1], DOWN, key)
        hover = [f"Sensitivity {true:.0%}, specificity {1 - false:.0%}"]
        plot.scatter([false], [true], UP, "At the threshold", hover=hover, size=1.6)

    def numbers() -> Table:
        table = roc_table(name, np.vstack([curve, [false, true]]))
        marks = Column("mark", ["curve"] * len(curve) + ["threshold"])
        return trial.with_caveat(replace(table, columns=(*table.columns, marks)))

    apart = " Each training set chose its own threshold, so the dot may lie off the curve."
    return Figure(
        name,
        "ROC curve",
        f"On {trial.samples}, with a 95% interval.{apart * (trial.samples == _HELD_OUT)} "
        "The diagonal is chance.",
        draw,
        numbers,
        trial.simulated,
        shape=0.85,
    )


def calibration_figure(trial: Trial) -> Figure:
    bins, name = trial.assessment.calibration, f"{trial.name}_calibration"

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(
            Axis(
                f"Predicted probability of {legible(trial.case, 'group')}",
                percent=True,
                limits=(0, 1),
            ),
            Axis("Observed share", percent=True, limits=(0, 1)),
            trial.heading,
        )
        plot.line([0, 1], [0, 1], NEUTRAL, dashed=True, weight=0.8)
        plot.line(bins.predicted, bins.observed, DOWN)
        pairs = zip(bins.predicted, bins.observed, strict=True)
        hover = [f"Predicted {said:.0%}, observed {seen:.0%}" for said, seen in pairs]
        plot.scatter(bins.predicted, bins.observed, DOWN, hover=hover)

    columns = (Column("predicted", bins.predicted), Column("observed", bins.observed))
    return Figure(
        name,
        "Calibration",
        f"The {trial.samples} in bins of like probability, weighed so that "
        f"{trial.prevalence:.0%} are cases. On the diagonal, probabilities mean what they say.",
        draw,
        lambda: trial.with_caveat(Table(name, name, columns)),
        trial.simulated,
        shape=0.85,
    )


def predictive_figure(trial: Trial, prevalence: float | None = None) -> Figure:
    metrics, name = trial.assessment.metrics, f"{trial.name}_predictive_values"
    sensitivity, specificity = metrics["sensitivity"], metrics["specificity"]
    shares = np.union1d(np.arange(1, 200) / 200, [0.001, 0.999, prevalence or 0.5])
    values, lows, highs = (
        np.array([predictive_values(*rates, share) for share in shares]).T
        for rates in zip(astuple(sensitivity), astuple(specificity), strict=True)
    )
    at = shares == prevalence

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(
            Axis(f"Prevalence of {legible(trial.case, 'group')}", percent=True, limits=(0, 1)),
            Axis("Calls that are right", percent=True, limits=(0, 1)),
            trial.heading,
        )
        plot.reference(x=prevalence)
        for side, (key, colour) in enumerate((("Positive (PPV)", UP), ("Negative (NPV)", DOWN))):
            if np.isfinite([lows[side], highs[side]]).all():
                plot.band(shares, lows[side], highs[side], colour)
            plot.line(shares, values[side], colour, key)
            plot.scatter(shares[at], values[side, at], colour, size=1.4)

    def numbers() -> Table:
        columns = [
            Column(kind + end, each[side])
            for side, kind in enumerate(("ppv", "npv"))
            for end, each in (("", values), ("_low", lows), ("_high", highs))
        ]
        return trial.with_caveat(Table(name, name, (Column("prevalence", shares), *columns)))

    caption = "Bands take sensitivity and specificity at the ends of their 95% intervals."
    if prevalence is not None:
        phrases = [
            f"no {kind} call is made"
            if np.isnan(value)
            else f"{value:.1%} of {kind} calls are right"
            for kind, value in zip(("positive", "negative"), values[:, at][:, 0], strict=True)
        ]
        caption = f"At this prevalence, {' and '.join(phrases)}. {caption}"
    return Figure(name, "Predictive values", caption, draw, numbers, trial.simulated)
