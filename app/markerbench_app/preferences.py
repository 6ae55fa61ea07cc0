"""What the app remembers between starts."""

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST_RECENT = 8


def store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Markerbench", "window")


def recent_files() -> list[Path]:
    """Newest first."""
    return [Path(line) for line in str(store().value("recent", "")).splitlines()]


def remember_file(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_files()]))[:_MOST_RECENT]
    store().setValue("recent", "\n".join(map(str, paths)))
    remember_folder(paths[0].parent)


def last_folder() -> Path:
    return Path(str(store().value("folder", str(Path.home()))))


def remember_folder(folder: Path) -> None:
    store().setValue("folder", str(folder))
