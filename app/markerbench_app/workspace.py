"""The open data sets, with their settings and runs: the app's only mutable state.

The state is one immutable snapshot, which every change replaces.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

if TYPE_CHECKING:
    from markerbench.dataset import Dataset
    from markerbench.output.project_file import Study
    from markerbench.results import Results
    from markerbench.settings import Settings

_MOST_UNDONE = 100


@dataclass(frozen=True, eq=False)
class Run:
    number: int
    results: Results

    def supersedes(self, other: Run) -> bool:
        new, old = self.results, other.results
        is_alike = old.settings.changed(panel=new.settings.panel) == new.settings
        return is_alike and new.dataset is old.dataset and bool(new.panel or not old.panel)


@dataclass(frozen=True, eq=False)
class Entry:
    """One open data set. Its key stays the same through every change."""

    key: int
    dataset: Dataset
    settings: Settings
    runs: tuple[Run, ...] = ()
    run: Run | None = None  # the one on show
    past: tuple[tuple[Dataset, Settings], ...] = ()  # for Undo, latest last
    future: tuple[tuple[Dataset, Settings], ...] = ()  # for Redo, next last

    def is_stale(self, run: Run) -> bool:
        """Whether running again would be a different analysis."""
        return run.results.dataset is not self.dataset or run.results.settings != self.settings


@dataclass(frozen=True)
class State:
    entries: tuple[Entry, ...] = ()
    current: int | None = None  # an entry's key

    @property
    def contents(self) -> tuple[object, ...]:
        """Equal in two states that differ only in what is on show."""
        return tuple((entry.dataset, entry.settings, entry.runs) for entry in self.entries)


class Workspace(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.state = State()
        self._keys = count(1)

    @property
    def current(self) -> Entry | None:
        return self.entry(self.state.current)

    @property
    def results(self) -> Results | None:
        """Those on show."""
        entry = self.current
        return entry.run.results if entry and entry.run else None

    def entry(self, key: int | None) -> Entry | None:
        return next((entry for entry in self.state.entries if entry.key == key), None)

    def input_files(self) -> list[Path]:
        return [Path(path) for entry in self.state.entries for path in entry.dataset.source.paths]

    def add(self, dataset: Dataset, settings: Settings) -> None:
        entry = Entry(next(self._keys), dataset, settings)
        self._become(State((*self.state.entries, entry), entry.key))

    def restore(self, studies: Iterable[Study], current: int = 0) -> None:
        """Put a project's data sets in place of all that is open."""
        entries = []
        for study in studies:
            runs = tuple(Run(number, results) for number, results in enumerate(study.runs, 1))
            shown = None if study.shown is None else runs[study.shown]
            entries.append(Entry(next(self._keys), study.dataset, study.settings, runs, shown))
        self._become(State(tuple(entries), entries[current].key if entries else None))

    def remove(self, key: int) -> None:
        rest = tuple(entry for entry in self.state.entries if entry.key != key)
        keys = [entry.key for entry in rest]
        current = self.state.current if self.state.current in keys else max(keys, default=None)
        self._become(State(rest, current))

    def show(self, key: int | None, run: Run | None = None) -> None:
        """Go to a data set, and to one of its runs if that is given; None is the start page."""
        state = self._with(key, run=run) if run else self.state
        self._become(replace(state, current=key))

    def edit(self, **parts: Any) -> None:
        """Replace the current entry's `dataset` or `settings`, or both in one step."""
        if entry := self.current:
            before, after = (entry.dataset, entry.settings), replace(entry, **parts)
            if before != (after.dataset, after.settings):
                parts |= {"past": (*entry.past, before)[-_MOST_UNDONE:], "future": ()}
            self._become(self._with(entry.key, **parts))

    def undo(self) -> None:
        if (entry := self.current) and entry.past:
            future = (*entry.future, (entry.dataset, entry.settings))
            self._go_back_to(*entry.past[-1], past=entry.past[:-1], future=future)

    def redo(self) -> None:
        if (entry := self.current) and entry.future:
            past = (*entry.past, (entry.dataset, entry.settings))
            self._go_back_to(*entry.future[-1], past=past, future=entry.future[:-1])

    def _go_back_to(self, dataset: Dataset, settings: Settings, **history: Any) -> None:
        self._become(self._with(self.state.current, dataset=dataset, settings=settings, **history))

    def change_settings(self, **parts: object) -> None:
        """Replace parts of the current settings, such as `design`."""
        if self.current is not None:
            self.edit(settings=self.current.settings.changed(**parts))

    def add_run(self, key: int, results: Results) -> None:
        if entry := self.entry(key):
            run = Run(max((run.number for run in entry.runs), default=0) + 1, results)
            self._become(self._with(key, runs=(*entry.runs, run), run=run))

    def complete_run(self, key: int, results: Results) -> None:
        """Put fuller results in place of the newest run's."""
        if entry := self.entry(key):
            *earlier, partial = entry.runs
            run = replace(partial, results=results)
            shown = run if entry.run is partial else entry.run
            self._become(self._with(key, runs=(*earlier, run), run=shown))

    def merge_newest_run(self, key: int) -> None:
        """It takes the place of an earlier run that it only repeats, or gives another panel."""
        if entry := self.entry(key):
            *earlier, newest = entry.runs
            if old := next((run for run in earlier if newest.supersedes(run)), None):
                merged = replace(old, results=newest.results)
                runs = tuple(merged if run is old else run for run in earlier)
                shown = merged if entry.run in (old, newest) else entry.run
                self._become(self._with(key, runs=runs, run=shown))

    def _with(self, key: int | None, **parts: Any) -> State:
        entries = (replace(e, **parts) if e.key == key else e for e in self.state.entries)
        return replace(self.state, entries=tuple(entries))

    def _become(self, state: State) -> None:
        self.state = state
        self.changed.emit()
