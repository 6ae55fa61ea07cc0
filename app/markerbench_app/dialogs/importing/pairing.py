"""Which of several files are tables of measurements, and which only describe those."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from markerbench.dataset import Dataset
from markerbench.notices import InputError
from markerbench.reading import match_names, read_sheet
from markerbench.reading.assembly import sample_columns
from markerbench_app.dialogs.importing.recipe import Draft, Recipe

_MOST_COVARIATES = 20  # with more numeric columns and little else, a file is a table of its own


def drafts_of(paths: list[Path]) -> list[Draft | InputError]:
    """One for each table, in the order given, and an error for each file that cannot be opened."""
    alone: dict[Path, Draft] = {}
    errors = []
    for path in paths:
        try:
            alone[path] = Recipe(path).draft()
        except InputError as error:
            errors.append(InputError(f"{path.name}: {error}") if len(paths) > 1 else error)
    # Some formats find their own companions.
    found = {
        Path(name).resolve()
        for draft in alone.values()
        if draft.dataset
        for name in draft.dataset.source.paths[1:]
    }
    rest = {path: draft for path, draft in alone.items() if path.resolve() not in found}
    sheets: dict[Path, list[Path]] = {}
    for path in sorted(rest, key=lambda path: -rest[path].n_numbers):
        tables = [table for table in sheets if _describes(path, rest[path], rest[table])]
        for table in tables:
            sheets[table].append(path)
        if not tables:
            sheets[path] = []
    drafts = [
        replace(draft.recipe, sheets=tuple(sheets[path])).draft(draft.file)
        if sheets[path]
        else draft
        for path, draft in rest.items()
        if path in sheets
    ]
    return [*drafts, *errors]


def is_sheet_for(draft: Draft, dataset: Dataset) -> bool:
    """Whether a file that was opened later only describes the samples of this data set."""
    path = draft.recipe.origin
    return isinstance(path, Path) and _fits(
        path, draft, dataset.values.size, dataset.sample_names, features=()
    )


def _describes(path: Path, other: Draft, table: Draft) -> bool:
    if table.reading is None:
        return False
    features = table.dataset.feature_names if table.dataset else ()
    return _fits(path, other, table.n_numbers, sample_columns(table.reading)[0], features)


def _fits(
    path: Path, other: Draft, n_numbers: int, samples: Sequence[str], features: Sequence[str]
) -> bool:
    if own := other.dataset:
        # Two ion modes of one study share their sample names too, and must stay apart.
        is_wide = own.n_features > max(_MOST_COVARIATES, 3 * len(own.sample_annotations))
        is_as_large = 2 * other.n_numbers > n_numbers
        if is_as_large or (is_wide and not set(samples).isdisjoint(own.sample_names)):
            return False
    try:
        sheet = read_sheet(path)
    except InputError:
        return False
    matches = (match_names(names, sheet) for names in (samples, features))
    return any(
        each.n_matched >= max(1, min(len(each.unmatched), len(each.unused))) for each in matches
    )
