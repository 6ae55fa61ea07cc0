"""The manual, read from the app's own files. It never goes to the network."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from markerbench_app import theme
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.layouts import column, row
from markerbench_app.widgets.text import label
from markerbench_resources import FOLDER

INDEX = "README.md"
_WIDEST_PICTURE = 778
# By the page's title; "" is the start page.
TOPICS = {
    "": "tutorial.md",
    "Data": "importing.md",
    "Quality": "quality.md",
    "Compare": "results.md",
    "Validate": "results.md",
    "Models": "results.md",
    "Biomarkers": "biomarkers.md",
    "Panel": "panels.md",
}


def manual_folder() -> Path:
    installed = FOLDER / "manual"
    return (installed if installed.is_dir() else FOLDER.parents[1] / "docs").resolve()


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Markerbench manual")
        self.text = _Pages(openLinks=False)
        self.text.setAccessibleName("Manual")
        self.text.anchorClicked.connect(self.follow)
        self.text.sourceChanged.connect(self.text.typeset)
        back = button("Back", self.text.backward)
        back.setEnabled(False)
        self.text.backwardAvailable.connect(back.setEnabled)
        self.note = label(look="caption")
        top = row(back, button("Contents", lambda: self.turn_to(INDEX)))
        top.addWidget(self.note, 1)
        self.setLayout(column(top, self.text, margins=(12, 12, 12, 12)))
        self.resize(860, min(860, self.screen().availableSize().height() - 80))

    def turn_to(self, name: str, heading: str = "") -> None:
        self.show()
        link = QUrl.fromLocalFile(manual_folder() / name)
        link.setFragment(_anchor(heading))
        self.follow(link)
        self.raise_()
        self.text.setFocus()

    def follow(self, link: QUrl) -> None:
        target = self.text.source().resolved(link)
        if _in_manual(target) and target.path().endswith(".md"):
            self.note.clear()
            self.text.setSource(target, QTextDocument.ResourceType.MarkdownResource)
            self.text.scrollToAnchor(target.fragment())
        else:
            self.note.setText(f"Not part of this manual: {link.toDisplayString()}")


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        target = self.source().resolved(name)
        if not _in_manual(target):
            return None
        if target.path().endswith(".png"):  # Qt's own shrinking makes text in a picture jagged
            picture, ratio = QImage(target.toLocalFile()), self.devicePixelRatio()
            width = round(min(picture.width(), _WIDEST_PICTURE) * ratio)
            picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
            return picture
        return super().loadResource(kind, target)

    def typeset(self) -> None:
        """Qt's Markdown has no spacing, no anchors at its headings and no limit on pictures."""
        document, colours = self.document(), theme.colours()
        document.setDocumentMargin(22)
        block = document.begin()
        while block.isValid():
            cursor, format = QTextCursor(block), block.blockFormat()
            if not (cursor.currentTable() or format.nonBreakableLines()):  # code has those
                format.setTopMargin(22 if format.headingLevel() else 4 if block.textList() else 10)
                format.setBottomMargin(4 if block.textList() else 10)
                cursor.setBlockFormat(format)
            for run in block.textFormats():
                look = run.format
                if look.isImageFormat():
                    look = picture = look.toImageFormat()
                    picture.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                elif look.isAnchor():
                    look.setForeground(QColor(colours.accent_ink))
                elif format.headingLevel():
                    look.setAnchor(True)
                    look.setAnchorNames([_anchor(block.text())])
                else:
                    continue
                cursor.setPosition(block.position() + run.start)
                cursor.setPosition(cursor.position() + run.length, QTextCursor.MoveMode.KeepAnchor)
                cursor.setCharFormat(look)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                ruled = table.format()
                ruled.setCellPadding(5)
                ruled.setBorderBrush(QColor(colours.edge))
                ruled.setBorder(1)
                ruled.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                ruled.setBorderCollapse(True)
                ruled.setCellSpacing(0)
                ruled.setTopMargin(10)
                table.setFormat(ruled)


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _in_manual(url: QUrl) -> bool:
    if not url.isLocalFile() or url.host():
        return False
    path = Path(url.toLocalFile()).resolve()
    return path.is_relative_to(manual_folder()) and path.is_file()
