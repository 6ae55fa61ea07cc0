"""A form for any `Options` class, made from what its fields declare."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from markerbench.dataset import Dataset
from markerbench.options import Options, Parameter
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.controls import tick_box
from markerbench_app.widgets.drop_downs import Choice, Several
from markerbench_app.widgets.layouts import Fold, column, field, frame
from markerbench_app.widgets.text import describe


class OptionsForm(QWidget):
    """Calls `action` with the new options at each valid edit, and explains an invalid one.

    `keys` limits it to some of the fields; those among `folded` go behind "More options".
    `inline` puts short names beside their controls.
    """

    def __init__(
        self,
        kind: type[Options],
        action: Callable[[Any], object],
        keys: Iterable[str] | None = None,
        folded: Iterable[str] = (),
        inline: bool = False,
    ) -> None:
        super().__init__()
        self._kind, self._action = kind, action
        self._parameters = kind.parameters()
        self.problem = Banner("problem")
        self.editors = {key: self._editor(key) for key in keys or self._parameters}
        self._rows = {
            key: editor
            if isinstance(editor, QCheckBox)
            else field(editor.accessibleName(), editor, inline=inline)
            for key, editor in self.editors.items()
        }
        hidden = set(folded)
        layout = column(*(row for key, row in self._rows.items() if key not in hidden), spacing=8)
        if more := [row for key, row in self._rows.items() if key in hidden]:
            layout.addWidget(Fold("More options", frame(column(*more, spacing=8))))
        layout.addWidget(self.problem)
        self.setLayout(layout)

    def show_options(
        self, options: Options, dataset: Dataset, effective: Options | None = None
    ) -> None:
        """`effective`, the options with automatic choices settled, decides which fields apply."""
        self._shown = options, effective or options
        self._names = {"column": list(dataset.sample_annotations), "feature": dataset.feature_names}
        self._show()

    def _show(self) -> None:
        options, effective = self._shown
        for key, editor in self.editors.items():
            value, parameter = getattr(options, key), self._parameters[key]
            applies = self._applies(key, effective)
            self._rows[key].setHidden(not applies)
            if isinstance(editor, QCheckBox):
                editor.setChecked(value)
            elif isinstance(editor, QLineEdit):
                editor.setText(_typed(value))
            elif isinstance(editor, Several):
                editor.offer(list(self._choices(parameter)), value)
            elif isinstance(editor, Choice) and applies:
                unset = {None: parameter.unset or "Choose…"} if parameter.unset or not value else {}
                editor.offer({**unset, **self._choices(parameter)}, value)

    def _choices(self, parameter: Parameter) -> dict[str, str]:
        names = self._names[parameter.picks] if parameter.picks else ()
        return {**parameter.choices, **{name: name for name in names}}

    def _applies(self, key: str, options: Options) -> bool:
        condition = self._parameters[key].only_if
        if condition is None:
            return True
        sibling, wanted = condition
        return getattr(options, sibling) == wanted and self._applies(sibling, options)

    def _editor(self, key: str) -> QWidget:
        parameter, edit = self._parameters[key], partial(self._edit, key)
        annotation = self._kind.model_fields[key].annotation
        if get_origin(annotation) is tuple:
            return Several(parameter.label, edit, parameter.help)
        if annotation is bool:
            return tick_box(parameter.label, edit, parameter.help)
        if parameter.choices or parameter.picks:
            return Choice(parameter.label, edit, parameter.help)
        line = QLineEdit(placeholderText=parameter.unset)
        describe(line, parameter.label, parameter.help)
        line.editingFinished.connect(partial(self._edit_text, key, line))
        return line

    def _edit_text(self, key: str, line: QLineEdit) -> None:
        if not line.isModified():
            return
        line.setModified(False)
        typed = line.text().strip().replace("−", "-")
        declared = self._kind.model_fields[key]
        try:
            value = TypeAdapter(declared.rebuild_annotation()).validate_python(typed or None)
        except ValidationError:
            self._show()
            self.problem.say(_what_it_takes(self._parameters[key], declared.annotation))
        else:
            self._edit(key, value)

    def _edit(self, key: str, value: object) -> None:
        with self.problem.showing_input_errors():
            self._action(self._shown[0].changed(**{key: value}))
        self._show()


def _what_it_takes(parameter: Parameter, annotation: object) -> str:
    whole = int in (annotation, *get_args(annotation))
    limits = {"from": parameter.minimum, "up to": parameter.maximum}
    span = "".join(f" {word} {_typed(end)}" for word, end in limits.items() if end is not None)
    kind = f"a whole number{span}" if whole else f"a number{span}, with a point for decimals"
    return f"“{parameter.label}” takes {kind}."


def _typed(value: object) -> str:
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
