"""Which groups are compared, and which columns name the subject, batch and run order."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from markerbench.design import MOST_GROUPS, Design, group_sizes
from markerbench.notices import listed
from markerbench_app import theme
from markerbench_app.figures.colours import group_colours
from markerbench_app.panels.panel import Panel
from markerbench_app.widgets.controls import tick_box
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.form import OptionsForm
from markerbench_app.widgets.layouts import clear, column, field, frame
from markerbench_app.widgets.text import shortened
from markerbench_app.workspace import Workspace

_MOST_LISTED = 2 * MOST_GROUPS  # more, and it is a column of names or numbers


class ComparisonPanel(Panel):
    title = "Comparison"
    starts_open = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.group = OptionsForm(Design, self._change_column, ["group"], inline=True)
        self.control = Choice(
            "Control", partial(self._move, 0), "The group that the others are measured against."
        )
        self.case = Choice(
            "Case", partial(self._move, 1), "The group that counts as positive for sensitivity."
        )
        others = [key for key in Design.parameters() if key != "group"]
        self.roles = OptionsForm(
            Design, self._change, others, folded=set(others) - {"subject"}, inline=True
        )
        self.ticks: dict[str, QCheckBox] = {}
        self._sizes: dict[str, int] = {}
        self._tick_list = column(spacing=0)
        self._sides = [
            field(side.accessibleName(), side, inline=True) for side in (self.control, self.case)
        ]
        self._picker = frame(column(self._tick_list, *self._sides))
        self.setLayout(column(self.group, self._picker, self.roles, spacing=8))

    @property
    def _design(self) -> Design:
        return self.entry.settings.design

    @property
    def _chosen(self) -> list[str]:
        return list(self._design.groups or self._sizes)

    def refresh(self) -> None:
        dataset, design = self.entry.dataset, self._design
        self.group.show_options(design, dataset)
        self.roles.show_options(design, dataset)
        sizes = group_sizes(dataset, design.group) if design.group else {}
        if list(sizes.items()) != list(self._sizes.items()):
            self._sizes = sizes
            self._list_groups()
        chosen = self._chosen
        self._picker.setVisible(2 <= len(sizes) <= _MOST_LISTED and len(chosen) > 0)
        for name, tick in self.ticks.items():
            tick.setChecked(name in chosen)
        names = {name: name for name in chosen[:_MOST_LISTED]}
        for side, name in zip((self.control, self.case), chosen, strict=False):
            side.offer(names, name)
        self._sides[0].setVisible(len(chosen) >= 2)
        self._sides[1].setVisible(len(chosen) == 2)

    def summary(self) -> str:
        return listed(self._chosen, most=4) or "No groups chosen"

    def _list_groups(self) -> None:
        """With only two groups there is nothing to tick."""
        clear(self._tick_list)
        self.ticks = {}
        if self._design.group and 2 < len(self._sizes) <= _MOST_LISTED:
            for name, colour in group_colours(self.entry.dataset, self._design.group).items():
                text = f"{shortened(name, 160)} ({self._sizes[name]:,})"
                tick = self.ticks[name] = tick_box(text, partial(self._tick, name), name)
                tick.setIcon(theme.swatch(colour))
                self._tick_list.addWidget(tick)

    def _change(self, design: Design) -> None:
        self.workspace.change_settings(design=design)

    def _change_column(self, design: Design) -> None:
        self._change(design.changed(groups=()))

    def _tick(self, name: str, ticked: bool) -> None:
        """The last tick stays, because no groups at all would mean every group."""
        others = [group for group in self._chosen if group != name]
        groups = [*others, name] if ticked or not others else others
        self._change(self._design.changed(groups=tuple(groups)))

    def _move(self, place: int, name: str) -> None:
        groups = [group for group in self._chosen if group != name]
        groups.insert(place, name)
        self._change(self._design.changed(groups=tuple(groups)))
