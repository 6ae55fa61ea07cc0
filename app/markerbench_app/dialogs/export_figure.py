"""Choose how a figure goes on paper. The preview is drawn by the code that writes the file."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QColorDialog,
    QDialog,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from markerbench.output.files import write_bytes
from markerbench_app import preferences, theme
from markerbench_app.dialogs.files import ask_to_save
from markerbench_app.figures.export import FORMATS, Drawing, Paper, figure_image
from markerbench_app.figures.figure import Figure
from markerbench_app.session import Session
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.controls import Count, button
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.layouts import column, field, frame, row, scrolling
from markerbench_app.widgets.text import label, shortened

_COLUMNS = {85: "Single column", 114: "One and a half", 174: "Double column", 0: "Custom"}
# Qt sets type in whole pixels of 0.75 pt, so these are the sizes that a file can really have.
_FONT_SIZES = {pixels * 0.75: f"{pixels * 0.75:g} pt" for pixels in (8, 9, 10, 11, 12, 14, 16)}
_RESOLUTIONS = {dpi: f"{dpi} dpi" for dpi in (150, 300, 600, 1200)}
_LEGENDS = {"below": "Below", "above": "Above", "right": "Right", "none": "None"}


class ExportDialog(QDialog):
    def __init__(self, session: Session, figure: Figure, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._figure = session, figure
        self._colours = {**figure.groups, **(session.paper or Paper()).style.groups}
        self._redraw = QTimer(self, singleShot=True, interval=60)
        self._redraw.timeout.connect(self._show_preview)
        self.preview = QLabel()
        self.preview.setAccessibleName("Preview")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._size = label(look="caption")
        self._size.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.problem = Banner("problem")
        self.save = button("Save…", self._save, "primary")
        self.save.setDefault(True)
        actions = row(button("Copy", self._copy, icon="copy"), None, button("Close", self.reject))
        actions.addWidget(self.save)
        side = frame(column(self._controls(), actions, spacing=0), "right")
        actions.setContentsMargins(16, 12, 16, 16)
        side.setFixedWidth(320)
        stage = column(self.problem, self.preview, self._size, margins=(24, 24, 24, 16))
        stage.setStretch(1, 1)
        self.setLayout(row(stage, side, spacing=0))
        self.resize(960, 600)

    @property
    def paper(self) -> Paper:
        style = replace(
            Paper().style,
            font_size=self.font_size.value,
            title=self.title.text(),
            legend=self.legend.value,
            groups=dict(self._colours),
        )
        return Paper(self.width_mm.value(), self.dpi.value, style)

    def _controls(self) -> QWidget:
        paper = self._session.paper or Paper()
        self.format = self._choice("Format", FORMATS, preferences.figure_format())
        self.dpi = self._choice("Resolution", _RESOLUTIONS, paper.dpi)
        self.font_size = self._choice("Font size", _FONT_SIZES, paper.style.font_size)
        self.legend = self._choice("Legend", _LEGENDS, paper.style.legend)
        self.columns = Choice("Journal width", self._use_column)
        self.width_mm = Count("Width", 50, 300, " mm")
        self.width_mm.setValue(round(paper.width_mm))
        self.width_mm.valueChanged.connect(self._changed)
        self.title = QLineEdit(placeholderText="None")
        self.title.setAccessibleName("Title")
        self.title.textChanged.connect(self._changed)
        layout = column(label(self._figure.title, "headline"), spacing=12, margins=(16, 18, 6, 0))
        for editors in (
            (self.format, self.dpi),
            (self.columns, self.width_mm),
            (self.font_size, self.legend),
            (self.title,),
        ):
            layout.addLayout(across := row())
            for editor in editors:
                across.addWidget(field(editor.accessibleName(), editor), 1)
        self._swatches = {
            name: button(
                shortened(name, 240),
                partial(self._ask_colour, name),
                "quiet",
                help=f"Recolour {name}",
            )
            for name in self._figure.groups
        }
        if self._swatches:
            layout.addLayout(
                column(label("Group colours", "caption"), *self._swatches.values(), spacing=0)
            )
        layout.addStretch()
        self._changed()
        return scrolling(frame(layout))

    def _choice(self, name: str, choices: Mapping[Any, str], chosen: object) -> Choice:
        choice = Choice(name, self._changed)
        choice.offer(choices, chosen)
        return choice

    def _use_column(self, width: int) -> None:
        if width:
            self.width_mm.setValue(width)

    def _changed(self, *_: object) -> None:
        width = self.width_mm.value()
        self.columns.offer(_COLUMNS, width if width in _COLUMNS else 0)
        self.dpi.setEnabled(self.format.value in ("png", "tiff"))
        for name, swatch in self._swatches.items():
            swatch.setIcon(theme.swatch(self._colours[name]))
        self._redraw.start()

    def _ask_colour(self, group: str) -> None:
        colour = QColorDialog.getColor(QColor(self._colours[group]), self, group)
        if colour.isValid():
            self._colours[group] = colour.name()
            self._changed()

    def _show_preview(self) -> None:
        paper, ratio = self.paper, self.devicePixelRatioF()
        room = self.preview.size() * ratio
        dpi = round(2 * room.width() * 25.4 / paper.width_mm)
        image = figure_image(self._figure, replace(paper, dpi=dpi))
        height_mm = paper.width_mm * image.height() / image.width()
        self._size.setText(f"{paper.width_mm:g} × {height_mm:.0f} mm")
        smoothly = Qt.TransformationMode.SmoothTransformation
        pixmap = QPixmap.fromImage(image.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, smoothly))
        pixmap.setDevicePixelRatio(ratio)
        self.preview.setPixmap(pixmap)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw.start()

    def _copy(self) -> None:
        QApplication.clipboard().setImage(figure_image(self._figure, self.paper))
        self._size.setText("Copied to the clipboard.")

    def _save(self) -> None:
        paper, format = self.paper, self.format.value
        self._session.paper = replace(paper, style=replace(paper.style, title=""))
        preferences.remember_figure_format(format)
        inputs = self._session.inputs()
        with self.problem.showing_input_errors():
            if path := ask_to_save(self, f"{self._figure.name}.{format}", FORMATS[format], inputs):
                drawing = Drawing(self._figure, paper)
                self._session.write(path, lambda: write_bytes(drawing.file(format), path))
                self.accept()
