"""Putting a table into the workspace, and amending it there without losing how it was read."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path
from weakref import WeakKeyDictionary

from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.notices import InputError, counted, listed
from markerbench.reading import join_sheet, merge_similar_labels, read_sheet, similar_labels
from markerbench.settings import Settings
from markerbench_app import preferences
from markerbench_app.dialogs.importing.recipe import DOUBT, Draft, NewColumn, Recipe
from markerbench_app.dialogs.importing.refitting import new_places, refitted
from markerbench_app.session import Session
from markerbench_app.workspace import Entry


@dataclass(frozen=True)
class _History:
    recipe: Recipe
    grid: Hashable  # equal for data sets whose lines can be compared
    lines: list[int]  # of the grid, one for each sample


# By data set, so that going back to an earlier one brings back its recipe too.
_HISTORIES: WeakKeyDictionary[Dataset, _History] = WeakKeyDictionary()


def can_review(dataset: Dataset) -> bool:
    return dataset in _HISTORIES or bool(dataset.source.paths)


def recipe_of(dataset: Dataset) -> Recipe:
    if dataset in _HISTORIES:
        return _HISTORIES[dataset].recipe
    if not can_review(dataset):
        raise InputError(f"{dataset.name} did not come from a file, so it has no import to review.")
    table, *sheets = map(Path, dataset.source.paths)
    return Recipe(table, tuple(sheets))


def adopt(session: Session, draft: Draft, key: int | None = None) -> None:
    """As a new data set, or in place of the one with that key."""
    assert draft.dataset is not None and draft.reading is not None
    recipe, reading = draft.recipe, draft.reading
    # The user has seen which way round it is.
    notices = tuple(notice for notice in draft.dataset.notices if notice.code != DOUBT)
    dataset = replace(draft.dataset, notices=notices)
    grid = (recipe.sha256, reading.sheet, reading.layout.samples_in, reading.source.format)
    history = _HISTORIES[dataset] = _History(recipe, grid, reading.layout.having("sample"))
    if entry := session.workspace.entry(key):
        before = _HISTORIES.get(entry.dataset)
        if before and before.grid == grid:
            rows = new_places(before.lines, history.lines)
        else:
            rows = new_places(entry.dataset.sample_names, dataset.sample_names)
        _replace(session, entry, dataset, rows, f"Read {dataset.name} again.")
        return
    name = recipe.origin.name if isinstance(recipe.origin, Path) else "the pasted table"
    session.workspace.add(dataset, Settings(design=Design.suggested(dataset)))
    session.said.emit(f"Opened {name}.")
    session.opened.emit()
    if isinstance(recipe.origin, Path):
        preferences.remember_file(recipe.origin)


def add_column(session: Session, column: NewColumn) -> None:
    if entry := session.workspace.current:
        _amend(
            session,
            entry,
            column.added_to(entry.dataset),
            lambda recipe: replace(recipe, columns=(*recipe.columns, column)),
            f"Added the column “{column.heading}”.",
            **({column.role: column.heading} if column.role else {}),
        )


def columns_to_merge(dataset: Dataset) -> tuple[str, ...]:
    """Those that the notice about similar labels speaks of."""
    columns = filter(None, (dataset.roles.group, dataset.roles.subject, dataset.roles.batch))
    return tuple(column for column in columns if similar_labels(dataset.annotation(column)))


def merge_labels(session: Session) -> None:
    if entry := session.workspace.current:
        columns = columns_to_merge(entry.dataset)
        _amend(
            session,
            entry,
            reduce(merge_similar_labels, columns, entry.dataset),
            lambda recipe: replace(recipe, merged=(*recipe.merged, *columns)),
            "Merged the labels that differed only by case or spaces.",
        )


def join_sheets(session: Session, entry: Entry, paths: list[Path]) -> None:
    names, history = listed(path.name for path in paths), _HISTORIES.get(entry.dataset)
    layout = history.recipe.layout if history else None
    join = partial(join_sheet, find_controls=layout is None or layout.find_controls)

    def noted(recipe: Recipe) -> Recipe:
        return replace(recipe, sheets=tuple(dict.fromkeys((*recipe.sheets, *paths))))

    def done(dataset: Dataset) -> None:
        now = session.workspace.entry(entry.key)
        if now and now.dataset is entry.dataset:
            _amend(session, now, dataset, noted, f"Joined {names}.")
        elif now:  # it was changed meanwhile
            join_sheets(session, now, paths)

    session.began.emit()
    session.jobs.start(
        object(),
        f"Joining {names}",
        lambda _: reduce(join, map(read_sheet, paths), entry.dataset),
        done,
    )


def _amend(
    session: Session,
    entry: Entry,
    dataset: Dataset,
    noted: Callable[[Recipe], Recipe],
    news: str,
    **design: str,
) -> None:
    """For a change that leaves the samples where they are."""
    if history := _HISTORIES.get(entry.dataset):
        _HISTORIES[dataset] = replace(history, recipe=noted(history.recipe))
    _replace(
        session, entry, dataset, {row: row for row in range(dataset.n_samples)}, news, **design
    )


def _replace(
    session: Session, entry: Entry, dataset: Dataset, rows: dict[int, int], news: str, **design: str
) -> None:
    settings = refitted(entry.settings, entry.dataset, dataset, rows)
    settings = settings.changed(design=settings.design.changed(**design))
    if lost := len(entry.settings.design.exclusions) - len(settings.design.exclusions):
        news += f" Dropped {counted(lost, 'exclusion')} whose sample can no longer be found."
    if session.workspace.state.current != entry.key:
        session.workspace.show(entry.key)
    session.workspace.edit(dataset=dataset, settings=settings)
    session.said.emit(news)
