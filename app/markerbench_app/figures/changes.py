"""The table before and after preprocessing, side by side."""

from collections.abc import Iterator

import numpy as np

from markerbench.arrays import Matrix, Vector
from markerbench.output.table import Column, Table
from markerbench.quality.assessment import QUANTILES, Change, Spectra
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.colours import NEUTRAL, SECOND
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.plot import Points
from markerbench_app.figures.samples import Labels, Samples

_RUN = "Place in the run"
_USUAL_RSD = 30.0
_MOST_STRETCHES = 600  # of a spectrum, which is more than a plot has pixels


def change_figures(samples: Samples) -> Iterator[Figure]:
    """Sums mean something only for intensities."""
    quality = samples.quality
    yield spectra_figure(samples) if quality.spectra else distributions_figure(samples)
    if quality.prepared.intensities or quality.prepared.log_base:
        yield totals_figure(samples)
    if quality.qc_rsd and np.isfinite(quality.qc_rsd.after).any():
        yield rsd_figure(samples, quality.qc_rsd)


def _stages(change: Change) -> dict[str, Vector | Matrix]:
    return {"Before": change.before, "After": change.after}


def spectral_axis(spectra: Spectra) -> Axis:
    """It runs the way the file has it."""
    return Axis("Spectral axis", reverse=bool(spectra.axis.before[0] > spectra.axis.before[-1]))


def _outline(axis: Vector, values: Matrix) -> tuple[Vector, Matrix]:
    """The lowest and highest value of each stretch, so that thinning loses no peak."""
    if len(axis) <= 2 * _MOST_STRETCHES:
        return axis, values
    starts = np.linspace(0, len(axis), _MOST_STRETCHES, endpoint=False).astype(np.int64)
    ends = [pick.reduceat(values, starts, axis=1) for pick in (np.fmin, np.fmax)]
    return np.repeat(axis[starts], 2), np.stack(ends, axis=-1).reshape(len(values), -1)


def spectra_figure(samples: Samples) -> Figure:
    spectra, rows = samples.quality.spectra, samples.quality.rows
    assert spectra is not None
    places = np.searchsorted(rows, spectra.rows)

    def draw_stage(canvas: Canvas, stage: str) -> None:
        x, y = _outline(_stages(spectra.axis)[stage], _stages(spectra.values)[stage])
        plot = canvas.plot(spectral_axis(spectra), "Intensity", stage)
        for at, colour, name in samples.series(canvas):
            # A gap after each spectrum lets one thin path hold them all, which is quick to paint.
            lines = np.pad(y[np.isin(places, at)], ((0, 0), (0, 1)), constant_values=np.nan)
            if len(lines):
                plot.line(
                    np.tile(np.r_[x, x[-1]], len(lines)), lines.ravel(), colour, name, weight=0.4
                )
        points = np.column_stack([np.tile(x, len(y)), y.ravel()])
        names = Labels(
            y.size, lambda at: f"{samples.name(places[at // len(x)])}\nat {x[at % len(x)]:g}"
        )
        plot.points.append(Points(points, names, np.repeat(spectra.rows, len(x))))

    def draw(canvas: Canvas) -> None:
        for stage in _stages(spectra.values):
            draw_stage(canvas, stage)

    def numbers() -> Table:
        axis, values = spectra.axis, np.hstack([spectra.values.before, spectra.values.after])
        stages = ["before"] * len(axis.before) + ["after"] * len(axis.after)
        names = (samples.dataset.sample_names[row] for row in spectra.rows)
        head = Column("stage", stages), Column("axis", np.r_[axis.before, axis.after])
        return Table("spectra", "Spectra", (*head, *map(Column, names, values)))

    some = f"{len(places)} of the {len(rows):,}" if len(places) < len(rows) else "All"
    caption = f"{some} spectra, as read and after every step but centring and scaling."
    return samples.figure("spectra", "Spectra before and after", caption, draw, numbers)


def distributions_figure(samples: Samples) -> Figure:
    quality = samples.quality
    order, stages = np.argsort(quality.run_order), _stages(quality.distributions)

    def draw(canvas: Canvas) -> None:
        for stage, quantiles in stages.items():
            plot = canvas.plot(Axis(_RUN, whole=True), "Value", stage)
            known = order[np.isfinite(quantiles[order, 0])]
            for low, high in ((0, 4), (1, 3)):
                ends = quantiles[known, low], quantiles[known, high]
                plot.band(quality.run_order[known], *ends, NEUTRAL)
            samples.scatter(canvas, plot, quality.run_order, quantiles[:, 2])

    measures = {
        f"{stage.lower()}_{share:.0%}": quantiles[:, at]
        for stage, quantiles in stages.items()
        for at, share in enumerate(QUANTILES)
    }
    return samples.figure(
        "distributions",
        "Each sample's values",
        "The median, with bands for the middle 50% and 90% of its features: as read, and after "
        "every step but scaling.",
        draw,
        lambda: samples.table("distributions", {"run_order": quality.run_order, **measures}),
        shape=0.6,
    )


def totals_figure(samples: Samples) -> Figure:
    quality = samples.quality
    totals = np.r_[quality.totals.before, quality.totals.after]

    def draw(canvas: Canvas) -> None:
        for stage, values in _stages(quality.totals).items():
            upward = Axis("Total intensity", limits=(0, 1.05 * np.nanmax(totals)))
            plot = canvas.plot(Axis(_RUN, whole=True), upward, stage)
            samples.scatter(canvas, plot, quality.run_order, values)

    measures = {"before": quality.totals.before, "after": quality.totals.after}
    return samples.figure(
        "total_intensity",
        "Total intensity along the run",
        "As read, and after any QC correction and normalisation. A slope is drift, and a step is "
        "a batch effect. Without a run-order column, the order is the file's.",
        draw,
        lambda: samples.table("total_intensity", {"run_order": quality.run_order, **measures}),
        shape=0.6,
    )


def rsd_figure(samples: Samples, rsd: Change) -> Figure:
    known = {stage: np.sort(each[np.isfinite(each)]) for stage, each in _stages(rsd).items()}
    limit = samples.quality.prepared.options.qc_rsd_limit or _USUAL_RSD
    steps = np.linspace(0, max(1.5 * limit, *(np.quantile(v, 0.95) for v in known.values())), 300)

    def draw(canvas: Canvas) -> None:
        features = Axis("Features at or below it", limits=(0, 1), percent=True)
        plot = canvas.plot(Axis("RSD in the pooled QCs (%)", limits=(0, steps[-1])), features)
        plot.reference(x=limit)
        for (stage, values), colour in zip(known.items(), (NEUTRAL, SECOND), strict=True):
            shares = np.searchsorted(values, steps, side="right") / len(values)
            plot.line(steps, shares, colour, f"{stage}: median {np.median(values):.1f}%")

    def numbers() -> Table:
        names = [samples.dataset.feature_names[feature] for feature in samples.quality.features]
        columns = Column("rsd_before", rsd.before), Column("rsd_after", rsd.after)
        return Table("qc_rsd", "QC precision", (Column("feature", names), *columns))

    before, after = ((values <= limit).mean() for values in known.values())
    caption = (
        f"A curve further left is better. Of the features kept, {before:.0%} have an RSD within "
        f"{limit:g}% as read, and {after:.0%} after any QC correction and normalisation."
    )
    return samples.figure("qc_rsd", "Precision of the QCs", caption, draw, numbers, shape=0.55)
