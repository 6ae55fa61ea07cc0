"""What every page is made from.

A page's `fill` lists its parts from top to bottom. It is called afresh whenever what the page
depends on has changed, but only while the page is on show.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QPushButton, QWidget

from markerbench.dataset import Dataset
from markerbench.notices import InputError, Notice, SubjectFix
from markerbench.output.table import Table
from markerbench.results import Results
from markerbench.validation.evaluation import Evaluation
from markerbench_app.dialogs.importing.adopting import add_column
from markerbench_app.dialogs.importing.recipe import NewColumn
from markerbench_app.figures.figure import Figure
from markerbench_app.session import Session
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.cards import FigureCard, TableCard
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.focus import keep_tab_stops_together
from markerbench_app.widgets.layouts import Fold, clear, column, empty_state, frame, row, scrolling
from markerbench_app.widgets.text import label
from markerbench_app.workspace import Entry

Value = TypeVar("Value")
_GAP = 12
_LAYOUT_ROUNDS = 3  # a figure's new height passes to its card, the page and the scroll area


class Page(QWidget):
    title: ClassVar[str]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setAccessibleName(self.title)
        self.body = column(spacing=_GAP, margins=(20, 16, 10, 18))
        self.pinned = column()  # stays in view above the body
        self._content = frame(self.body)
        self.area = scrolling(self._content)
        self.setLayout(column(self.pinned, self.area, spacing=0))
        self._drawn: object = None
        self._last_focused: tuple[type[QWidget], str] | None = None
        self._picked: dict[str, Any] = {}
        session.workspace.changed.connect(self.refresh)

    def depends_on(self, entry: Entry) -> object:
        """The page is filled again when this is no longer equal."""
        return entry.dataset, entry.settings

    def dataset_shown(self, entry: Entry) -> Dataset:
        return entry.dataset

    def fill(self, entry: Entry) -> None:
        raise NotImplementedError

    def headline(self, sentence: str, detail: str = "") -> None:
        """What the page shows, in plain words."""
        texts = [label(sentence, "headline"), *([label(detail, "muted")] if detail else [])]
        for text in texts:
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body.addLayout(column(*texts, spacing=4, margins=(0, 0, 0, 2)))

    def notices(self, notices: Iterable[Notice], most_notes: int = 1) -> None:
        """Warnings in full; other notes are folded away if there are more than `most_notes`."""
        notes = []
        for alike in _grouped(notices):
            notice, fixes = alike[0], self.fixes(alike[0])
            lines = [*(each.message for each in alike), notice.remedy]
            text = "\n".join(lines).strip() if len(alike) > 1 else notice.text
            banner = Banner(notice.severity, text, *fixes)
            if notice.severity == "warning" or fixes:
                self.body.addWidget(banner)
            else:
                notes.append(banner)
        if len(notes) > most_notes:
            self.body.addWidget(
                Fold(f"{len(notes)} notes on how this was done", frame(column(*notes, spacing=6)))
            )
        elif notes:
            self.body.addLayout(column(*notes, spacing=6))

    def fixes(self, notice: Notice) -> list[QPushButton]:
        """The buttons that would settle a notice."""
        if notice.fix is None:
            return []
        return [button("Set the subject", partial(self._set_subject, notice.fix))]

    def pick_view(self, names: Sequence[str]) -> str:
        """The user's choice among a row of buttons, at first the first."""
        chosen: str = self._picked.get("view", names[0])
        buttons = [button(name, partial(self._repick, "view", name), "segment") for name in names]
        for name, each in zip(names, buttons, strict=True):
            each.setCheckable(True)
            each.setChecked(name == chosen)
        self.body.addLayout(row(*buttons, spacing=4))
        return chosen

    def choices(self) -> QBoxLayout:
        """A row for several drop-downs to be picked `within`."""
        across = row(spacing=16)
        self.body.addLayout(row(across, None))
        return across

    def pick(
        self, name: str, choices: Mapping[Value, str], within: QBoxLayout | None = None
    ) -> Value:
        """The user's choice, at first the first. A drop-down shows if there are several."""
        chosen: Value = self._picked.get(name)  # type: ignore[assignment]
        if chosen not in choices:
            chosen = next(iter(choices))
        if len(choices) > 1:
            choice = Choice(name, partial(self._repick, name))
            choice.offer(choices, chosen)
            choice.setMinimumWidth(260 if within is None else 220)
            parent = self.choices() if within is None else within
            parent.addLayout(row(label(name, "muted", wrap=False), choice))
        return chosen

    def cards(self, *cards: QWidget, shares: tuple[int, ...] = (), grows: bool = False) -> None:
        """Side by side, in equal or given shares. A row that `grows` takes the spare height."""
        across = row(spacing=_GAP)
        for card, share in zip(cards, shares or (1,) * len(cards), strict=True):
            across.addWidget(card, share)
        self.body.addLayout(across, 1000 * grows)

    def in_pairs(self, figures: Iterable[Figure]) -> None:
        cards = list(map(self.figure, figures))
        for first in range(0, len(cards), 2):
            self.cards(*cards[first : first + 2])

    def table(self, table: Table, caption: str = "", exported: Table | None = None) -> TableCard:
        return TableCard(self.session, table, caption, exported)

    def figure(self, figure: Figure) -> FigureCard:
        return FigureCard(self.session, figure)

    def empty(self, sentence: str, advice: str, *actions: QWidget) -> None:
        """In place of all else."""
        self.body.addLayout(empty_state(sentence, advice, *actions), 1000)

    def later(self, work: Callable[[], Value], fill_rest: Callable[[Value], object]) -> None:
        """As the last step of `fill`: do slow work in the background, then go on filling."""
        waiting = label("Working…", "muted")
        self.body.addWidget(waiting)

        def go_on(step: Callable[[], object]) -> None:
            waiting.hide()
            self.body.takeAt(self.body.count() - 1)  # the stretch
            self._add(step)

        self.session.jobs.start(
            self,
            "",
            lambda _: work(),
            done=lambda outcome: go_on(partial(fill_rest, outcome)),
            refused=lambda error: go_on(partial(self._explain, error)),
        )

    def refresh(self) -> None:
        entry = self.session.workspace.current
        subject = entry and (entry.key, self.depends_on(entry))
        if subject != self._drawn:
            self._drawn = None
            self.session.jobs.cancel(self)
            self._park_focus()
            clear(self.body)
            if entry and self.isVisible():
                self._drawn = subject
                self._add(partial(self.fill, entry))

    def _add(self, parts: Callable[[], object]) -> None:
        """Out of sight until it is laid out, or a jumbled page would flash by."""
        self._park_focus()
        self._content.hide()
        try:
            parts()
        except InputError as error:
            self._explain(error)
        finally:
            self.body.addStretch(1)
            self._content.show()
        keep_tab_stops_together(self)
        for _ in range(_LAYOUT_ROUNDS):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self._return_focus()

    def _park_focus(self) -> None:
        """Or Qt would pass it on to the settings, where the next arrow key would change one."""
        focused = self.window().focusWidget()
        if focused and self._content.isAncestorOf(focused):
            self._last_focused = type(focused), focused.accessibleName()
            self.setFocus()

    def _return_focus(self) -> None:
        """To the control that has taken the place of the one that had it."""
        if self._last_focused and self.window().focusWidget() is self:
            kind, name = self._last_focused
            for widget in self.findChildren(kind):
                if widget.accessibleName() == name and widget.isVisible():
                    widget.setFocus()
                    return

    def _explain(self, error: InputError) -> None:
        self.body.addWidget(Banner("problem", str(error)))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _repick(self, name: str, value: object) -> None:
        self._picked[name], self._drawn = value, None
        with self.keeping_place():
            self.refresh()

    @contextmanager
    def keeping_place(self) -> Iterator[None]:
        """Around a refill: the scroll position stays."""
        bar = self.area.verticalScrollBar()
        position = bar.value()
        yield
        bar.setValue(position)

    def _set_subject(self, fix: SubjectFix) -> None:
        workspace = self.session.workspace
        if (entry := workspace.current) and fix.values:
            names = self.dataset_shown(entry).sample_names
            add_column(self.session, NewColumn(fix.column, names, fix.values, "subject"))
        elif entry:
            workspace.change_settings(design=entry.settings.design.changed(subject=fix.column))


