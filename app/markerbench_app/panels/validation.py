"""How thoroughly the methods are tested, and whole protocols."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QPushButton

from markerbench.notices import counted
from markerbench.presets import DEPTHS, PRESETS
from markerbench.settings import Settings
from markerbench.validation.schemes import Scheme, Validation
from markerbench_app.panels.panel import Panel
from markerbench_app.panels.schemes import SchemeEditor
from markerbench_app.status import duration
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.form import OptionsForm
from markerbench_app.widgets.layouts import Fold, column, field, frame, row
from markerbench_app.widgets.text import label
from markerbench_app.workspace import Workspace

_FURTHER_SCHEMES = ("holdout:0.33x100", "10x1", "7x1", "loo", "5x10")


class ValidationPanel(Panel):
    title = "Validation"
    starts_open = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.depths = {key: self._depth_button(key) for key in DEPTHS}
        self.protocol = Choice(
            "Protocol",
            self._apply_preset,
            "Sets the preprocessing, the methods and the validation together.\n\n"
            + "\n".join(f"{each.label}: {each.summary}" for each in PRESETS.values()),
        )
        self.problem = Banner("problem")
        self.schemes: list[SchemeEditor] = []
        self._scheme_list = column(spacing=12)
        self.add = button("Add a scheme", self._add_scheme, "quiet", icon="plus")
        self.form = OptionsForm(Validation, lambda new: workspace.change_settings(validation=new))
        self.seed = OptionsForm(Settings, lambda new: workspace.edit(settings=new))
        details = column(
            column(
                label("Schemes; the first gives the verdict", "caption"),
                self._scheme_list,
                spacing=3,
            ),
            self.problem,
            self.add,
            self.form,
            self.seed,
            spacing=10,
        )
        self._about = label(look="caption")
        self.more = Fold("More options", frame(details))
        depths = row(*self.depths.values(), spacing=4)
        protocol = field("Protocol", self.protocol, inline=True)
        self.setLayout(column(depths, self._about, protocol, self.more, spacing=6))
        self.show_times({})

    def refresh(self) -> None:
        dataset, settings = self.entry.dataset, self.entry.settings
        deepened = {key: depth.apply(settings) for key, depth in DEPTHS.items()}
        self.depths["quick"].setEnabled(deepened["quick"] != deepened["standard"])
        for key, each in self.depths.items():
            each.setChecked(each.isEnabled() and deepened[key] == settings)
        self._about.setText(self.summary())
        protocols = {key: preset.label for key, preset in PRESETS.items()}
        matching = [key for key, preset in PRESETS.items() if preset.apply(settings) == settings]
        recommended = PRESETS["default"].apply(settings)
        if any(depth.apply(recommended) == settings for depth in DEPTHS.values()):
            matching.append("default")  # at any depth; a paper's protocol has only its own
        self.protocol.offer(
            protocols if matching else {"": "Custom", **protocols}, "".join(matching[:1])
        )
        self.form.show_options(settings.validation, dataset)
        self.seed.show_options(settings, dataset)
        texts = settings.validation.schemes
        for place in range(len(self.schemes), len(texts)):
            editor = SchemeEditor(partial(self._put, place), partial(self._put, place, None))
            self.schemes.append(editor)
            self._scheme_list.addWidget(editor)
        for place, editor in enumerate(self.schemes):
            editor.setVisible(place < len(texts))
        for editor, text in zip(self.schemes, texts, strict=False):
            editor.show_scheme(Scheme.parse(text), list(dataset.sample_annotations), len(texts) > 1)
        self.add.setEnabled(not set(texts).issuperset(_FURTHER_SCHEMES))

    def summary(self) -> str:
        validation = self.entry.settings.validation
        first, *others = validation.schemes
        parts = [
            Scheme.parse(first).label,
            counted(len(others), "more scheme") if others else "",
            counted(validation.permutations, "permutation") if validation.permutations else "",
            "feature elimination" if validation.elimination else "",
            "accuracy against components" if validation.sweeps else "",
        ]
        return ", ".join(filter(None, parts))

    def show_times(self, seconds: Mapping[str, float]) -> None:
        for key, depth in DEPTHS.items():
            time = f"~{duration(seconds[key])}" if key in seconds else "–"
            self.depths[key].setText(f"{depth.label}\n{time}")

    def _depth_button(self, key: str) -> QPushButton:
        depth = DEPTHS[key]

        def choose() -> None:
            self.workspace.edit(settings=depth.apply(self.entry.settings))

        made = button(depth.label, choose, "segment", help=depth.summary)
        made.setCheckable(True)
        return made

    def _apply_preset(self, key: str) -> None:
        if key:
            self.workspace.edit(settings=PRESETS[key].apply(self.entry.settings))

    def _add_scheme(self) -> None:
        texts = self.entry.settings.validation.schemes
        unused = next(text for text in _FURTHER_SCHEMES if text not in texts)
        self._put(len(texts), Scheme.parse(unused))

    def _put(self, place: int, scheme: Scheme | None) -> None:
        validation = self.entry.settings.validation
        texts = list(validation.schemes)
        texts[place : place + 1] = [scheme.text] if scheme else []
        with self.problem.showing_input_errors():
            self.workspace.change_settings(validation=validation.changed(schemes=tuple(texts)))
        self.refresh()
