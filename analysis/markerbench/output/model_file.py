"""The `.mbmodel` file: a locked panel."""

from pathlib import Path

from markerbench.biomarkers import LockedModel
from markerbench.output.archive import FileKind, load_archive, save_archive

_MODEL = FileKind("model", version=1)


def save_model(locked: LockedModel, path: Path) -> None:
    save_archive(locked, path, _MODEL)


def load_model(path: Path) -> LockedModel:
    return load_archive(LockedModel, path, _MODEL)
