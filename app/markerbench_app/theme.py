"""The app's look: colours for light and dark, the font and the icons."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from markerbench_app import preferences
from markerbench_resources import FOLDER

FONT = "Inter"
MODES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


@dataclass(frozen=True)
class Colours:
    ground: str  # behind the cards
    surface: str
    field: str
    hover: str
    line: str
    edge: str
    ink: str
    muted: str
    faint: str
    accent: str
    accent_deep: str
    accent_ink: str
    tint: str
    warning: str
    problem: str


LIGHT = Colours(
    ground="#f4f5f9",
    surface="#ffffff",
    field="#ffffff",
    hover="#f0f2f7",
    line="#e6e8ef",
    edge="#d0d5e0",
    ink="#1a2030",
    muted="#5c667a",
    faint="#9aa2b3",
    accent="#3d5be0",
    accent_deep="#3049c2",
    accent_ink="#3552d6",
    tint="#e8edfe",
    warning="#fdf1d8",
    problem="#fde7e5",
)
DARK = Colours(
    ground="#12141b",
    surface="#1b1e28",
    field="#151820",
    hover="#252936",
    line="#2a2f3c",
    edge="#3b4254",
    ink="#e8ebf3",
    muted="#9fa8bb",
    faint="#687186",
    accent="#4a67ea",
    accent_deep="#3d58d4",
    accent_ink="#93a8ff",
    tint="#242d4f",
    warning="#3a2f18",
    problem="#43211f",
)


def install(application: QApplication) -> None:
    QDir.addSearchPath("icons", str(FOLDER / "icons"))
    for path in (FOLDER / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))
    font = QFont(FONT)
    font.setPixelSize(13)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("calt"), 0)  # or "->" and "3x9" in names would change shape
    application.setStyle("Fusion")
    application.setFont(font)
    application.setWindowIcon(icon("markerbench"))
    application.styleHints().colorSchemeChanged.connect(_restyle)
    _apply_mode()


def mode() -> str:
    return str(preferences.store().value("appearance", "system"))


def set_mode(chosen: str) -> None:
    preferences.store().setValue("appearance", chosen)
    _apply_mode()


def colours() -> Colours:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return {"light": LIGHT, "dark": DARK}.get(mode(), DARK if system_is_dark else LIGHT)


def icon(name: str) -> QIcon:
    return QIcon(f"icons:{name}.svg")


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(255, 255, 255, 110), 2))  # or dark colours vanish in the dark
        painter.setBrush(QColor(colour))
        painter.drawEllipse(4, 6, 20, 20)
    return QIcon(pixmap)


def _apply_mode() -> None:
    """Tell the system too, so that title bars and file dialogs match."""
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    QApplication.styleHints().setColorScheme(schemes.get(mode(), Qt.ColorScheme.Unknown))
    _restyle()


def _restyle() -> None:
    now, role = colours(), QPalette.ColorRole
    palette = QPalette(QColor(now.surface), QColor(now.ground))
    for part, colour in {
        role.Base: now.surface,
        role.Text: now.ink,
        role.WindowText: now.ink,
        role.ButtonText: now.ink,
        role.PlaceholderText: now.muted,
        role.Highlight: now.accent,
        role.HighlightedText: "white",
        role.Link: now.accent_ink,
    }.items():
        palette.setColor(part, QColor(colour))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(palette)
    sheet = Template((FOLDER / "window.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(now)))
