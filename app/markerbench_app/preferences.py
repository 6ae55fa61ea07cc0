"""What the app remembers between starts."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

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


def autosave_folder() -> Path:
    return Path(store().fileName()).with_name("autosave")


def layout() -> tuple[QByteArray, bool]:
    """The window's geometry, and whether its side panels are shown."""
    geometry = QByteArray.fromHex(str(store().value("geometry", "")).encode())
    return geometry, store().value("sides") != "hidden"


def remember_layout(geometry: QByteArray, sides: bool) -> None:
    store().setValue("geometry", bytes(geometry.data()).hex())
    store().setValue("sides", "shown" if sides else "hidden")


def figure_format() -> str:
    return str(store().value("figure-format", "pdf"))


def remember_figure_format(format: str) -> None:
    store().setValue("figure-format", format)


def last_folder() -> Path:
    return Path(str(store().value("folder", str(Path.home()))))


def remember_folder(folder: Path) -> None:
    store().setValue("folder", str(folder))
