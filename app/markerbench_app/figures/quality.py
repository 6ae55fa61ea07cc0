"""The principal components of the processed table, and the quality figures of a run."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from markerbench.notices import counted
from markerbench.output.table import Column, Table
from markerbench.quality import assess_quality
from markerbench.quality.components import ELLIPSE_LEVEL, LIMIT_LEVEL
from markerbench.results import Results
from markerbench_app.figures.axis import Axis
from markerbench_app.figures.canvas import Canvas
from markerbench_app.figures.changes import change_figures, spectral_axis
from markerbench_app.figures.colours import NEUTRAL
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.maps import heat_map_figure, missing_map_figure
from markerbench_app.figures.samples import Labels, Samples

Pair = tuple[int, int]  # of components, from 0
_COLOURS = ("#332288", "#44aa99")
_MOST_LOADINGS = 3000  # drawn; the rest crowd round the origin


def quality_figures(results: Results) -> Iterator[Figure]:
    design = results.settings.design
    quality = assess_quality(results.dataset, design, results.settings.preprocessing)
    samples = Samples(results.dataset, quality, design.group)
    yield pca_figure(samples).reported("data")
    if design.batch and design.batch != design.group:
        yield replace(pca_figure(replace(samples, column=design.batch)), name="pca_by_batch")
    yield distances_figure(samples).reported("data")
    for figure in change_figures(samples):  # one above the other, to fit a journal's column
        yield replace(figure, most_columns=1, shape=0.55)
    if quality.missing.by_sample.any():
        yield missing_map_figure(samples)
    yield heat_map_figure(samples, is_named=True)


def component_pairs(samples: Samples) -> dict[Pair, str]:
    count = len(samples.quality.components.explained)
    pairs = [pair for pair in ((0, 1), (0, 2), (1, 2), (2, 3), (3, 4)) if pair[1] < count]
    return {(x, y): f"PC{x + 1} and PC{y + 1}" for x, y in pairs} or {(0, 1): "PC1"}


def _component(samples: Samples, at: int) -> str:
    return f"PC{at + 1} ({samples.quality.components.explained[at]:.1%})"


def pca_figure(samples: Samples, pair: Pair = (0, 1)) -> Figure:
    """With a single component, its scores are drawn along the run."""
    components, (first, second) = samples.quality.components, pair
    is_plane = second < len(components.explained)
    x = components.scores[:, first]
    y = components.scores[:, second] if is_plane else samples.quality.run_order

    def draw(canvas: Canvas) -> None:
        upward = _component(samples, second) if is_plane else "Place in the run"
        plot = canvas.plot(_component(samples, first), upward)
        if is_plane:
            turn, radii = np.linspace(0, 2 * np.pi, 121), components.radii
            outline = radii[first] * np.cos(turn), radii[second] * np.sin(turn)
            plot.line(*outline, NEUTRAL, dashed=True, weight=0.9)
        samples.scatter(canvas, plot, x, y)

    measures = {f"pc{first + 1}": x, f"pc{second + 1}" if is_plane else "run_order": y}
    ellipse = f" The dashes are Hotelling's {ELLIPSE_LEVEL:.0%} ellipse." * is_plane
    colour = f" Coloured by “{samples.column}”." if samples.column else ""
    return samples.figure(
        "pca_scores",
        "PCA scores",
        f"Samples that lie close together are alike.{ellipse}{colour}",
        draw,
        lambda: samples.table("pca_scores", measures),
    )


def distances_figure(samples: Samples) -> Figure:
    """Without the QCs, to which the limits do not apply."""
    components, is_qc = samples.quality.components, samples.quality.is_qc
    t2, residuals = np.where(is_qc, np.nan, [components.t2, components.residuals])

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot("Hotelling's T²", "Residual distance")
        plot.reference(x=components.t2_limit, y=components.residual_limit)
        samples.scatter(canvas, plot, t2, residuals)

    measures = {"t2": t2, "residual_distance": residuals}
    return samples.figure(
        "outlier_distances",
        "Samples that stand apart",
        f"Distance along, and away from, {counted(components.modelled, 'component')}. Chance alone "
        f"puts about 1 sample in 50 beyond the dashed {LIMIT_LEVEL:.0%} limits.",
        draw,
        lambda: samples.table("outlier_distances", measures),
    )


def scree_figure(samples: Samples) -> Figure:
    shares = samples.quality.components.explained
    places, together = np.arange(1, len(shares) + 1), np.cumsum(shares)

    def draw(canvas: Canvas) -> None:
        plot = canvas.plot(Axis("Component", whole=True), Axis("Variance explained", percent=True))
        plot.bars(places, shares, _COLOURS[1], "Each")
        plot.line(places, together, _COLOURS[0], "Together")
        texts = [
            f"PC{at}: {share:.1%}; {total:.1%} with those before it"
            for at, share, total in zip(places, shares, together, strict=True)
        ]
        plot.scatter(places, together, _COLOURS[0], hover=texts)

    columns = Column("component", places), Column("share", shares), Column("together", together)
    return samples.figure(
        "pca_scree",
        "Variance explained",
        f"Together, {counted(len(shares), 'component holds', 'components hold')} "
        f"{together[-1]:.0%} of the variance.",
        draw,
        lambda: Table("pca_scree", "Variance explained", columns),
    )


def loadings_figure(samples: Samples, pair: Pair = (0, 1)) -> Figure:
    quality = samples.quality
    shown = [at for at in pair if at < len(quality.components.explained)]
    loadings = quality.components.loadings[:, shown]
    names = [samples.dataset.feature_names[feature] for feature in quality.features]
    far = np.argsort(-np.linalg.norm(loadings, axis=1))[:_MOST_LOADINGS]

    def draw(canvas: Canvas) -> None:
        if quality.spectra:
            plot = canvas.plot(spectral_axis(quality.spectra), "Loading")
            for at, loading, colour in zip(shown, loadings.T, _COLOURS, strict=False):
                name = _component(samples, at)
                plot.line(quality.spectra.axis.after, loading, colour, name, weight=0.8)
            return
        x, y = loadings[far, 0], loadings[far, 1] if len(shown) > 1 else far + 1.0
        labels = [*(f"Loading on PC{at + 1}" for at in shown), "Feature"]
        plot = canvas.plot(labels[0], labels[1])
        hover = Labels(len(far), lambda at: names[far[at]])
        plot.scatter(x, y, _COLOURS[0], hover=hover, size=0.9 if len(far) < 300 else 0.5)

    def numbers() -> Table:
        columns = (Column(f"pc{at + 1}", loadings[:, place]) for place, at in enumerate(shown))
        return Table("pca_loadings", "PCA loadings", (Column("feature", names), *columns))

    caption = "Features far from zero shape the components most."
    if len(far) < len(names) and not quality.spectra:
        caption += f" The {len(far):,} farthest of {len(names):,} are drawn."
    return samples.figure("pca_loadings", "PCA loadings", caption, draw, numbers)
