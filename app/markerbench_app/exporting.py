"""Which files a run exports. The window and the command line both ask here."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from markerbench.output.files import write_bytes
from markerbench.output.run_files import Writers, plain_files, write_run_workbook
from markerbench.results import Results

if TYPE_CHECKING:
    from markerbench_app.figures.export import Paper
    from markerbench_app.figures.figure import Figure


def run_files(
    results: Results, figures: bool = True, report: bool = True, paper: Paper | None = None
) -> Writers:
    """Nothing is drawn until a writer is called, and by then Qt must have been started."""
    writers = plain_files(results)
    if not (figures or report):
        return writers
    # Only now, because these need Qt's system libraries.
    from markerbench_app.figures.catalogue import all_figures
    from markerbench_app.figures.export import SINGLE_COLUMN, Drawing
    from markerbench_app.report import Report

    # A figure's formats are written one after another, so it is laid out once.
    drawn = lru_cache(maxsize=1)(partial(Drawing, paper=paper or SINGLE_COLUMN))

    def content(figure: Figure, format: str) -> bytes:
        return drawn(figure).file(format)

    catalogue = list(all_figures(results))
    contents: dict[str, Callable[[], bytes]] = {
        f"figures/{figure.name}.{format}": partial(content, figure, format)
        for figure in (catalogue if figures else ())
        for format in ("svg", "pdf", "png")
    }
    if report:
        document = Report(results, catalogue)
        contents |= {"report.html": document.html, "report.pdf": document.pdf}
        writers["tables.xlsx"] = partial(write_run_workbook, results)
    return writers | {name: partial(_write, make) for name, make in contents.items()}


def _write(make: Callable[[], bytes], path: Path) -> None:
    write_bytes(make(), path)
