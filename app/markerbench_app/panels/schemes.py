"""An editor for one way of splitting the samples."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from markerbench.validation.schemes import Scheme
from markerbench_app.widgets.controls import Count, icon_button
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.layouts import column, field, row

_KINDS = {
    "kfold": "Cross-validation",
    "holdout": "Repeated holdout",
    "loo": "Leave one out",
    "batch": "Leave one batch out",
    "column": "Named test set",
}


class SchemeEditor(QWidget):
    def __init__(self, change: Callable[[Scheme], object], remove: Callable[[], object]) -> None:
        super().__init__()
        self._change = change
        self.kind = Choice("Scheme", self._edit, "How samples are split into training and test.")
        self.remove = icon_button("close", "Remove this scheme", remove)
        self.folds = Count("Folds", 2, 1000)
        self.percent = Count("Held out", 1, 99, "%")
        self.repeats = Count("Repeats", 1, 5000)
        self.column = Choice("Column of “train” and “test”", self._edit)
        for count in (self.folds, self.percent, self.repeats):
            count.setKeyboardTracking(False)
            count.valueChanged.connect(self._edit)
        uses = {
            self.folds: {"kfold"},
            self.percent: {"holdout"},
            self.repeats: {"kfold", "holdout"},
            self.column: {"column"},
        }
        self._fields = {field(each.accessibleName(), each): kinds for each, kinds in uses.items()}
        top = row(self.kind, self.remove, spacing=4)
        top.setStretch(0, 1)
        self.setLayout(column(top, row(*self._fields), spacing=6))

    def show_scheme(self, scheme: Scheme, columns: Sequence[str], removable: bool) -> None:
        kinds = {kind: name for kind, name in _KINDS.items() if columns or kind != "column"}
        self.kind.offer(kinds, scheme.kind)
        self.column.offer(
            {name: name for name in columns}, scheme.column or next(iter(columns), "")
        )
        self.remove.setVisible(removable)
        numbers = (scheme.folds, round(100 * scheme.fraction), scheme.repeats)
        for count, number in zip((self.folds, self.percent, self.repeats), numbers, strict=True):
            with QSignalBlocker(count):
                count.setValue(number)
        for each, used_by in self._fields.items():
            each.setVisible(scheme.kind in used_by)

    def _edit(self, _: object) -> None:
        self._change(
            Scheme(
                self.kind.value,
                self.folds.value(),
                self.repeats.value(),
                self.percent.value() / 100,
                self.column.value if self.column.count() else "",
            )
        )
