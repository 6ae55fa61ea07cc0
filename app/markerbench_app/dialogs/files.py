"""Asking where to read and write. Nothing is replaced without asking, and an input never."""

from collections.abc import Collection, Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from markerbench.notices import InputError, counted, listed
from markerbench.output.files import is_among
from markerbench_app import preferences
from markerbench_app.dialogs.messages import confirmed


def ask_to_open(parent: QWidget, suffixes: Iterable[str], kind: str = "Tables") -> list[Path]:
    kinds = f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)});;All files (*)"
    start = str(preferences.last_folder())
    names, _ = QFileDialog.getOpenFileNames(parent, "Open", start, kinds)
    return list(map(Path, names))


def ask_to_save(parent: QWidget, name: str, kind: str, inputs: Collection[Path]) -> Path | None:
    """`name` is the suggested file name; its suffix is added if the user leaves it out."""
    suggested = preferences.last_folder() / name
    kinds = f"{kind} (*{suggested.suffix})"
    chosen, _ = QFileDialog.getSaveFileName(parent, f"Save as {kind}", str(suggested), kinds)
    if not chosen:
        return None
    path = Path(chosen)
    refuse_inputs([path], inputs)
    if path.suffix.lower() != suggested.suffix:
        # The file dialog has asked about the name as it was typed, not about this one.
        path = path.with_name(path.name + suggested.suffix)
        if not may_write(parent, [path], inputs):
            return None
    preferences.remember_folder(path.parent)
    return path


def ask_for_folder(parent: QWidget, purpose: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, purpose, str(preferences.last_folder()))
    return Path(chosen) if chosen else None


def may_write(parent: QWidget, paths: Collection[Path], inputs: Collection[Path]) -> bool:
    refuse_inputs(paths, inputs)
    taken = [path.name for path in paths if path.exists()]
    question = f"Replace {counted(len(taken), 'file')}?"
    return not taken or confirmed(parent, question, f"Already there: {listed(taken)}.", "Replace")


def refuse_inputs(paths: Iterable[Path], inputs: Collection[Path]) -> None:
    for path in paths:
        if is_among(path, inputs):
            raise InputError(
                f"Nothing was saved, because {path.name} is the file that your data came from. "
                "Choose another name or folder."
            )
