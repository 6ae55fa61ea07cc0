"""Every figure of a run. A new one is a function that returns a `Figure`, and a line here."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from markerbench.results import Results
from markerbench_app.dialogs.files import refuse_inputs
from markerbench_app.figures.biomarkers import biomarker_figures
from markerbench_app.figures.compare import errors_figure, roc_figure, scores_figure
from markerbench_app.figures.export import SINGLE_COLUMN, Paper, save_figure
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.models import model_figures
from markerbench_app.figures.panel import panel_figures
from markerbench_app.figures.quality import quality_figures
from markerbench_app.figures.validate import validation_figures


def all_figures(results: Results) -> Iterator[Figure]:
    yield from quality_figures(results)
    for evaluation in results.evaluations:
        yield roc_figure(results, evaluation)
        yield errors_figure(results, evaluation)
        yield scores_figure(results, evaluation)
    yield from validation_figures(results)
    yield from model_figures(results)
    yield from biomarker_figures(results)
    yield from panel_figures(results)


def figure_files(
    results: Results, folder: Path, formats: Iterable[str] = ("svg", "pdf", "png")
) -> dict[Path, Figure]:
    figures = list(all_figures(results))
    return {folder / f"{each.name}.{format}": each for format in formats for each in figures}


def export_figures(results: Results, folder: Path, paper: Paper = SINGLE_COLUMN) -> list[Path]:
    """Write every figure as SVG, PDF and PNG. Call `launch.ensure_application` first."""
    files = figure_files(results, folder)
    refuse_inputs(files, list(map(Path, results.dataset.source.paths)))
    for path, figure in files.items():
        save_figure(figure, path, paper)
    return list(files)
