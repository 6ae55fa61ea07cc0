"""Applying a locked panel to a new table. No data set need be open."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from markerbench.suffixes import MODEL_SUFFIX
from markerbench_app.dialogs.files import ask_to_open
from markerbench_app.loading import import_analysis

if TYPE_CHECKING:
    from markerbench.biomarkers import LockedModel
    from markerbench_app.jobs import Job
    from markerbench_app.session import Session


def apply_model(session: Session, model_path: Path | None = None) -> None:
    """Ask for the model unless it is given, then open the dialog that asks for the table."""
    paths = [model_path] if model_path else ask_to_open(session.window, [MODEL_SUFFIX], "Models")
    for path in paths:
        session.began.emit()
        show = partial(_show, session, path)
        session.jobs.start(object(), f"Opening {path.name}", partial(_load, path), show)


def _load(path: Path, _: Job) -> LockedModel:
    import_analysis()
    from markerbench.output.model_file import load_model

    return load_model(path)


def _show(session: Session, path: Path, locked: LockedModel) -> None:
    from markerbench_app.dialogs.prediction import PredictionDialog

    PredictionDialog(session, locked, path.name).show()