def _grouped(notices: Iterable[Notice]) -> Iterable[list[Notice]]:
    """Those of one kind with one remedy go together, so that it is read once."""
    groups: dict[Notice, list[Notice]] = {}
    for notice in dict.fromkeys(notices):
        groups.setdefault(replace(notice, message=""), []).append(notice)
    return groups.values()


def suspected_replicates(results: Results) -> Notice | None:
    return next((notice for notice in results.notices if notice.code == "replicates"), None)


class ResultsPage(Page):
    """It says so if there is no run, if its settings are old, or if it ignored replicates."""

    promise: ClassVar[str]  # what a run will put here

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        restore = button("Restore its settings", self._restore_settings)
        self._again = button("Run again", session.run)
        self.stale = Banner("warning", "", restore, self._again)
        self._margin = frame(column(self.stale, margins=(20, 12, 20, 0)))
        self.pinned.addWidget(self._margin)
        self._was_comparing = False
        session.jobs.changed.connect(self._follow_jobs)

    def fill_results(self, results: Results) -> None:
        raise NotImplementedError

    def depends_on(self, entry: Entry) -> object:
        return entry.run.results if entry.run else self.session.is_comparing()

    def dataset_shown(self, entry: Entry) -> Dataset:
        """The table may have been imported anew since the run, with other rows."""
        return entry.run.results.dataset if entry.run else entry.dataset

    def fill(self, entry: Entry) -> None:
        if entry.run is None and self.session.is_comparing():
            self.empty("Comparing the methods…", self.promise)
            return
        if entry.run is None:
            advice = f"Check the groups on the right, then run the comparison. {self.promise}"
            self.empty("No results yet", advice, button("Run", self.session.run, "primary"))
            return
        if (notice := suspected_replicates(entry.run.results)) and notice.fix:
            fix = button("Set the subject and run", partial(self._run_with, notice.fix), "primary")
            self.body.addWidget(Banner("problem", notice.message, fix))  # above every number
        self.fill_results(entry.run.results)

    def pick_scheme(self, results: Results, within: QBoxLayout | None = None) -> Evaluation:
        schemes = {place: each.scheme.label for place, each in enumerate(results.evaluations)}
        return results.evaluations[self.pick("Validation", schemes, within)]

    def refresh(self) -> None:
        entry = self.session.workspace.current
        outdated = entry and entry.run and entry.is_stale(entry.run)
        self._again.setEnabled(not self.session.is_comparing())
        self.stale.say("The settings have changed since these results." if outdated else "")
        self._margin.setVisible(bool(outdated))
        super().refresh()

    def _follow_jobs(self) -> None:
        if self._was_comparing != self.session.is_comparing():
            self._was_comparing = not self._was_comparing
            # Later, because a job that has just ended is yet to hand over its results.
            QTimer.singleShot(0, self, self.refresh)

    def _run_with(self, fix: SubjectFix) -> None:
        self._set_subject(fix)
        self.session.run()

    def _restore_settings(self) -> None:
        if results := self.session.workspace.results:
            self.session.workspace.edit(dataset=results.dataset, settings=results.settings)
