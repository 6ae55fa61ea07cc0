"""The app's icon in the formats of Windows and macOS."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QImageReader

from markerbench_resources import FOLDER

_SIDE = 1024


def write_icons(folder: Path) -> None:
    reader = QImageReader(str(FOLDER / "icons" / "markerbench.svg"))
    reader.setScaledSize(QSize(_SIDE, _SIDE))
    drawn = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
    image = Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(drawn.constBits()))
    for suffix in ("ico", "icns"):
        image.save(folder / f"markerbench.{suffix}")
