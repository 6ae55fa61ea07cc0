"""Every figure of a run. A new one is a function that returns a `Figure`, and a line here."""

from collections.abc import Iterator

from markerbench.results import Results
from markerbench_app.figures.biomarkers import biomarker_figures
from markerbench_app.figures.compare import errors_figure, roc_figure, scores_figure
from markerbench_app.figures.figure import Figure, Section
from markerbench_app.figures.models import model_figures
from markerbench_app.figures.panel import panel_figures
from markerbench_app.figures.quality import quality_figures
from markerbench_app.figures.validate import validation_figures


def all_figures(results: Results) -> Iterator[Figure]:
    yield from quality_figures(results)
    for evaluation in results.evaluations:
        section: Section | None = "performance" if evaluation is results.main else None
        yield roc_figure(results, evaluation).reported(section)
        yield errors_figure(results, evaluation).reported(section)
        yield scores_figure(results, evaluation)
    yield from validation_figures(results)
    yield from model_figures(results)
    yield from biomarker_figures(results)
    yield from panel_figures(results)
